#include "indexer/store/entry.h"

#define NO_SHAPE UINT32_MAX
#define KINDS_OF_LOCAL_DICTIONARY (KIND_BIT(KIND_LOCAL) | KIND_BIT(KIND_ARGUMENT) | KIND_BIT(KIND_LABEL))

/* What goes with each symbol. */
typedef struct {
    uint32_t first_mention, mentions; /* in `by_id` */
    uint32_t latest_shape;
    uint32_t uses;
} Tally;

struct EntryBuilder {
    GArray *mentions, *relations, *run_hits;
    GPtrArray *by_id;       /* the mentions, by id and then document */
    GArray *mention_symbol; /* for each mention, its symbol's index */
    GArray *symbols, *tallies;
    GArray *shapes;
    GArray *earlier_shapes; /* for each shape, the one before it with the same symbol */
    GArray *hits;
    GByteArray *entry, *workspace[2];
};

#define ARRAY_OF(type) g_array_new(false, false, sizeof(type))

EntryBuilder *entry_builder_new(void)
{
    EntryBuilder *builder = g_new(EntryBuilder, 1);
    *builder = (EntryBuilder){.mentions = ARRAY_OF(Mention),
                              .relations = ARRAY_OF(PostedRelation),
                              .run_hits = ARRAY_OF(RunHit),
                              .by_id = g_ptr_array_new(),
                              .mention_symbol = ARRAY_OF(uint32_t),
                              .symbols = ARRAY_OF(PostedSymbol),
                              .tallies = ARRAY_OF(Tally),
                              .shapes = ARRAY_OF(Shape),
                              .earlier_shapes = ARRAY_OF(uint32_t),
                              .hits = ARRAY_OF(PostedHit),
                              .entry = g_byte_array_new(),
                              .workspace = {g_byte_array_new(), g_byte_array_new()}};
    return builder;
}

static void for_each_array(EntryBuilder *builder, void (*action)(GArray *))
{
    GArray *arrays[] = {builder->mentions,       builder->relations,      builder->run_hits,
                        builder->mention_symbol, builder->symbols,        builder->tallies,
                        builder->shapes,         builder->earlier_shapes, builder->hits};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        action(arrays[i]);
}

static void empty(GArray *array)
{
    if (array->len > 0)
        g_array_set_size(array, 0);
}

void entry_builder_free(EntryBuilder *builder)
{
    for_each_array(builder, g_array_unref);
    g_ptr_array_unref(builder->by_id);
    g_byte_array_unref(builder->entry);
    g_byte_array_unref(builder->workspace[0]);
    g_byte_array_unref(builder->workspace[1]);
    g_free(builder);
}

static int compare_ids(const void *first, const void *second)
{
    uint64_t a = (*(Mention *const *)first)->symbol.id, b = (*(Mention *const *)second)->symbol.id;
    return (a > b) - (a < b);
}

/* Higher is better: a definition, then a declaration, then anything with a signature; then a built file. */
static int authority(const Mention *mention)
{
    int standing = mention->roles & ROLE_DEFINITION    ? 3
                   : mention->roles & ROLE_DECLARATION ? 2
                                                       : *mention->symbol.signature != '\0';
    return standing * (PARSED_SPELLED + 1) - (int)mention->parsed;
}

static void gather_symbols(EntryBuilder *builder)
{
    Mention *mentions = (Mention *)builder->mentions->data;
    guint count = builder->mentions->len;
    if (count == 0)
        return;
    g_array_set_size(builder->mention_symbol, count);
    g_ptr_array_set_size(builder->by_id, count);
    Mention **by_id = (Mention **)builder->by_id->pdata;
    for (guint i = 0; i < count; i++)
        by_id[i] = &mentions[i];
    g_ptr_array_sort(builder->by_id, compare_ids);

    for (guint first = 0, end; first < count; first = end) {
        const Mention *best = by_id[first];
        uint16_t flags = 0;
        for (end = first; end < count && by_id[end]->symbol.id == best->symbol.id; end++) {
            g_array_index(builder->mention_symbol, uint32_t, by_id[end] - mentions) = builder->symbols->len;
            flags |= by_id[end]->symbol.flags & ~SYMBOL_EXTERNAL;
            if (authority(by_id[end]) > authority(best))
                best = by_id[end];
        }
        PostedSymbol symbol = best->symbol;
        symbol.flags |= flags;
        g_array_append_val(builder->symbols, symbol);
        Tally tally = {.first_mention = first, .mentions = end - first, .latest_shape = NO_SHAPE};
        g_array_append_val(builder->tallies, tally);
    }
}

