/* The relations whose lines are locations: the class hierarchy, overrides, targets, members and specializations. */
#include "api/query/queries.h"
#include "api/query/walk.h"
#include "api/read/summary.h"

static void add_link(const Walk *walk, Selection *selection, const Link *link)
{
    const Query *query = walk->query;
    Summary summary = summary_of(query, walk->terms, query->arena, link->far);
    if (summary.file.document != NO_DOCUMENT) {
        selection_add_site(selection, summary.file.snapshot, summary.entry->location, link->far,
                           symbols_prepend(query->arena, NULL, link->near));
    } else if (selection_admits_kind(selection, link->far->kind) &&
               !request_has(query->request, TAKES(PATH) | TAKES(IN) | TAKES(ROLE))) {
        bool is_from_far = selection->edge_shape == EDGES_FROM_SYMBOL;
        Edge edge = {is_from_far ? link->far : link->near, is_from_far ? link->near : link->far, 0};
        g_array_append_val(selection->edges, edge);
    }
}

static bool select_locations(Walk *walk, Selection *selection, GError **error)
{
    if (!walk_to(walk, walk->query->request->depth, error))
        return false;
    terms_want_symbols(walk->terms, walk->frontier->list);
    if (!terms_fetch(walk->terms, error))
        return false;
    for (guint i = 0; i < walk->links->len; i++)
        add_link(walk, selection, &g_array_index(walk->links, Link, i));
    return true;
}

/* An edge runs the way that its relation is stored. */
static bool select_bond(const Query *query, Selection *selection, Bond bond, GError **error)
{
    const Choice *choice = choice_of_request(query, error);
    if (!choice)
        return false;
    Walk *walk = walk_new(query, choice, step_along_bond);
    walk->bond = bond;
    selection->edge_shape = bond.is_incoming ? EDGES_FROM_SYMBOL : EDGES_TO_SYMBOL;
    return select_locations(walk, selection, error);
}

bool select_bases(const Query *query, Selection *selection, GError **error)
{
    return select_bond(query, selection, BOND_BASES, error);
}

bool select_derived(const Query *query, Selection *selection, GError **error)
{
    return select_bond(query, selection, BOND_DERIVED, error);
}

bool select_overrides(const Query *query, Selection *selection, GError **error)
{
    return select_bond(query, selection, BOND_OVERRIDES, error);
}

bool select_overridden(const Query *query, Selection *selection, GError **error)
{
    return select_bond(query, selection, BOND_OVERRIDDEN, error);
}

bool select_targets(const Query *query, Selection *selection, GError **error)
{
    return select_bond(query, selection, BOND_TARGETS, error);
}

bool select_specializations(const Query *query, Selection *selection, GError **error)
{
    return select_bond(query, selection, BOND_SPECIALIZATIONS, error);
}

bool select_members(const Query *query, Selection *selection, GError **error)
{
    Choice *choice = choice_of_request(query, error);
    if (!choice)
        return false;
    /* A class's name is also that of its constructors, whose arguments nobody means. */
    SymbolSet *scopes = symbol_set_new(query->arena);
    for (guint i = 0; i < choice->symbols->list->len; i++)
        if (kind_is(((const Symbol *)choice->symbols->list->pdata[i])->kind, KINDS_TYPE | KIND_BIT(KIND_NAMESPACE)))
            symbol_set_add(scopes, choice->symbols->list->pdata[i]);
    if (scopes->list->len)
        choice->symbols = scopes;
    selection->edge_shape = EDGES_TO_SYMBOL;
    return select_locations(walk_new(query, choice, step_to_members), selection, error);
}
