/* What the stored formats are made of: varints, strings and zstd frames. */
#pragma once

#include "common/error.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define VARINT_MAX_BYTES 5

/* Seven bits a byte, lowest first; the top bit says that more follow. Returns its end. */
static inline uint8_t *put_varint(uint8_t *end, uint32_t number)
{
    for (; number >= 128; number >>= 7)
        *end++ = number | 128;
    *end++ = number;
    return end;
}

static inline void append_varints(GByteArray *bytes, const uint32_t *numbers, size_t count)
{
    uint8_t buffer[VARINT_MAX_BYTES * count], *end = buffer;
    for (size_t i = 0; i < count; i++)
        end = put_varint(end, numbers[i]);
    g_byte_array_append(bytes, buffer, end - buffer);
}

#define APPEND_VARINTS(bytes, ...)                                                                                     \
    append_varints(bytes, (const uint32_t[]){__VA_ARGS__}, sizeof((const uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t))

static inline void append_bytes(GByteArray *bytes, const void *data, size_t size)
{
    g_byte_array_append(bytes, data, size);
}

/* With its NUL. */
static inline void append_string(GByteArray *bytes, const char *text)
{
    append_bytes(bytes, text, strlen(text) + 1);
}

/* Makes a small difference of either sign a small number. */
static inline uint32_t zigzag(uint32_t difference)
{
    return difference << 1 ^ -(difference >> 31);
}

static inline uint32_t unzigzag(uint32_t number)
{
    return number >> 1 ^ -(number & 1);
}

/* Reading past the end gives zeros and sets `is_overrun`, so that callers can check once. */
typedef struct {
    const uint8_t *next, *end;
    bool is_overrun;
} Reader;

static inline Reader reader_of(const void *data, size_t size)
{
    return (Reader){data, size > 0 ? (const uint8_t *)data + size : data, false};
}

static inline size_t reader_left(const Reader *reader)
{
    return reader->end - reader->next;
}

static inline uint32_t read_varint(Reader *reader)
{
    uint32_t number = 0;
    for (unsigned shift = 0; reader->next < reader->end && shift < 32; shift += 7) {
        uint32_t byte = *reader->next++;
        number |= (byte & 127) << shift;
        if (byte < 128)
            return number;
    }
    reader->is_overrun = true;
    return 0;
}

/* NULL on overrun. */
static inline const void *read_bytes(Reader *reader, size_t size)
{
    if (size > reader_left(reader)) {
        *reader = (Reader){reader->end, reader->end, true};
        return NULL;
    }
    reader->next += size;
    return reader->next - size;
}

static inline uint64_t read_id(Reader *reader)
{
    uint64_t id = 0;
    const void *bytes = read_bytes(reader, sizeof id);
    if (bytes)
        memcpy(&id, bytes, sizeof id);
    return id;
}

static inline const char *read_string(Reader *reader)
{
    const char *text = read_bytes(reader, strnlen((const char *)reader->next, reader_left(reader)) + 1);
    return text ? text : "";
}

/* Both are safe to call from several threads. */
GBytes *compress_frame(const void *data, size_t size);
/* Aligned as malloc aligns. */
GBytes *decompress_frame(const void *frame, size_t size, GError **error);

/* Each sets *error and is false. */
bool raise_damaged(GError **error);
bool raise_gone(GError **error);
