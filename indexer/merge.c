#include "indexer/merge.h"

#include "common/facts_builder.h"

static gpointer position_key(Position at)
{
    /* The line goes in the low half, which is all that GLib's hash looks at; the product spreads the column over it. */
    return GSIZE_TO_POINTER(((uint64_t)at.column << 32) | (at.line ^ (at.column * 2654435761U)));
}

/* Where the built inputs have an occurrence. NULL if no guess could clash with them. */
static GHashTable *positions_resolved_by_builds(const MergeInput *inputs, size_t count)
{
    size_t built = 0;
    for (size_t i = 0; i < count; i++)
        built += inputs[i].parsed == PARSED_BUILT;
    if (built == 0 || built == count)
        return NULL;

    GHashTable *positions = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < count; i++) {
        const Facts *facts = &inputs[i].facts;
        for (uint32_t j = 0; inputs[i].parsed == PARSED_BUILT && j < facts->count.occurrences; j++)
            g_hash_table_add(positions, position_key(facts->occurrences[j].at));
    }
    return positions;
}

static bool is_taken(Position at, void *taken)
{
    return g_hash_table_contains(taken, position_key(at));
}

static GArray *intersect(const GArray *ranges, const Facts *facts)
{
    GArray *common = g_array_new(false, false, sizeof(LineRange));
    for (uint32_t i = 0, j = 0; i < ranges->len && j < facts->count.inactive;) {
        LineRange a = g_array_index(ranges, LineRange, i), b = facts->inactive[j];
        LineRange both = {MAX(a.first, b.first), MIN(a.last, b.last)};
        if (both.first <= both.last)
            g_array_append_val(common, both);
        if (a.last < b.last)
            i++;
        else
            j++;
    }
    return common;
}

static void add_lines_that_all_skipped(FactsBuilder *builder, const MergeInput *inputs, size_t count)
{
    LineRange everything = {1, UINT32_MAX};
    g_autoptr(GArray) ranges = g_array_append_val(g_array_new(false, false, sizeof(LineRange)), everything);
    for (size_t i = 0; i < count; i++) {
        if (inputs[i].facts.count.flags & FACTS_WHOLE) {
            g_autoptr(GArray) before = ranges;
            ranges = intersect(before, &inputs[i].facts);
        }
    }
    for (guint i = 0; i < ranges->len; i++)
        facts_builder_add_inactive(builder, g_array_index(ranges, LineRange, i));
}

GBytes *merge_contributions(const MergeInput *inputs, size_t count)
{
    uint32_t flags = 0;
    for (size_t i = 0; i < count; i++)
        flags |= inputs[i].facts.count.flags;

    g_autoptr(FactsBuilder) builder = facts_builder_new(flags);
    g_autoptr(GHashTable) taken = positions_resolved_by_builds(inputs, count);
    for (size_t i = 0; i < count; i++)
        facts_builder_add_all(builder, &inputs[i].facts, taken && inputs[i].parsed != PARSED_BUILT ? is_taken : NULL,
                              taken);
    if (flags & FACTS_WHOLE)
        add_lines_that_all_skipped(builder, inputs, count);
    return facts_builder_finish(builder, true);
}
