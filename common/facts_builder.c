#include "common/facts_builder.h"

#include "common/hash.h"

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

struct FactsBuilder {
    uint32_t flags;
    GArray *symbols;           /* of SymbolDescription */
    GHashTable *symbol_number; /* key -> 1 + index */
    GArray *occurrences, *functions, *extents, *relations, *inactive;
};

SymbolDescription facts_describe(const Facts *facts, const SymbolRecord *symbol)
{
    return (SymbolDescription){
        .id = symbol->id,
        .parent = symbol->parent,
        .name = facts_string(facts, symbol->name),
        .qualified_name = facts_string(facts, symbol->qualified_name),
        .signature = facts_string(facts, symbol->signature),
        .type = facts_string(facts, symbol->type),
        .size = symbol->size,
        .offset = symbol->offset,
        .kind = symbol->kind,
        .flags = symbol->flags,
    };
}

FactsBuilder *facts_builder_new(uint32_t flags)
{
    FactsBuilder *builder = g_new(FactsBuilder, 1);
    *builder = (FactsBuilder){
        .flags = flags,
        .symbols = g_array_new(false, false, sizeof(SymbolDescription)),
        .symbol_number = g_hash_table_new(NULL, NULL),
        .occurrences = g_array_new(false, false, sizeof(Occurrence)),
        .functions = g_array_new(false, false, sizeof(Extent)),
        .extents = g_array_new(false, false, sizeof(Extent)),
        .relations = g_array_new(false, false, sizeof(Relation)),
        .inactive = g_array_new(false, false, sizeof(LineRange)),
    };
    return builder;
}

void facts_builder_free(FactsBuilder *builder)
{
    g_array_unref(builder->symbols);
    g_hash_table_unref(builder->symbol_number);
    g_array_unref(builder->occurrences);
    g_array_unref(builder->functions);
    g_array_unref(builder->extents);
    g_array_unref(builder->relations);
    g_array_unref(builder->inactive);
    g_free(builder);
}

static const char *or_empty(const char *text)
{
    return text ? text : "";
}

static int compare_text(const char *a, const char *b)
{
    return a == b ? 0 : strcmp(or_empty(a), or_empty(b));
}

/* A total order in which the description that says more is greater. */
static int compare_descriptions(const SymbolDescription *a, const SymbolDescription *b)
{
    int order = COMPARE(a->is_defined_here, b->is_defined_here);
    order = order ? order : compare_text(a->signature, b->signature);
    order = order ? order : compare_text(a->type, b->type);
    order = order ? order : COMPARE(a->size, b->size);
    order = order ? order : COMPARE(a->offset, b->offset);
    order = order ? order : COMPARE(a->kind, b->kind);
    order = order ? order : COMPARE(a->parent, b->parent);
    return order ? order : compare_text(a->qualified_name, b->qualified_name);
}

uint32_t facts_builder_add_symbol(FactsBuilder *builder, const SymbolDescription *symbol)
{
    gpointer key = GSIZE_TO_POINTER(symbol->id ? symbol->id : hash_string(symbol->kind, or_empty(symbol->name)));
    uint32_t number = GPOINTER_TO_UINT(g_hash_table_lookup(builder->symbol_number, key));
    if (number == 0) {
        g_array_append_vals(builder->symbols, symbol, 1);
        g_hash_table_insert(builder->symbol_number, key, GUINT_TO_POINTER(builder->symbols->len));
        return builder->symbols->len - 1;
    }
    SymbolDescription *known = &g_array_index(builder->symbols, SymbolDescription, number - 1);
    uint16_t flags = known->flags | symbol->flags;
    if (compare_descriptions(symbol, known) > 0)
        *known = *symbol;
    known->flags = flags;
    return number - 1;
}

uint32_t facts_builder_add_function(FactsBuilder *builder, Extent extent)
{
    return g_array_append_val(builder->functions, extent)->len;
}

void facts_builder_add_extent(FactsBuilder *builder, Extent extent)
{
    g_array_append_val(builder->extents, extent);
}

void facts_builder_add_occurrence(FactsBuilder *builder, Occurrence occurrence)
{
    g_array_append_val(builder->occurrences, occurrence);
}

void facts_builder_add_relation(FactsBuilder *builder, Relation relation)
{
    g_array_append_val(builder->relations, relation);
}

