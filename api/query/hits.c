#include "api/query/hits.h"

#include "api/read/shelf.h"

/* What is wanted of one name. */
typedef struct {
    const Term *const *terms;
    Want **wants;            /* for each snapshot */
    Want spelled_everywhere; /* overrides what the symbols allow */
} Demand;

struct Hits {
    const Query *query;
    const Terms *terms;
    GHashTable *by_name;
    GPtrArray *demands;
    uint32_t spelled_roles;
};

Hits *hits_new(const Query *query, const Terms *terms)
{
    Hits *hits = arena_allocate(query->arena, sizeof *hits);
    *hits = (Hits){query, terms, arena_new_table(query->arena, g_str_hash, g_str_equal),
                   .demands = arena_new_pointers(query->arena)};
    return hits;
}

static Demand *demand_for(Hits *hits, const char *name)
{
    Demand *demand = g_hash_table_lookup(hits->by_name, name);
    if (demand)
        return demand;
    Arena *arena = hits->query->arena;
    demand = arena_array(arena, Demand, 1);
    demand->terms = terms_of(hits->terms, name);
    demand->wants = arena_array(arena, Want *, hits->query->snapshot_count);
    for (uint32_t i = 0; demand->terms[i]; i++)
        demand->wants[i] = arena_array(arena, Want, demand->terms[i]->entry_count + 1);
    g_hash_table_insert(hits->by_name, (char *)name, demand);
    g_ptr_array_add(hits->demands, demand);
    return demand;
}

void hits_want(Hits *hits, const Symbol *symbol, uint32_t roles, const Symbol *end)
{
    Demand *demand = demand_for(hits, symbol->name);
    for (uint32_t i = 0; demand->terms[i]; i++) {
        const Entry *entry = term_find_symbol(demand->terms[i], symbol);
        if (!entry)
            continue;
        Want *want = &demand->wants[i][entry - demand->terms[i]->entries];
        want->roles |= roles;
        if (end)
            want->ends = symbols_prepend(hits->query->arena, want->ends, end);
    }
}

void hits_want_spellings(Hits *hits, uint32_t roles)
{
    hits->spelled_roles = roles;
}

void hits_want_name(Hits *hits, const Choice *choice, uint32_t roles)
{
    if (choice->name && (choice->is_unqualified || choice->symbols->list->len == 0))
        demand_for(hits, choice->name)->spelled_everywhere = (Want){.roles = roles, .form = choice->form};
}

bool entry_is_confined(const Manifest *manifest, const Entry *entry)
{
    static const char *const source_suffixes[] = {".c", ".cc", ".cpp", ".cxx", ".c++", ".C", NULL};
    if (entry->location.document == NO_DOCUMENT || entry->symbol.flags & SYMBOL_SPELLED)
        return false;
    const char *suffix = strrchr(manifest_path(manifest, entry->location.document), '.');
    return kind_is(entry->symbol.kind, KINDS_LOCAL) ||
           (entry->symbol.flags & SYMBOL_PRIVATE && suffix && g_strv_contains(source_suffixes, suffix));
}

/* Hits by spelling in one file, and the wanted entries that are confined to it. */
typedef struct {
    File file;
    HitCursor hits;
    const Term *term;
    const Want *wants;
    const GSList *entries; /* an Entry starts with its Symbol */
} Nearby;

typedef struct {
    Hits *hits;
    Selection *selection;
    GArray *nearby;
} NearbySearch;

static bool add_nearby(size_t index, const Facts *functions, void *data, GError **error G_GNUC_UNUSED)
{
    const NearbySearch *search = data;
    const Nearby *nearby = &g_array_index(search->nearby, Nearby, index);
    for (HitCursor hits = nearby->hits; hits_next(&hits);) {
        const Shape *shape = &hits.postings->shapes[hits.hit.shape];
        if (shape->symbol != NO_SYMBOL || !(shape->roles & search->hits->spelled_roles))
            continue;
        for (const GSList *node = nearby->entries; node; node = node->next) {
            const Entry *entry = node->data;
            if (kind_is(entry->symbol.kind, KINDS_LOCAL) &&
                hit_function(&hits.hit, functions) != facts_function_at(functions, entry->location.at))
                continue;
            selection_add_mark(search->selection, nearby->file,
                               (Mark){hits.hit.at, hits.hit.function, shape->length, shape->kind, shape->roles, NULL,
                                      .ends = nearby->wants[entry - nearby->term->entries].ends});
        }
    }
    return true;
}

