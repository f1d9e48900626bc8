#include "api/query/diff.h"

#include "api/support/quoted.h"
#include "common/error.h"
#include "common/lines.h"

typedef struct {
    Arena *arena;
    Span rest;
    Span line;
    uint32_t number;
    bool has_line;
} DiffReader;

static void next_line(DiffReader *reader)
{
    reader->has_line = reader->rest.size > 0;
    const char *end = reader->has_line ? memchr(reader->rest.bytes, '\n', reader->rest.size) : NULL;
    size_t size = end ? (size_t)(end - reader->rest.bytes) : reader->rest.size;
    reader->line = (Span){reader->rest.bytes, size};
    reader->rest = (Span){reader->rest.bytes + size + !!end, reader->rest.size - size - !!end};
    reader->number++;
    /* The diff may have CRLF line ends, and so may the file in it. */
    while (reader->line.size && reader->line.bytes[reader->line.size - 1] == '\r')
        reader->line.size--;
}

static bool starts_with(Span text, const char *prefix)
{
    return text.size >= strlen(prefix) && memcmp(text.bytes, prefix, strlen(prefix)) == 0;
}

/* Of a `--- ` or `+++ ` line. A tab comes before a time stamp, and after a name with a space. */
static const char *read_path(DiffReader *reader)
{
    char *path = arena_copy(reader->arena, reader->line.bytes + 4, reader->line.size - 4);
    next_line(reader);
    char *tab = strchr(path, '\t');
    if (tab)
        *tab = '\0';
    else
        g_strchomp(path);
    return g_str_equal(path, "/dev/null") ? NULL : unquote_path(reader->arena, path);
}

/* Reads "-12,3" or "+12", and the space after it. */
static bool read_range(char **text, char sign, guint64 *first, guint64 *count)
{
    if (**text != sign || !g_ascii_isdigit((*text)[1]))
        return false;
    *first = g_ascii_strtoull(*text + 1, text, 10);
    *count = **text == ',' && g_ascii_isdigit((*text)[1]) ? g_ascii_strtoull(*text + 1, text, 10) : 1;
    return *first < INT32_MAX && *count < INT32_MAX && *(*text)++ == ' ';
}

static bool read_hunk(DiffReader *reader, FileDiff *file, GError **error)
{
    const char *path = file->old_path ? file->old_path : file->new_path;
    char *header = arena_copy(reader->arena, reader->line.bytes, reader->line.size), *rest = header + 3;
    guint64 first, old_count, new_first, new_count;
    if (!read_range(&rest, '-', &first, &old_count) || !read_range(&rest, '+', &new_first, &new_count) ||
        !g_str_has_prefix(rest, "@@") || (first == 0 && old_count > 0))
        return raise_error(error, ERROR_INVALID,
                           "the hunk '%.80s' of %s, at line %u of the diff, has a malformed header", header, path,
                           reader->number);
    rest[2] = '\0';

    Hunk hunk = {header, .first_line = first + (old_count == 0)};
    GArray *lines = arena_new_array(reader->arena, sizeof(DiffLine));
    for (next_line(reader); old_count || new_count; next_line(reader)) {
        /* Editors strip the space from an empty line of context. */
        DiffLine line = {' ', reader->line};
        if (line.text.size)
            line = (DiffLine){line.text.bytes[0], {line.text.bytes + 1, line.text.size - 1}};
        if (line.mark == '\\')
            continue;
        bool is_old = line.mark == ' ' || line.mark == '-', is_new = line.mark == ' ' || line.mark == '+';
        if (!reader->has_line || !(is_old || is_new) || is_old > old_count || is_new > new_count)
            return raise_error(error, ERROR_INVALID,
                               "the hunk %s of %s does not have the lines that it says, at line %u of the diff", header,
                               path, reader->number);
        old_count -= is_old;
        new_count -= is_new;
        g_array_append_val(lines, line);
    }
    while (starts_with(reader->line, "\\"))
        next_line(reader);
    /* "-- " ends a mail's patch. */
    if (starts_with(reader->line, "+") || (starts_with(reader->line, "-") && !starts_with(reader->line, "--")))
        return raise_error(error, ERROR_INVALID,
                           "the hunk %s of %s has more lines than it says, at line %u of the diff", header, path,
                           reader->number);
    hunk.lines = (const DiffLine *)lines->data;
    hunk.line_count = lines->len;
    g_array_append_val(file->hunks, hunk);
    return true;
}

static bool is_blank(Span line)
{
    while (line.size && g_ascii_isspace(line.bytes[line.size - 1]))
        line.size--;
    return line.size == 0;
}

/* A change of name or mode, or of a binary file, has no hunks. */
static bool is_change_without_hunks(Span line)
{
    return starts_with(line, "diff --git ") || starts_with(line, "Binary files ") || starts_with(line, "Only in ");
}

GArray *diff_parse(Arena *arena, Span text, GError **error)
{
    if (text.size && !memchr(text.bytes, '\n', text.size) && memmem(text.bytes, text.size, "@@ -", 4)) {
        g_set_error(error, REFDEX_ERROR, ERROR_INVALID,
                    "the diff has lost its line ends; with curl, send it by --data-binary rather than -d");
        return NULL;
    }
    size_t mark = byte_order_mark_size(text.bytes, text.size);
    DiffReader reader = {arena, .rest = {text.bytes + mark, text.size - mark}};
    GArray *files = arena_new_array(arena, sizeof(FileDiff));
    FileDiff *file = NULL;
    bool is_diff = false, has_text = false;
    for (next_line(&reader); reader.has_line;) {
        if (starts_with(reader.line, "--- ") && starts_with(reader.rest, "+++ ")) {
            FileDiff next = {.old_path = read_path(&reader), .hunks = arena_new_array(arena, sizeof(Hunk))};
            next.new_path = read_path(&reader);
            g_array_append_val(files, next);
            file = next.old_path || next.new_path ? &g_array_index(files, FileDiff, files->len - 1) : NULL;
            if (!file || !starts_with(reader.line, "@@ ")) {
                g_set_error(error, REFDEX_ERROR, ERROR_INVALID,
                            "line %u of the diff should start a hunk of one file against one older version",
                            reader.number);
                return NULL;
            }
        } else if (starts_with(reader.line, "@@ ") && file) {
            if (!read_hunk(&reader, file, error))
                return NULL;
        } else if (starts_with(reader.line, "@@ -")) {
            g_set_error(error, REFDEX_ERROR, ERROR_INVALID, "the hunk at line %u of the diff has no --- and +++ lines",
                        reader.number);
            return NULL;
        } else {
            has_text |= !is_blank(reader.line);
            is_diff |= is_change_without_hunks(reader.line);
            next_line(&reader);
        }
    }
    if (has_text && !is_diff && files->len == 0) {
        g_set_error(error, REFDEX_ERROR, ERROR_INVALID, "the body is not a unified diff: it has no --- and +++ lines");
        return NULL;
    }
    return files;
}