void facts_builder_add_inactive(FactsBuilder *builder, LineRange range)
{
    g_array_append_val(builder->inactive, range);
}

/* Returns the builder's index for each symbol of the facts. */
static uint32_t *add_symbols(FactsBuilder *builder, const Facts *facts)
{
    g_autofree bool *is_defined = g_new0(bool, facts->count.symbols + 1);
    for (uint32_t i = 0; i < facts->count.occurrences; i++)
        if (facts->occurrences[i].roles & ROLE_DEFINITION)
            is_defined[facts->occurrences[i].symbol] = true;

    uint32_t *indexes = g_new0(uint32_t, facts->count.symbols + 1);
    for (uint32_t i = 0; i < facts->count.symbols; i++) {
        SymbolDescription symbol = facts_describe(facts, &facts->symbols[i]);
        symbol.is_defined_here = is_defined[i];
        indexes[i] = facts_builder_add_symbol(builder, &symbol);
    }
    return indexes;
}

void facts_builder_add_all(FactsBuilder *builder, const Facts *facts, PositionTest *is_left_out, void *context)
{
    g_autofree uint32_t *symbols = add_symbols(builder, facts);
    g_autofree uint32_t *functions = g_new0(uint32_t, facts->count.functions + 1);
    for (uint32_t i = 0; i < facts->count.functions; i++) {
        Extent function = facts->functions[i];
        function.symbol = symbols[function.symbol];
        if (!is_left_out || !is_left_out(function.name, context))
            functions[i + 1] = facts_builder_add_function(builder, function);
    }
    for (uint32_t i = 0; i < facts->count.extents; i++) {
        Extent extent = facts->extents[i];
        extent.symbol = symbols[extent.symbol];
        if (!is_left_out || !is_left_out(extent.name, context))
            facts_builder_add_extent(builder, extent);
    }
    for (uint32_t i = 0; i < facts->count.occurrences; i++) {
        Occurrence occurrence = facts->occurrences[i];
        occurrence.symbol = symbols[occurrence.symbol];
        occurrence.function = functions[occurrence.function];
        if (!is_left_out || !is_left_out(occurrence.at, context))
            facts_builder_add_occurrence(builder, occurrence);
    }
    for (uint32_t i = 0; i < facts->count.relations; i++) {
        Relation relation = facts->relations[i];
        facts_builder_add_relation(builder, (Relation){relation.kind, symbols[relation.from], symbols[relation.to]});
    }
}

static void visit_symbol_indexes(FactsBuilder *builder, void (*visit)(uint32_t *index, uint32_t *table),
                                 uint32_t *table)
{
    for (guint i = 0; i < builder->occurrences->len; i++)
        visit(&g_array_index(builder->occurrences, Occurrence, i).symbol, table);
    for (guint i = 0; i < builder->functions->len; i++)
        visit(&g_array_index(builder->functions, Extent, i).symbol, table);
    for (guint i = 0; i < builder->extents->len; i++)
        visit(&g_array_index(builder->extents, Extent, i).symbol, table);
    for (guint i = 0; i < builder->relations->len; i++) {
        visit(&g_array_index(builder->relations, Relation, i).from, table);
        visit(&g_array_index(builder->relations, Relation, i).to, table);
    }
}

static void mark_used(uint32_t *index, uint32_t *is_used) // NOLINT(readability-non-const-parameter)
{
    is_used[*index] = true;
}

static void renumber(uint32_t *index, uint32_t *new_index) // NOLINT(readability-non-const-parameter)
{
    *index = new_index[*index];
}

static int compare_symbols(const void *left, const void *right)
{
    const SymbolDescription *a = *(SymbolDescription *const *)left, *b = *(SymbolDescription *const *)right;
    int order = COMPARE(a->id, b->id);
    order = order ? order : compare_text(a->name, b->name);
    return order ? order : COMPARE(a->kind, b->kind);
}

/* The symbols in use, in their stored order, to which every index is changed. */
static GPtrArray *order_symbols(FactsBuilder *builder)
{
    SymbolDescription *all = (SymbolDescription *)builder->symbols->data;
    g_autofree uint32_t *table = g_new0(uint32_t, builder->symbols->len + 1);
    visit_symbol_indexes(builder, mark_used, table);

    GPtrArray *used = g_ptr_array_sized_new(builder->symbols->len);
    for (guint i = 0; i < builder->symbols->len; i++)
        if (table[i] || (all[i].flags & SYMBOL_KEPT))
            g_ptr_array_add(used, &all[i]);
    g_ptr_array_sort(used, compare_symbols);
    for (guint i = 0; i < used->len; i++)
        table[(SymbolDescription *)used->pdata[i] - all] = i;
    visit_symbol_indexes(builder, renumber, table);
    return used;
}

