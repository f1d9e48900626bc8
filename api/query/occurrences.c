/* definitions and references. */
#include "api/query/hits.h"
#include "api/query/queries.h"
#include "api/read/summary.h"

/* A plain name is all of its term. That spares listing its symbols, of which a name like `i` has very many. */
static bool select_whole_term(const Query *query, Selection *selection, const char *name, uint32_t roles,
                              GError **error)
{
    const Term *const *row = terms_lookup(terms_new(query, query->arena), name, error);
    selection_default_to_spelling(selection);
    for (uint32_t i = 0; row && row[i]; i++)
        selection_add_term(selection, &query->snapshots[i], row[i], (Want){.roles = roles});
    return row != NULL;
}

static bool select_roles(const Query *query, Selection *selection, uint32_t roles, GError **error)
{
    if (query->request->name) {
        Name name = name_parse(query->arena, query->request->name);
        if (!name_is_qualified(&name) && name.wants == WANTS_ANY && !g_str_has_prefix(name.plain, INCLUDE_PREFIX))
            return select_whole_term(query, selection, name.plain, roles, error);
    }
    const Choice *choice = choice_of_request(query, error);
    if (!choice)
        return false;
    if (choice->is_unqualified)
        selection_default_to_spelling(selection);
    return hits_select_choice(selection, choice, roles, error);
}

bool select_references(const Query *query, Selection *selection, GError **error)
{
    return select_roles(query, selection, ROLES_PRIMARY, error);
}

/* With `at`, `project` only says whose file is meant, so the definitions may be those of other projects. */
static bool select_elsewhere(const Query *query, Selection *selection, const GPtrArray *symbols, GError **error)
{
    const Query *wide = query_widen(query, error);
    if (!wide)
        return false;
    Terms *terms = terms_new(wide, wide->arena);
    terms_want_symbols(terms, symbols);
    if (!terms_fetch(terms, error))
        return false;
    Hits *hits = hits_new(wide, terms);
    for (guint i = 0; i < symbols->len; i++)
        hits_want(hits, symbols->pdata[i], ROLE_DEFINITION, NULL);
    if (!hits_select(hits, selection, error))
        return false;
    if (selection->pieces->len)
        selection->query = wide;
    return true;
}

bool select_definitions(const Query *query, Selection *selection, GError **error)
{
    const Request *request = query->request;
    if (!select_roles(query, selection, ROLE_DEFINITION, error))
        return false;
    if (selection->pieces->len)
        return true;

    const Choice *choice = choice_of_request(query, error);
    if (!choice)
        return false;
    GPtrArray *undefined = arena_new_pointers(query->arena);
    for (guint i = 0; i < choice->symbols->list->len; i++) {
        Symbol *symbol = choice->symbols->list->pdata[i];
        if (selection_admits_kind(selection, symbol->kind) &&
            summary_of(query, choice->terms, query->arena, symbol).definitions == 0)
            g_ptr_array_add(undefined, symbol);
    }
    if (request->at.path && undefined->len && !select_elsewhere(query, selection, undefined, error))
        return false;
    /* `printf` has no definition here, but it is not unknown. */
    if (selection->pieces->len == 0 && !request_has(request, TAKES(PATH) | TAKES(IN) | TAKES(ROLE))) {
        g_ptr_array_set_size(undefined, MIN(undefined->len, request->limit));
        selection->subjects = undefined;
    }
    return true;
}
