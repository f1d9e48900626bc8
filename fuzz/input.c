#include "fuzz/targets.h"

char *take_line(Arena *arena, Span *input)
{
    const char *end = memchr(input->bytes, '\n', input->size);
    size_t size = end ? (size_t)(end - input->bytes) : input->size, taken = size + (end != NULL);
    char *line = arena_own(arena, g_strndup(input->bytes, strnlen(input->bytes, size)), g_free);
    *input = (Span){input->bytes + taken, input->size - taken};
    return line;
}

Span copy_exactly(Arena *arena, Span bytes)
{
    return bytes.size ? (Span){arena_own(arena, g_memdup2(bytes.bytes, bytes.size), g_free), bytes.size} : span_of("");
}

bool lies_within(Span part, Span whole)
{
    return part.bytes >= whole.bytes && part.size <= whole.size &&
           (size_t)(part.bytes - whole.bytes) <= whole.size - part.size;
}

void touch(const void *bytes, size_t size)
{
    g_free(g_memdup2(bytes, size));
}

void touch_string(const char *text)
{
    g_free(g_strdup(text));
}

bool settle(bool is_parsed, GError **error)
{
    require(is_parsed ? !*error : *error && *(*error)->message);
    g_clear_error(error);
    return is_parsed;
}
