/* Hashes that are stored, and so must never change. */
#pragma once

#include <stdbool.h>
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

/* Zero stands for none. */
static inline bool digest_is_zero(Digest digest)
{
    return memcmp(&digest, &(Digest){0}, sizeof digest) == 0;
}

/* These two also suit a GHashTable whose keys point to Digests. */
static inline unsigned digest_hash(const void *digest)
{
    unsigned hash;
    memcpy(&hash, digest, sizeof hash);
    return hash;
}

static inline int digest_equal(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(Digest)) == 0;
}

/* XXH3's own seed will not do: on short inputs, a small change of the seed can cancel one of the input. */
static inline uint64_t hash_number(uint64_t seed, uint64_t number)
{
    const uint64_t both[] = {seed, number};
    return XXH3_64bits(both, sizeof both);
}

static inline uint64_t hash_bytes(uint64_t seed, const void *data, size_t size)
{
    return hash_number(seed, XXH3_64bits(data, size));
}

static inline uint64_t hash_string(uint64_t seed, const char *text)
{
    return hash_bytes(seed, text, strlen(text));
}
