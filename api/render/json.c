/* The answer is one object, written an element at a time so that it can be streamed. */
#include "api/render/renderer.h"
#include "api/render/values.h"

typedef enum { SECTION_SYMBOLS, SECTION_EDGES, SECTION_FILES } Section;

static void begin(Sink *sink)
{
    const AnswerHead *head = sink->head;
    Writer *writer = sink->state = writer_new(sink->arena, sink->out);
    write_begin_object(writer);
    write_begin_object(member(writer, "total"));
    write_number(member(writer, "files"), head->total.files);
    write_number(member(writer, "lines"), head->total.lines);
    if (head->total.counts_symbols)
        write_number(member(writer, "symbols"), head->total.symbols);
    write_boolean(member(writer, "exact"), !head->stopped);
    if (head->stopped)
        write_string(member(writer, "stopped"), head->stopped);
    write_number(member(writer, "omitted"), head->total.omitted);
    write_end_object(writer);
    if (head->touched) {
        write_begin_array(member(writer, "touched"));
        for (uint32_t i = 0; i < head->touched_count; i++)
            write_id(writer, head->touched[i]);
        write_end_array(writer);
    }
    write_begin_array(member(writer, "symbols"));
}

static Writer *enter(Sink *sink, Section section)
{
    Writer *writer = sink->state;
    while (sink->section < (int)section) {
        if (++sink->section == SECTION_EDGES && !sink->head->has_edges)
            continue;
        write_end_array(writer);
        write_string(writer, sink->section == SECTION_EDGES ? "edges" : "files");
        write_begin_array(writer);
    }
    return writer;
}

static void write_symbol(Sink *sink, const AnswerSymbol *symbol)
{
    Writer *writer = enter(sink, SECTION_SYMBOLS);
    write_begin_object(writer);
    write_symbol_members(writer, symbol);
    write_end_object(writer);
}

static void write_edge(Sink *sink, const AnswerEdge *edge)
{
    Writer *writer = enter(sink, SECTION_EDGES);
    write_begin_object(writer);
    write_id(member(writer, "from"), edge->from);
    write_id(member(writer, "to"), edge->to);
    if (edge->roles)
        write_roles(member(writer, "roles"), edge->roles);
    write_end_object(writer);
}

static void write_function(Writer *writer, const AnswerFunction *function)
{
    if (!function) {
        write_string(writer, NULL);
        return;
    }
    write_begin_object(writer);
    write_id(member(writer, "id"), function->id);
    write_string(member(writer, "name"), function->name);
    write_string(member(writer, "qualified_name"), function->qualified_name);
    write_number(member(writer, "line"), function->line);
    write_end_object(writer);
}

static void write_context(Writer *writer, const Span *lines, uint32_t count)
{
    write_begin_array(writer);
    for (uint32_t i = 0; i < count; i++)
        write_valid(writer, lines[i]);
    write_end_array(writer);
}

static void write_line(Writer *writer, const AnswerLine *line)
{
    write_begin_object(writer);
    write_number(member(writer, "line"), line->number);
    write_valid(member(writer, "text"), line->text);
    if (line->text_column)
        write_number(member(writer, "text_column"), line->text_column);
    write_begin_array(member(writer, "matches"));
    for (uint32_t i = 0; i < line->match_count; i++) {
        write_begin_object(writer);
        write_match_members(writer, &line->matches[i]);
        write_end_object(writer);
    }
    write_end_array(writer);
    if (line->before) {
        write_context(member(writer, "before"), line->before, line->before_count);
        write_context(member(writer, "after"), line->after, line->after_count);
    }
    if (line->body.bytes)
        write_valid(member(writer, "body"), line->body);
    write_end_object(writer);
}

static void write_groups(Writer *writer, const AnswerFile *file)
{
    write_begin_array(writer);
    for (uint32_t i = 0; i < file->line_count;) {
        const AnswerFunction *function = file->lines[i].function;
        write_begin_object(writer);
        write_function(member(writer, "function"), function);
        write_begin_array(member(writer, "lines"));
        for (; i < file->line_count && file->lines[i].function == function; i++)
            write_line(writer, &file->lines[i]);
        write_end_array(writer);
        write_end_object(writer);
    }
    write_end_array(writer);
}

static void write_file(Sink *sink, const AnswerFile *file)
{
    Writer *writer = enter(sink, SECTION_FILES);
    write_begin_object(writer);
    write_string(member(writer, "project"), file->project);
    write_string(member(writer, "version"), file->version);
    write_string(member(writer, "path"), file->path);
    write_string(member(writer, "parsed"), parsed_name(file->parsed));
    write_number(member(writer, "errors"), file->errors);
    write_number(member(writer, "total_lines"), file->total_lines);
    write_string(member(writer, "more"), file->more);
    write_links(member(writer, "links"), file->links);
    write_groups(member(writer, "functions"), file);
    write_end_object(writer);
}

static void end(Sink *sink)
{
    Writer *writer = enter(sink, SECTION_FILES);
    write_end_array(writer);
    write_string(member(writer, "next"), sink->head->next);
    if (sink->head->suggestions)
        write_value(member(writer, "suggestions"), value_of_strings(sink->head->suggestions));
    write_end_object(writer);
    g_string_append_c(sink->out, '\n');
}

const Renderer json_renderer = {
    .content_type = TYPE_JSON,
    .has_links = true,
    .begin = begin,
    .symbol = write_symbol,
    .edge = write_edge,
    .file = write_file,
    .end = end,
};
