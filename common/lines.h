/*
 * The one definition of a line and a stored column.
 *
 * A line ends at LF; a CR just before it is not part of the line. In a text with no LF at all, a line ends at CR.
 * A UTF-8 byte order mark is not part of line 1. Stored columns count bytes; answers convert them to code points.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint32_t line;   /* from 1 */
    uint32_t column; /* in bytes, from 1 */
} Position;

static inline int position_compare(Position a, Position b)
{
    if (a.line != b.line)
        return a.line < b.line ? -1 : 1;
    return (a.column > b.column) - (a.column < b.column);
}

typedef struct {
    uint32_t count;    /* a final line end starts no further line */
    uint32_t *starts;  /* the offset of each line, and then the size of the text */
    char line_end;     /* LF or CR */
    bool is_last_open; /* the last line has no line end */
} Lines;

void lines_init(Lines *lines, const char *text, size_t size);
void lines_release(Lines *lines);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Lines, lines_release)

/* The size of the text is a valid offset too. */
Position lines_position(const Lines *lines, uint32_t offset);

/* The size of the byte order mark that starts the text: 0 or 3. */
size_t byte_order_mark_size(const char *text, size_t size);
