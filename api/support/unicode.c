#include "api/support/unicode.h"

#define REPLACEMENT 0xFFFD
#define CONTROL_PICTURES 0x2400

/* Reads the code point at *offset, and moves past it. */
static gunichar next_character(Span text, size_t *offset)
{
    const char *start = text.bytes + *offset;
    gunichar character = (unsigned char)*start;
    if (character < 0x80) {
        ++*offset;
        return character;
    }
    character = g_utf8_get_char_validated(start, (gssize)MIN(text.size - *offset, 4));
    bool is_valid = g_unichar_validate(character);
    *offset += is_valid ? (size_t)(g_utf8_next_char(start) - start) : 1;
    return is_valid ? character : REPLACEMENT;
}

Span unicode_repair(Arena *arena, Span text)
{
    if (g_utf8_validate_len(text.bytes, text.size, NULL))
        return text;
    char *repaired = arena_allocate(arena, text.size * 3);
    size_t size = 0;
    for (size_t offset = 0; offset < text.size;)
        size += g_unichar_to_utf8(next_character(text, &offset), repaired + size);
    return (Span){repaired, size};
}

size_t unicode_count(Span text)
{
    size_t count = 0;
    for (size_t offset = 0; offset < text.size; count++)
        next_character(text, &offset);
    return count;
}

size_t unicode_skip(Span text, size_t count)
{
    size_t offset = 0;
    for (; count > 0 && offset < text.size; count--)
        next_character(text, &offset);
    return offset;
}

void unicode_append_printable(GString *out, Span text)
{
    for (size_t offset = 0; offset < text.size;) {
        size_t start = offset;
        while (offset < text.size && (g_ascii_isprint(text.bytes[offset]) || text.bytes[offset] == '\t'))
            offset++;
        g_string_append_len(out, text.bytes + start, (gssize)(offset - start));
        if (offset == text.size)
            break;
        gunichar character = next_character(text, &offset);
        if (character < ' ')
            character += CONTROL_PICTURES;
        else if (g_unichar_iscntrl(character))
            character = REPLACEMENT;
        g_string_append_unichar(out, character);
    }
}
