/* Hashes that are stored, and so must never change. */
#pragma once

#include <stdint.h>
#include <string.h>
#include <xxhash.h>

/* Names a piece of content: a file's bytes, a set of facts, a command. */
typedef struct {
    uint8_t bytes[16];
} Digest;

static inline Digest digest_of(const void *data, size_t size)
{
    XXH128_canonical_t canonical;
    XXH128_canonicalFromHash(&canonical, XXH3_128bits(data, size));
    Digest digest;
    memcpy(digest.bytes, canonical.digest, sizeof digest.bytes);
    return digest;
}

static inline uint64_t hash_bytes(uint64_t seed, const void *data, size_t size)
{
    return XXH3_64bits_withSeed(data, size, seed);
}

static inline uint64_t hash_string(uint64_t seed, const char *text)
{
    return hash_bytes(seed, text, strlen(text));
}

static inline uint64_t hash_number(uint64_t seed, uint64_t number)
{
    return hash_bytes(seed, &number, sizeof number);
}
