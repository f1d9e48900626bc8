/* What printf and g_string_append_len() do, for the small pieces that each line of an answer has dozens of. */
#pragma once

#include "api/support/unicode.h"

#include <stdint.h>

typedef struct {
    char bytes[16];
} Digits;

static inline Span digits_of_id(uint64_t id, Digits *room)
{
    for (size_t i = sizeof room->bytes; i-- > 0; id >>= 4)
        room->bytes[i] = "0123456789abcdef"[id & 15];
    return (Span){room->bytes, sizeof room->bytes};
}

static inline Span digits_of_number(uint32_t number, Digits *room)
{
    char *end = room->bytes + sizeof room->bytes, *start = end;
    do
        *--start = (char)('0' + number % 10);
    while (number /= 10);
    return (Span){start, end - start};
}

static inline void append_piece(GString *out, const char *piece, size_t size)
{
    if (out->len + size >= out->allocated_len) {
        g_string_append_len(out, piece, (gssize)size);
        return;
    }
    char *end = out->str + out->len;
    out->len += size;
    end[size] = '\0';
    if (size == 1)
        *end = *piece;
    else
        memcpy(end, piece, size);
}
