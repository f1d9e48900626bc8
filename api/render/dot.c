/* Edges as a Graphviz graph. A call that is not made by name is dashed. */
#include "api/render/renderer.h"

#include <inttypes.h>

static void begin(Sink *sink)
{
    g_string_append(sink->out, "digraph refdex {\n  rankdir=LR;\n  node [shape=box];\n");
}

static void append_quoted(GString *out, const char *text)
{
    g_autoptr(GString) printable = g_string_new(NULL);
    unicode_append_printable(printable, span_of(text));
    g_string_replace(printable, "\\", "\\\\", 0);
    g_string_replace(printable, "\"", "\\\"", 0);
    g_string_append_printf(out, "\"%s\"", printable->str);
}

static void write_node(Sink *sink, const AnswerSymbol *symbol)
{
    g_string_append_printf(sink->out, "  \"%016" PRIx64 "\" [label=", symbol->id);
    append_quoted(sink->out, symbol->qualified_name);
    if (symbol->path) {
        const char *project = sink->head->spans_projects ? arena_printf(sink->arena, "%s/", symbol->project) : "";
        g_string_append(sink->out, ", tooltip=");
        append_quoted(sink->out, arena_printf(sink->arena, "%s%s:%u", project, symbol->path, symbol->line));
    }
    g_string_append(sink->out, "];\n");
}

static void write_edge(Sink *sink, const AnswerEdge *edge)
{
    g_string_append_printf(sink->out, "  \"%016" PRIx64 "\" -> \"%016" PRIx64 "\"%s;\n", edge->from, edge->to,
                           edge->roles ? " [style=dashed]" : "");
}

static void end(Sink *sink)
{
    g_string_append(sink->out, "}\n");
}

const Renderer dot_renderer = {
    .content_type = "text/vnd.graphviz; charset=utf-8",
    .is_unlimited = true,
    .begin = begin,
    .symbol = write_node,
    .edge = write_edge,
    .end = end,
};
