/* The two formats for terminals: `text` for reading and `grep` for tools. Both show each line of a file once. */
#include "api/render/renderer.h"
#include "api/reply.h"

typedef struct {
    uint32_t number;
    Span text;
    const AnswerLine *hit; /* NULL for a line of context or of a body */
    bool follows_gap;
} Row;

typedef struct {
    Sink *sink;
    const AnswerFile *file;
    void (*print)(Sink *sink, const AnswerFile *file, Row row);
    uint32_t last; /* the last line printed */
} Printer;

static void print_once(Printer *printer, uint32_t number, Span text, const AnswerLine *hit)
{
    if (number <= printer->last)
        return;
    bool follows_gap = printer->last == 0 || number > printer->last + 1;
    printer->print(printer->sink, printer->file, (Row){number, text, hit, follows_gap});
    printer->last = number;
}

/* Prints the lines of a body from `number` on, but none from `stop` on. */
static void print_body(Printer *printer, Span body, uint32_t number, uint32_t stop)
{
    const char *end = body.bytes + body.size;
    for (const char *start = body.bytes; start < end && number < stop; number++) {
        const char *line_end = memchr(start, '\n', end - start);
        line_end = line_end ? line_end : end;
        print_once(printer, number, (Span){start, line_end - start}, NULL);
        start = line_end + 1;
    }
}

static void print_rows(Printer printer)
{
    const AnswerLine *enclosing = NULL; /* the line whose body reaches furthest */
    for (uint32_t i = 0; i < printer.file->line_count; i++) {
        const AnswerLine *line = &printer.file->lines[i];
        uint32_t stop = i + 1 < printer.file->line_count ? line[1].number : UINT32_MAX;
        for (uint32_t k = 0; k < line->before_count; k++)
            print_once(&printer, line->number - line->before_count + k, line->before[k], NULL);
        if (line->body.bytes)
            print_body(&printer, line->body, line->body_first, line->number);
        print_once(&printer, line->number, line->text, line);
        if (line->body.bytes && (!enclosing || line->body_last > enclosing->body_last))
            enclosing = line;
        if (enclosing && enclosing->body_last > printer.last)
            print_body(&printer, enclosing->body, enclosing->body_first, stop);
        for (uint32_t k = 0; k < line->after_count && line->number + 1 + k < stop; k++)
            print_once(&printer, line->number + 1 + k, line->after[k], NULL);
    }
}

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

static void append_number(GString *out, const char *format, uint32_t number)
{
    char digits[16];
    g_string_append_len(out, digits, g_snprintf(digits, sizeof digits, format, number));
}

static void print_grep_row(Sink *sink, const AnswerFile *file, Row row)
{
    if (file->lines[0].before && row.follows_gap && sink->count)
        g_string_append(sink->out, "--\n");
    sink->count++;
    append_path(sink, file);
    append_number(sink->out, row.hit ? ":%u:" : "-%u-", row.number);
    if (row.hit)
        append_number(sink->out, "%u:", row.hit->matches[0].column);
    unicode_append_printable(sink->out, row.text);
    g_string_append_c(sink->out, '\n');
}

static void write_grep_file(Sink *sink, const AnswerFile *file)
{
    if (file->line_count == 0) {
        append_path(sink, file);
        g_string_append_c(sink->out, '\n');
    }
    print_rows((Printer){sink, file, print_grep_row, 0});
}

const Renderer grep_renderer = {
    .content_type = TYPE_TEXT,
    .is_unlimited = true,
    .hides_functions = true,
    .file = write_grep_file,
};

/* "  in classify() argument": the function, the kind of what the line defines, and whether that is a guess. */
static void append_notes(GString *out, const AnswerLine *line)
{
    const char *gap = "  ";
    if (line->function) {
        g_string_append(out, "  in ");
        append_printable(out, line->function->name);
        g_string_append(out, "()");
        gap = " ";
    }
    Kind defined = KIND_NONE;
    bool is_spelled = true;
    for (uint32_t i = 0; i < line->match_count; i++) {
        if (!defined && line->matches[i].roles & ROLE_DEFINITION)
            defined = line->matches[i].kind;
        is_spelled = is_spelled && (line->matches[i].roles & (ROLE_SPELLED | ROLES_TEXT)) == ROLE_SPELLED;
    }
    if (kind_name(defined)) {
        g_string_append_printf(out, "%s%s", gap, kind_name(defined));
        gap = " ";
    }
    if (is_spelled)
        g_string_append_printf(out, "%s(by spelling)", gap);
}

static void print_text_row(Sink *sink, const AnswerFile *file, Row row)
{
    bool has_surroundings = file->lines[0].before || file->lines[0].body.bytes;
    if (has_surroundings && row.follows_gap)
        g_string_append_c(sink->out, '\n');
    append_number(sink->out, row.hit ? "%5u " : "%5u-", row.number);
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
    print_rows((Printer){sink, file, print_text_row, 0});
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