/* Outer extents come before the ones inside them. */
static int compare_extents(const void *left, const void *right)
{
    const Extent *a = left, *b = right;
    int order = position_compare(a->start, b->start);
    order = order ? order : position_compare(b->end, a->end);
    order = order ? order : position_compare(a->name, b->name);
    return order ? order : COMPARE(a->symbol, b->symbol);
}

/* Returns each extent's new number by its old one; numbers start at 1. */
static uint32_t *order_extents(GArray *array)
{
    Extent *extents = (Extent *)array->data;
    uint32_t *new_number = g_new0(uint32_t, array->len + 1);
    for (guint i = 0; i < array->len; i++)
        extents[i].outer = i + 1; /* carries the old number through the sort */
    g_array_sort(array, compare_extents);

    uint32_t kept = 0;
    for (guint i = 0; i < array->len; i++) {
        Extent extent = extents[i];
        if (kept == 0 || compare_extents(&extent, &extents[kept - 1]) != 0) {
            uint32_t outer = kept;
            while (outer > 0 && position_compare(extents[outer - 1].end, extent.end) < 0)
                outer = extents[outer - 1].outer;
            extents[kept] = extent;
            extents[kept++].outer = outer;
        }
        new_number[extent.outer] = kept;
    }
    g_array_set_size(array, kept);
    return new_number;
}

static int compare_occurrences(const void *left, const void *right)
{
    const Occurrence *a = left, *b = right;
    int order = position_compare(a->at, b->at);
    order = order ? order : COMPARE(a->symbol, b->symbol);
    return order ? order : COMPARE(a->function, b->function);
}

/* Commutative and associative, so that the order of units cannot show. */
static uint16_t combine_roles(uint16_t a, uint16_t b)
{
    const uint16_t need_both = ROLE_IMPLICIT | ROLE_EXPANDED | ROLE_MACRO_BODY | ROLE_SPELLED;
    const uint16_t unwritten = ROLE_IMPLICIT | ROLE_EXPANDED;
    uint16_t either = a | b, shared = a & b & need_both;
    /* Two that are not written there, each in its own way, do not make one that is. */
    if ((a & unwritten) && (b & unwritten))
        shared |= either & ROLE_EXPANDED;
    if (either & ROLE_DEFINITION)
        return ROLE_DEFINITION | shared;
    return (either & ~need_both & ~(either & ROLE_REFERENCE ? ROLE_DECLARATION : 0)) | shared;
}

static void order_occurrences(GArray *array, const GPtrArray *symbols)
{
    g_array_sort(array, compare_occurrences);
    Occurrence *occurrences = (Occurrence *)array->data;
    guint kept = 0;
    for (guint i = 0; i < array->len; i++) {
        if (kept == 0 || compare_occurrences(&occurrences[kept - 1], &occurrences[i]) != 0) {
            occurrences[kept++] = occurrences[i];
            continue;
        }
        Occurrence *first = &occurrences[kept - 1];
        uint16_t either = first->roles | occurrences[i].roles;
        SymbolDescription *symbol = symbols->pdata[first->symbol];
        /* A macro that defines a function and registers it leaves only the definition to show. */
        if ((either & ROLE_DEFINITION) && (either & ROLE_REFERENCE) && kind_is(symbol->kind, KINDS_FUNCTION))
            symbol->flags |= SYMBOL_KEPT;
        first->roles = combine_roles(first->roles, occurrences[i].roles);
        first->length = MAX(first->length, occurrences[i].length);
    }
    g_array_set_size(array, kept);
}

static int compare_relations(const void *left, const void *right)
{
    const Relation *a = left, *b = right;
    int order = COMPARE(a->kind, b->kind);
    order = order ? order : COMPARE(a->from, b->from);
    return order ? order : COMPARE(a->to, b->to);
}

static void order_relations(GArray *array)
{
    g_array_sort(array, compare_relations);
    Relation *relations = (Relation *)array->data;
    guint kept = 0;
    for (guint i = 0; i < array->len; i++)
        if (kept == 0 || compare_relations(&relations[kept - 1], &relations[i]) != 0)
            relations[kept++] = relations[i];
    g_array_set_size(array, kept);
}

