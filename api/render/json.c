/* The answer is one object, written an element at a time so that it can be streamed. */
#include "api/render/renderer.h"
#include "api/render/values.h"

typedef enum { SECTION_SYMBOLS, SECTION_EDGES, SECTION_FILES } Section;

static void begin(Sink *sink)
{
    const AnswerTotal *counts = &sink->head->total;
    json_t *total = json_object();
    put(total, "files", json_integer(counts->files));
    put(total, "lines", json_integer(counts->lines));
    if (counts->counts_symbols)
        put(total, "symbols", json_integer(counts->symbols));
    put(total, "exact", json_boolean(!sink->head->stopped));
    if (sink->head->stopped)
        put(total, "stopped", value_of_string(sink->head->stopped));
    put(total, "omitted", json_integer(counts->omitted));

    g_string_append(sink->out, "{\"total\":");
    value_write(sink->out, total);
    if (sink->head->touched) {
        json_t *touched = json_array();
        for (uint32_t i = 0; i < sink->head->touched_count; i++)
            json_array_append_new(touched, value_of_id(sink->head->touched[i]));
        g_string_append(sink->out, ",\"touched\":");
        value_write(sink->out, touched);
    }
    g_string_append(sink->out, ",\"symbols\":[");
}

static void enter(Sink *sink, Section section)
{
    while (sink->section < (int)section) {
        sink->section++;
        sink->count = 0;
        if (sink->section == SECTION_FILES)
            g_string_append(sink->out, "],\"files\":[");
        else if (sink->section == SECTION_EDGES && sink->head->has_edges)
            g_string_append(sink->out, "],\"edges\":[");
    }
}

static void write_element(Sink *sink, Section section, json_t *value)
{
    enter(sink, section);
    if (sink->count++)
        g_string_append_c(sink->out, ',');
    value_write(sink->out, value);
}

static void write_symbol(Sink *sink, const AnswerSymbol *symbol)
{
    write_element(sink, SECTION_SYMBOLS, value_of_symbol(symbol));
}

static void write_edge(Sink *sink, const AnswerEdge *edge)
{
    json_t *value = json_object();
    put(value, "from", value_of_id(edge->from));
    put(value, "to", value_of_id(edge->to));
    if (edge->roles)
        put(value, "roles", value_of_roles(edge->roles));
    write_element(sink, SECTION_EDGES, value);
}

static json_t *function_value(const AnswerFunction *function)
{
    if (!function)
        return json_null();
    json_t *value = json_object();
    put(value, "id", value_of_id(function->id));
    put(value, "name", value_of_string(function->name));
    put(value, "qualified_name", value_of_string(function->qualified_name));
    put(value, "line", json_integer(function->line));
    return value;
}

static json_t *context_value(const Span *lines, uint32_t count)
{
    json_t *value = json_array();
    for (uint32_t i = 0; i < count; i++)
        json_array_append_new(value, value_of_span(lines[i]));
    return value;
}

static json_t *line_value(const AnswerLine *line)
{
    json_t *matches = json_array();
    for (uint32_t i = 0; i < line->match_count; i++)
        json_array_append_new(matches, value_of_match(&line->matches[i]));

    json_t *value = json_object();
    put(value, "line", json_integer(line->number));
    put(value, "text", value_of_span(line->text));
    if (line->text_column)
        put(value, "text_column", json_integer(line->text_column));
    put(value, "matches", matches);
    if (line->before) {
        put(value, "before", context_value(line->before, line->before_count));
        put(value, "after", context_value(line->after, line->after_count));
    }
    if (line->body.bytes)
        put(value, "body", value_of_span(line->body));
    return value;
}

static json_t *groups_value(const AnswerFile *file)
{
    json_t *groups = json_array();
    json_t *lines = NULL;
    for (uint32_t i = 0; i < file->line_count; i++) {
        const AnswerLine *line = &file->lines[i];
        if (i == 0 || line->function != line[-1].function) {
            json_t *group = json_object();
            lines = json_array();
            put(group, "function", function_value(line->function));
            put(group, "lines", lines);
            json_array_append_new(groups, group);
        }
        json_array_append_new(lines, line_value(line));
    }
    return groups;
}

static void write_file(Sink *sink, const AnswerFile *file)
{
    json_t *value = json_object();
    put(value, "project", value_of_string(file->project));
    put(value, "version", value_of_string(file->version));
    put(value, "path", value_of_string(file->path));
    put(value, "parsed", value_of_string(parsed_name(file->parsed)));
    put(value, "errors", json_integer(file->errors));
    put(value, "total_lines", json_integer(file->total_lines));
    put(value, "more", value_of_string(file->more));
    put(value, "links", value_of_links(file->links));
    put(value, "functions", groups_value(file));
    write_element(sink, SECTION_FILES, value);
}

static void end(Sink *sink)
{
    enter(sink, SECTION_FILES);
    g_string_append(sink->out, "],\"next\":");
    value_write(sink->out, value_of_string(sink->head->next));
    if (sink->head->suggestions) {
        g_string_append(sink->out, ",\"suggestions\":");
        value_write(sink->out, value_of_strings(sink->head->suggestions));
    }
    g_string_append(sink->out, "}\n");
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
