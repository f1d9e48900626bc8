/* unreferenced: the dictionaries name the suspects, and their terms clear or convict them. */
#include "api/query/queries.h"
#include "api/query/usage.h"
#include "api/read/names.h"

#define SUSPECTS_PER_BATCH 1024

typedef struct {
    const Query *query;
    Selection *selection;
    Arena *arena; /* for one batch */
    ArenaMark empty;
    GPtrArray *suspects;
} Inquiry;

static void add_every_definition(Selection *selection, const Snapshot *snapshot, const Term *term, const Entry *entry,
                                 const Symbol *symbol)
{
    for (const TermPart *part = term->parts; part < term->parts + term->part_count; part++)
        for (PostingsCursor cursor = postings_cursor(part->postings); postings_next_document(&cursor);)
            for (HitCursor hits = cursor.hits; hits_next(&hits);) {
                const Shape *shape = &part->postings->shapes[hits.hit.shape];
                if (part_entry(part, shape) == entry - term->entries && shape->roles & ROLE_DEFINITION &&
                    !(shape->roles & ROLE_MACRO_BODY))
                    selection_add_site(
                        selection, snapshot,
                        (Site){hits.hit.at, cursor.document, hits.hit.function, shape->length, shape->roles}, symbol,
                        NULL);
            }
}

static void add_definitions(Inquiry *inquiry, const Terms *terms, Symbol suspect)
{
    const Query *query = inquiry->query;
    const Snapshot *snapshot = query_snapshot(query, suspect.project);
    const Term *term = terms_of(terms, suspect.name)[snapshot - query->snapshots];
    const Entry *entry = term_find(term, suspect.id);
    if (!entry || !entry->definitions)
        return;
    const Symbol *symbol = (const Symbol *)arena_copy(query->arena, (const char *)&suspect, sizeof suspect);
    if (entry->definitions == 1)
        selection_add_site(inquiry->selection, snapshot, entry->location, symbol, NULL);
    else
        add_every_definition(inquiry->selection, snapshot, term, entry, symbol);
}

static bool try_suspects(Inquiry *inquiry, GError **error)
{
    Terms *terms = terms_new(inquiry->query, inquiry->arena);
    const bool *is_used = usage_check(inquiry->query, terms, inquiry->arena, inquiry->suspects, error);
    if (!is_used)
        return false;
    for (guint i = 0; i < inquiry->suspects->len; i++)
        if (!is_used[i])
            add_definitions(inquiry, terms, *(const Symbol *)inquiry->suspects->pdata[i]);
    g_ptr_array_set_size(inquiry->suspects, 0);
    arena_rewind(inquiry->arena, inquiry->empty);
    return true;
}

static bool is_suspect(const Query *query, const Names *names, const DictionarySymbol *symbol, uint32_t kinds)
{
    if (symbol->flags & SYMBOL_SPELLED && (!request_has(query->request, TAKES(PRECISE)) || query->request->precise))
        return false;
    return symbol->definitions && kind_is(symbol->kind, kinds) &&
           !(symbol->flags & SYMBOL_KEPT && names->segment->is_whole) && !names_show_use(names, symbol) &&
           names_find_home(query, names, symbol) != NO_DOCUMENT;
}

static bool search_names(Inquiry *inquiry, const Names *names, uint32_t kinds, GError **error)
{
    const Dictionary *dictionary = names->dictionary;
    for (uint32_t name = 0; name < dictionary->count.names; name++) {
        for (uint32_t i = dictionary->names[name].first_symbol; i < dictionary->names[name + 1].first_symbol; i++) {
            if (!is_suspect(inquiry->query, names, &dictionary->symbols[i], kinds))
                continue;
            Symbol *suspect = arena_allocate(inquiry->arena, sizeof *suspect);
            *suspect = names_symbol(names, name, &dictionary->symbols[i]);
            g_ptr_array_add(inquiry->suspects, suspect);
        }
        if (inquiry->suspects->len >= SUSPECTS_PER_BATCH && !try_suspects(inquiry, error))
            return false;
    }
    return true;
}

bool select_unreferenced(const Query *query, Selection *selection, GError **error)
{
    uint32_t kinds = query->request->kinds ? query->request->kinds : ~(KINDS_LOCAL | KIND_BIT(KIND_NAMESPACE));
    const GArray *all_names = names_load(query, kinds, error);
    if (!all_names)
        return false;
    g_autoptr(Arena) arena = arena_new();
    Inquiry inquiry = {query, selection, arena, arena_mark(arena), arena_new_pointers(query->arena)};
    for (guint i = 0; i < all_names->len; i++)
        if (!search_names(&inquiry, &g_array_index(all_names, Names, i), kinds, error))
            return false;
    return try_suspects(&inquiry, error);
}