static void find_nearby(NearbySearch *search, const Snapshot *snapshot, const Term *term, const Want *wants)
{
    g_autoptr(GHashTable) by_document = g_hash_table_new(NULL, NULL);
    for (uint32_t i = 0; i < term->entry_count; i++) {
        void *key = GUINT_TO_POINTER(term->entries[i].location.document);
        if (wants[i].roles && entry_is_confined(snapshot->manifest, &term->entries[i]) &&
            (term->spelled_definitions || term_is_spelled_in(term, GPOINTER_TO_UINT(key))))
            g_hash_table_insert(by_document, key,
                                (void *)symbols_prepend(search->hits->query->arena,
                                                        g_hash_table_lookup(by_document, key),
                                                        &term->entries[i].symbol));
    }
    for (uint32_t i = 0; i < term->part_count && g_hash_table_size(by_document); i++)
        for (PostingsCursor cursor = postings_cursor(term->parts[i].postings); postings_next_document(&cursor);) {
            Nearby nearby = {{snapshot, cursor.document},
                             cursor.hits,
                             term,
                             wants,
                             g_hash_table_lookup(by_document, GUINT_TO_POINTER(cursor.document))};
            if (nearby.entries)
                g_array_append_val(search->nearby, nearby);
        }
}

/* Widens what the hits by spelling of a name stand for in every file, for the wanted symbols that are or are not from
 * Ctags. They have an edge only if just one symbol could be meant. False if none could. */
static bool widen_spelled_want(const Hits *hits, const Demand *demand, bool is_tag, Want *spelled)
{
    const Symbol *meant = NULL;
    bool is_ambiguous = false;
    for (uint32_t i = 0; demand->terms[i]; i++)
        for (uint32_t k = 0; k < demand->terms[i]->entry_count && !is_ambiguous; k++) {
            const Entry *entry = &demand->terms[i]->entries[k];
            if (!demand->wants[i][k].roles || !(entry->symbol.flags & SYMBOL_SPELLED) == is_tag ||
                entry_is_confined(hits->query->snapshots[i].manifest, entry))
                continue;
            is_ambiguous = meant && !symbol_equal(meant, &entry->symbol);
            meant = &entry->symbol;
            spelled->roles |= hits->spelled_roles;
            spelled->ends = is_ambiguous ? NULL : demand->wants[i][k].ends;
        }
    return meant != NULL;
}

/* A tag of the same name may be the very definition that a parse did not reach. */
static void want_tags(const Term *term, Want *wants, Want spelled)
{
    for (uint32_t i = 0; i < term->entry_count; i++)
        if (term->entries[i].symbol.flags & SYMBOL_SPELLED && !wants[i].roles)
            wants[i] = spelled;
}

static bool has_edges(const Want *wants, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (wants[i].ends)
            return true;
    return false;
}

bool hits_select(Hits *hits, Selection *selection, GError **error)
{
    const Query *query = hits->query;
    NearbySearch search = {hits, selection, arena_new_array(query->arena, sizeof(Nearby))};
    for (guint d = 0; d < hits->demands->len; d++) {
        const Demand *demand = hits->demands->pdata[d];
        Want spelled = demand->spelled_everywhere;
        bool is_resolved = widen_spelled_want(hits, demand, false, &spelled);
        if (!is_resolved)
            widen_spelled_want(hits, demand, true, &spelled);
        for (uint32_t i = 0; demand->terms[i]; i++) {
            const Term *term = demand->terms[i];
            demand->wants[i][term->entry_count] = spelled;
            if (is_resolved)
                want_tags(term, demand->wants[i], spelled);
            selection_add_hits(selection, &query->snapshots[i], term, demand->wants[i]);
            if (hits->spelled_roles && (!spelled.roles || has_edges(demand->wants[i], term->entry_count)))
                find_nearby(&search, &query->snapshots[i], term, demand->wants[i]);
        }
    }
    return files_visit_facts(query, (const File *)search.nearby->data, search.nearby->len, sizeof(Nearby),
                             NEED_FUNCTIONS, add_nearby, &search, error);
}

bool hits_select_choice(Selection *selection, const Choice *choice, uint32_t roles, GError **error)
{
    Hits *hits = hits_new(selection->query, choice->terms);
    for (guint i = 0; i < choice->symbols->list->len; i++)
        hits_want(hits, choice->symbols->list->pdata[i], roles, NULL);
    hits_want_spellings(hits, roles);
    hits_want_name(hits, choice, roles);
    return hits_select(hits, selection, error);
}
