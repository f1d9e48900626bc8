#include "common/lines.h"

#include "common/bisect.h"

size_t byte_order_mark_size(const char *text, size_t size)
{
    return size >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
}

void lines_init(Lines *lines, const char *text, size_t size)
{
    *lines = (Lines){.line_end = size == 0 || memchr(text, '\n', size) ? '\n' : '\r'};
    size_t capacity = size / 32 + 2;
    lines->starts = g_new(uint32_t, capacity);
    for (size_t offset = byte_order_mark_size(text, size); offset < size;) {
        lines->starts[lines->count++] = offset;
        if (lines->count == capacity) {
            capacity *= 2;
            lines->starts = g_renew(uint32_t, lines->starts, capacity);
        }
        const char *end = memchr(text + offset, lines->line_end, size - offset);
        lines->is_last_open = !end;
        offset = end ? (size_t)(end - text) + 1 : size;
    }
    lines->starts[lines->count] = size;
}

void lines_release(Lines *lines)
{
    g_clear_pointer(&lines->starts, g_free);
}

Position lines_position(const Lines *lines, uint32_t offset)
{
    /* After a final line end comes the start of a line that does not exist. */
    uint32_t begun = BISECT(i, lines->count + !lines->is_last_open, lines->starts[i] <= offset),
             low = MAX(begun, 1) - 1;
    return (Position){low + 1, MAX(offset, lines->starts[low]) - lines->starts[low] + 1};
}