static int compare_ranges(const void *left, const void *right)
{
    return COMPARE(((const LineRange *)left)->first, ((const LineRange *)right)->first);
}

static void order_ranges(GArray *array)
{
    g_array_sort(array, compare_ranges);
    LineRange *ranges = (LineRange *)array->data;
    guint kept = 0;
    for (guint i = 0; i < array->len; i++) {
        if (kept > 0 && ranges[i].first <= ranges[kept - 1].last + 1)
            ranges[kept - 1].last = MAX(ranges[kept - 1].last, ranges[i].last);
        else
            ranges[kept++] = ranges[i];
    }
    g_array_set_size(array, kept);
}

static uint32_t append_string(GString *strings, const char *text)
{
    if (!text || !*text)
        return 0;
    uint32_t offset = strings->len;
    g_string_append_len(strings, text, (gssize)strlen(text) + 1);
    return offset;
}

static SymbolRecord store_symbol(const SymbolDescription *symbol, GString *strings)
{
    SymbolRecord record = {.id = symbol->id,
                           .parent = symbol->parent,
                           .size = symbol->size,
                           .offset = symbol->offset,
                           .kind = symbol->kind,
                           .flags = symbol->flags};
    const char *name = or_empty(symbol->name), *qualified = or_empty(symbol->qualified_name);
    record.qualified_name = append_string(strings, qualified);
    if (*name && g_str_has_suffix(qualified, name))
        record.name = record.qualified_name + strlen(qualified) - strlen(name);
    else
        record.name = append_string(strings, name);
    record.signature = append_string(strings, symbol->signature);
    record.type = append_string(strings, symbol->type);
    return record;
}

static GBytes *serialize(const FactsBuilder *builder, const GPtrArray *symbols)
{
    g_autoptr(GString) strings = g_string_new_len("", 1);
    g_autoptr(GArray) records = g_array_sized_new(false, false, sizeof(SymbolRecord), symbols->len);
    for (guint i = 0; i < symbols->len; i++) {
        SymbolRecord record = store_symbol(symbols->pdata[i], strings);
        g_array_append_val(records, record);
    }
    FactsHeader header = {builder->flags,          records->len,          builder->occurrences->len,
                          builder->functions->len, builder->extents->len, builder->relations->len,
                          builder->inactive->len,  strings->len};
    GArray *parts[] = {records,          builder->occurrences, builder->functions,
                       builder->extents, builder->relations,   builder->inactive};
    GString *bytes = g_string_new_len((const char *)&header, sizeof header);
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        g_string_append_len(bytes, parts[i]->data, (gssize)parts[i]->len * g_array_get_element_size(parts[i]));
    g_string_append_len(bytes, strings->str, (gssize)strings->len);
    return g_string_free_to_bytes(bytes);
}

GBytes *facts_builder_finish(FactsBuilder *builder, bool place_in_functions)
{
    g_autoptr(GPtrArray) symbols = order_symbols(builder);
    g_autofree uint32_t *function_number = order_extents(builder->functions);
    g_free(order_extents(builder->extents));

    Facts functions = {.count.functions = builder->functions->len, .functions = (Extent *)builder->functions->data};
    for (guint i = 0; i < builder->occurrences->len; i++) {
        Occurrence *occurrence = &g_array_index(builder->occurrences, Occurrence, i);
        occurrence->function = function_number[occurrence->function];
        if (occurrence->function == 0 && place_in_functions)
            occurrence->function = facts_function_at(&functions, occurrence->at);
    }
    order_occurrences(builder->occurrences, symbols);
    order_relations(builder->relations);
    order_ranges(builder->inactive);
    return serialize(builder, symbols);
}

GBytes *facts_keep_functions(const Facts *facts)
{
    g_autoptr(FactsBuilder) builder = facts_builder_new(facts->count.flags);
    for (uint32_t i = 0; i < facts->count.functions; i++) {
        Extent function = facts->functions[i];
        SymbolDescription symbol = facts_describe(facts, &facts->symbols[function.symbol]);
        symbol.signature = symbol.type = NULL;
        function.symbol = facts_builder_add_symbol(builder, &symbol);
        facts_builder_add_function(builder, function);
    }
    return facts_builder_finish(builder, false);
}
