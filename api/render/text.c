/* The two formats for terminals: `text` for reading and `grep` for tools. Both show each line of a file once. */
#include "api/render/pieces.h"
#include "api/render/rows.h"
#include "api/reply.h"

static void append_printable(GString *out, const char *text)
{
    unicode_append_printable(out, span_of(text));
}

static void append_path(Sink *sink, const AnswerFile *file)
{
    if (sink->head->spans_projects) {
        append_printable(sink->out, file->project);
        g_string_append_c(sink->out, '/');
    }
    append_printable(sink->out, file->path);
}

static void append_number(GString *out, uint32_t number, size_t width, char after)
{
    Digits room;
    Span digits = digits_of_number(number, &room);
    for (size_t i = digits.size; i < width; i++)
        g_string_append_c(out, ' ');
    append_piece(out, digits.bytes, digits.size);
    g_string_append_c(out, after);
}

static void print_grep_row(Sink *sink, const AnswerFile *file, Row row)
{
    if (file->lines[0].before && row.follows_gap && sink->count)
        g_string_append(sink->out, "--\n");
    sink->count++;
    append_path(sink, file);
    g_string_append_c(sink->out, row.hit ? ':' : '-');
    append_number(sink->out, row.number, 0, row.hit ? ':' : '-');
    if (row.hit)
        append_number(sink->out, row.hit->matches[0].column, 0, ':');
    unicode_append_printable(sink->out, row.text);
    g_string_append_c(sink->out, '\n');
}

static void write_grep_file(Sink *sink, const AnswerFile *file)
{
    if (file->line_count == 0) {
        append_path(sink, file);
        g_string_append_c(sink->out, '\n');
    }
    rows_visit(sink, file, print_grep_row);
}

const Renderer grep_renderer = {
    .content_type = TYPE_TEXT,
    .is_unlimited = true,
    .hides_functions = true,
    .file = write_grep_file,
};

static void print_text_row(Sink *sink, const AnswerFile *file, Row row)
{
    bool has_surroundings = file->lines[0].before || file->lines[0].body.bytes;
    if (has_surroundings && row.follows_gap)
        g_string_append_c(sink->out, '\n');
    append_number(sink->out, row.number, 5, row.hit ? ' ' : '-');
    if (row.hit && row.hit->text_column > 1)
        g_string_append(sink->out, "…");
    unicode_append_printable(sink->out, row.text);
    if (row.hit)
        append_notes(sink->out, row.hit);
    g_string_append_c(sink->out, '\n');
}

static void write_text_file(Sink *sink, const AnswerFile *file)
{
    append_path(sink, file);
    if (file->line_count == 0) {
        g_string_append_c(sink->out, '\n');
        return;
    }
    bool has_surroundings = file->lines[0].before || file->lines[0].body.bytes;
    g_string_append(sink->out, has_surroundings ? "\n" : "\n\n");
    rows_visit(sink, file, print_text_row);
    if (file->more)
        g_string_append_printf(sink->out, "      [all %u lines: %s]\n", file->total_lines, file->more);
    g_string_append_c(sink->out, '\n');
}

static const char *plural(uint32_t count)
{
    return count == 1 ? "" : "s";
}

static void end_text(Sink *sink)
{
    const AnswerTotal *total = &sink->head->total;
    if (total->counts_symbols && total->symbols)
        g_string_append_printf(sink->out, "%u symbol%s", total->symbols, plural(total->symbols));
    else if (total->files && !total->lines)
        g_string_append_printf(sink->out, "%u file%s", total->files, plural(total->files));
    else if (total->files)
        g_string_append_printf(sink->out, "%u line%s in %u file%s", total->lines, plural(total->lines), total->files,
                               plural(total->files));
    else
        g_string_append(sink->out, "No match");
    if (sink->head->stopped) {
        g_string_append(sink->out, " so far: ");
        append_printable(sink->out, sink->head->stopped);
    }
    if (total->omitted)
        g_string_append_printf(sink->out, "; precise=false adds %u line%s", total->omitted, plural(total->omitted));
    g_string_append_c(sink->out, '\n');
    const GPtrArray *suggestions = sink->head->suggestions;
    for (guint i = 0; suggestions && i < suggestions->len; i++) {
        g_string_append(sink->out, i == 0 ? "Near names: " : "");
        unicode_append_printable(sink->out, span_of(suggestions->pdata[i]));
        g_string_append(sink->out, i + 1 < suggestions->len ? ", " : "\n");
    }
    if (sink->head->next)
        g_string_append_printf(sink->out, "[next page: %s]\n", sink->head->next);
}

const Renderer text_renderer = {.content_type = TYPE_TEXT, .file = write_text_file, .end = end_text};
