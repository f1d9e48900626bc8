#include "api/render/writer.h"

#include "api/render/pieces.h"

static void print(void *out, const char *piece, size_t size)
{
    append_piece(out, piece, size);
}

Writer *writer_new(Arena *arena, GString *out)
{
    Writer *writer = arena_allocate(arena, sizeof *writer);
    *writer = (Writer){arena_own(arena, yajl_gen_alloc(NULL), (GDestroyNotify)yajl_gen_free), out, arena};
    yajl_gen_config(writer->generator, yajl_gen_print_callback, print, out);
    return writer;
}

void write_begin_object(Writer *writer)
{
    yajl_gen_map_open(writer->generator);
}

void write_end_object(Writer *writer)
{
    yajl_gen_map_close(writer->generator);
}

void write_begin_array(Writer *writer)
{
    yajl_gen_array_open(writer->generator);
}

void write_end_array(Writer *writer)
{
    yajl_gen_array_close(writer->generator);
}

void write_span(Writer *writer, Span text)
{
    write_valid(writer, text.size ? unicode_repair(writer->arena, text) : span_of(""));
}

void write_string(Writer *writer, const char *text)
{
    if (text)
        write_span(writer, span_of(text));
    else
        yajl_gen_null(writer->generator);
}

void write_id(Writer *writer, uint64_t id)
{
    if (id)
        write_valid(writer, digits_of_id(id, &(Digits){0}));
    else
        yajl_gen_null(writer->generator);
}

void write_number(Writer *writer, uint32_t number)
{
    Digits room;
    Span digits = digits_of_number(number, &room);
    yajl_gen_number(writer->generator, digits.bytes, digits.size);
}

void write_boolean(Writer *writer, bool truth)
{
    yajl_gen_bool(writer->generator, truth);
}