/* Counts the hit in its shape. `latest` starts the chain of the symbol's shapes. */
static uint32_t count_shape(EntryBuilder *builder, uint32_t *latest, Shape wanted)
{
    for (uint32_t i = *latest; i != NO_SHAPE; i = g_array_index(builder->earlier_shapes, uint32_t, i)) {
        Shape *shape = &g_array_index(builder->shapes, Shape, i);
        if (shape->roles == wanted.roles && shape->length == wanted.length && shape->kind == wanted.kind) {
            shape->count++;
            return i;
        }
    }
    g_array_append_vals(builder->earlier_shapes, latest, 1);
    g_array_append_val(builder->shapes, wanted);
    return *latest = builder->shapes->len - 1;
}

static void gather_hits(EntryBuilder *builder)
{
    Tally by_spelling = {.latest_shape = NO_SHAPE};
    g_array_set_size(builder->hits, builder->run_hits->len);
    for (guint i = 0; i < builder->run_hits->len; i++) {
        const RunHit *hit = &g_array_index(builder->run_hits, RunHit, i);
        Shape shape = {NO_SYMBOL, 1, hit->roles, hit->length, hit->kind};
        Tally *tally = &by_spelling;
        if (hit->mention != NO_SYMBOL) {
            shape.symbol = g_array_index(builder->mention_symbol, uint32_t, hit->mention);
            shape.kind = g_array_index(builder->symbols, PostedSymbol, shape.symbol).kind;
            tally = &g_array_index(builder->tallies, Tally, shape.symbol);
        }
        tally->uses += (hit->roles & ROLE_REFERENCE) != 0;
        g_array_index(builder->hits, PostedHit, i) =
            (PostedHit){hit->document, {hit->at, count_shape(builder, &tally->latest_shape, shape), hit->function}};
    }
}

static void list_symbols(const EntryBuilder *builder, const char *name, NameList *const lists[DICTIONARY_CLASSES])
{
    for (guint i = 0; i < builder->symbols->len; i++) {
        const PostedSymbol *symbol = &g_array_index(builder->symbols, PostedSymbol, i);
        const Tally *tally = &g_array_index(builder->tallies, Tally, i);
        DictionaryClass class = kind_is(symbol->kind, KINDS_OF_LOCAL_DICTIONARY) ? DICTIONARY_LOCAL : DICTIONARY_GLOBAL;
        if (symbol->kind != KIND_FILE)
            name_list_add(lists[class], name, symbol, tally->uses,
                          (const Mention **)builder->by_id->pdata + tally->first_mention, tally->mentions);
    }
}

const GByteArray *entry_build(EntryBuilder *builder, const RunEntry *parts, size_t count,
                              NameList *const lists[DICTIONARY_CLASSES])
{
    for_each_array(builder, empty);
    for (size_t i = 0; i < count; i++)
        run_entry_decode(&parts[i], builder->mentions, builder->relations, builder->run_hits);
    gather_symbols(builder);
    gather_hits(builder);
    for (guint i = 0; i < builder->relations->len; i++) {
        PostedRelation *relation = &g_array_index(builder->relations, PostedRelation, i);
        relation->symbol = g_array_index(builder->mention_symbol, uint32_t, relation->symbol);
    }
    list_symbols(builder, parts->name, lists);

    Postings tables = {.symbol_count = builder->symbols->len,
                       .shape_count = builder->shapes->len,
                       .relation_count = builder->relations->len,
                       .symbols = (PostedSymbol *)builder->symbols->data,
                       .shapes = (Shape *)builder->shapes->data,
                       .relations = (PostedRelation *)builder->relations->data};
    g_byte_array_set_size(builder->entry, 0);
    postings_encode(&tables, parts->name, (PostedHit *)builder->hits->data, builder->hits->len, builder->entry,
                    builder->workspace);
    return builder->entry;
}
