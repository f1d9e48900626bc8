/* definitions and references. */
#include "api/query/hits.h"
#include "api/query/queries.h"
#include "api/read/summary.h"

static const Choice *select_roles(const Query *query, Selection *selection, uint32_t roles, GError **error)
{
    const Choice *choice = choice_of_request(query, error);
    if (!choice)
        return NULL;
    if (choice->is_unqualified)
        selection_default_to_spelling(selection);
    Hits *hits = hits_new(query, choice->terms);
    for (guint i = 0; i < choice->symbols->list->len; i++)
        hits_want(hits, choice->symbols->list->pdata[i], roles, NULL);
    hits_want_spellings(hits, roles);
    hits_want_name(hits, choice, roles);
    return hits_select(hits, selection, error) ? choice : NULL;
}

bool select_references(const Query *query, Selection *selection, GError **error)
{
    return select_roles(query, selection, ROLES_PRIMARY, error) != NULL;
}

bool select_definitions(const Query *query, Selection *selection, GError **error)
{
    const Choice *choice = select_roles(query, selection, ROLE_DEFINITION, error);
    if (!choice)
        return false;
    if (selection->pieces->len || request_has(query->request, TAKES(PATH) | TAKES(IN) | TAKES(ROLE)))
        return true;
    /* `printf` has no definition here, but it is not unknown; and another project may have its location. */
    for (guint i = 0; i < choice->symbols->list->len && selection->subjects->len < query->request->limit; i++) {
        Symbol *symbol = choice->symbols->list->pdata[i];
        if (selection_admits_kind(selection, symbol->kind) &&
            summary_of(query, choice->terms, query->arena, symbol).definitions == 0)
            g_ptr_array_add(selection->subjects, symbol);
    }
    return true;
}
