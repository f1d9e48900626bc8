/* Stored text is any bytes; answers are UTF-8. Each byte that is not part of a valid sequence is one U+FFFD. */
#pragma once

#include "api/support/arena.h"

#include <stdint.h>

/* Not terminated, and may hold NUL. */
typedef struct {
    const char *bytes;
    size_t size;
} Span;

static inline Span span_of(const char *text)
{
    return (Span){text, strlen(text)};
}

/* The span itself if it is valid, or else a copy. */
Span unicode_repair(Arena *arena, Span text);

/* How many code points the text has once repaired. */
size_t unicode_count(Span text);
/* The offset that lies `count` code points in, or the size if there are fewer. */
size_t unicode_skip(Span text, size_t count);

/* Appends the text with a visible stand-in for each control character but tab, so that a terminal obeys none. */
void unicode_append_printable(GString *out, Span text);
