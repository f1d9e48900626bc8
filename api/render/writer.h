/* Writes JSON as it goes, with yajl. For what an answer has thousands of, that is far cheaper than jansson's trees. */
#pragma once

#include "api/support/unicode.h"

#include <yajl/yajl_gen.h>

typedef struct {
    yajl_gen generator;
    GString *out;
    Arena *arena;
} Writer;

/* It lives in the arena, and appends one value to `out`. */
Writer *writer_new(Arena *arena, GString *out);

void write_begin_object(Writer *writer);
void write_end_object(Writer *writer);
void write_begin_array(Writer *writer);
void write_end_array(Writer *writer);

/* Valid UTF-8, as a key or a value. */
static inline Writer *write_valid(Writer *writer, Span text)
{
    yajl_gen_string(writer->generator, (const unsigned char *)text.bytes, text.size);
    return writer;
}

/* Gives the writer, for the value: write_number(member(writer, "line"), 12). */
#define member(writer, key) write_valid((writer), (Span){(key), sizeof(key) - 1})

/* Any bytes. */
void write_span(Writer *writer, Span text);
/* Any bytes; null for NULL. */
void write_string(Writer *writer, const char *text);
/* Null for 0. */
void write_id(Writer *writer, uint64_t id);
void write_number(Writer *writer, uint32_t number);
void write_boolean(Writer *writer, bool truth);
