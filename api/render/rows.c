#include "api/render/rows.h"

typedef struct {
    Sink *sink;
    const AnswerFile *file;
    RowVisitor *print;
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

void rows_visit(Sink *sink, const AnswerFile *file, RowVisitor *visit)
{
    Printer printer = {sink, file, visit, 0};
    const AnswerLine *enclosing = NULL; /* the line whose body reaches furthest */
    for (uint32_t i = 0; i < file->line_count; i++) {
        const AnswerLine *line = &file->lines[i];
        uint32_t stop = i + 1 < file->line_count ? line[1].number : UINT32_MAX;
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

void append_notes(GString *out, const AnswerLine *line)
{
    const char *gap = "  ";
    if (line->function) {
        g_string_append(out, "  in ");
        unicode_append_printable(out, span_of(line->function->name));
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
    for (uint32_t i = 0; i < line->match_count; i++)
        if (line->matches[i].change && (i == 0 || line->matches[i].change != line->matches[i - 1].change)) {
            g_string_append_printf(out, "%s%s", gap, line->matches[i].change);
            gap = " ";
        }
    if (is_spelled)
        g_string_append_printf(out, "%s(by spelling)", gap);
}
