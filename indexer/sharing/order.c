#include "indexer/sharing/order.h"

void include_graph_init(IncludeGraph *graph, const Trace *trace)
{
    uint32_t count = trace_file_count(trace);
    uint32_t *first = g_new0(uint32_t, count + 1);
    for (const Trace *link = trace; link; link = link->base)
        for (guint i = 0; i < link->includes->len; i++)
            first[g_array_index(link->includes, Include, i).at.file + 1]++;
    for (uint32_t file = 0; file < count; file++)
        first[file + 1] += first[file];

    /* A file's includes arrive in order unless it was entered several times, so inserting is cheap. */
    Include *includes = g_new0(Include, first[count] + 1);
    g_autofree uint32_t *next = g_memdup2(first, (count + 1) * sizeof *first);
    for (const Trace *link = trace; link; link = link->base) {
        for (guint i = 0; i < link->includes->len; i++) {
            Include include = g_array_index(link->includes, Include, i);
            uint32_t slot = next[include.at.file]++;
            for (; slot > first[include.at.file] && includes[slot - 1].at.offset > include.at.offset; slot--)
                includes[slot] = includes[slot - 1];
            includes[slot] = include;
        }
    }
    *graph = (IncludeGraph){count, first, includes};
}

void include_graph_release(IncludeGraph *graph)
{
    g_free(graph->first);
    g_free(graph->includes);
}

void order_init(Order *order, const IncludeGraph *graph)
{
    *order = (Order){
        .graph = graph,
        .entered = g_new0(uint32_t, graph->file_count),
        .resumed = g_new0(uint32_t, graph->first[graph->file_count] + 1),
        .way = g_new0(const Include *, graph->file_count),
        .is_braced = g_new0(bool, graph->file_count),
        .files = g_array_new(false, false, sizeof(uint32_t)),
    };
}

void order_release(Order *order)
{
    g_free(order->entered);
    g_free(order->resumed);
    g_free((void *)order->way);
    g_free(order->is_braced);
    g_array_unref(order->files);
}

void order_enter(Order *order, uint32_t file)
{
    if (order->entered[file])
        return;
    order->entered[file] = ++order->clock;
    g_array_append_val(order->files, file);
    for (uint32_t i = order->graph->first[file]; i < order->graph->first[file + 1]; i++) {
        const Include *include = &order->graph->includes[i];
        if (!order->entered[include->target]) {
            order->way[include->target] = include;
            order->is_braced[include->target] = order->is_braced[file] || (include->flags & INCLUDE_BRACED);
            order_enter(order, include->target);
        }
        order->resumed[i] = ++order->clock;
    }
}

uint32_t order_count_includes(const Order *order, uint32_t file)
{
    const IncludeGraph *graph = order->graph;
    uint32_t count = 0;
    for (const Include *include = graph->includes; include < graph->includes + graph->first[graph->file_count];
         include++)
        count += include->target == file && order->entered[include->at.file];
    return count;
}

uint64_t order_time(const Order *order, Spot at)
{
    if (!order->entered[at.file])
        return NEVER;
    const IncludeGraph *graph = order->graph;
    uint32_t first = graph->first[at.file], after = graph->first[at.file + 1];
    while (after > first && graph->includes[after - 1].at.offset >= at.offset)
        after--;
    return (uint64_t)(after > first ? order->resumed[after - 1] : order->entered[at.file]) << 32 | at.offset;
}
