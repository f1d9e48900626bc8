/* call-path: walks from both ends, always on the side that costs less, until they meet. */
#include "api/query/calls.h"
#include "api/query/queries.h"
#include "api/read/summary.h"

/* Reading what one function calls costs about as much as finding the callers at this many sites. */
#define SITES_PER_FUNCTION 4

typedef struct {
    Walk *walk;
    GHashTable *arrivals; /* from each symbol reached, but not a start, to 1 + the index of the link that did it */
} Side;

static const Link *arrival_at(const Side *side, const Symbol *symbol)
{
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(side->arrivals, symbol));
    return number ? &g_array_index(side->walk->links, Link, number - 1) : NULL;
}

static uint32_t distance_to(const Side *side, const Symbol *symbol)
{
    uint32_t distance = 0;
    for (const Link *link; (link = arrival_at(side, symbol)); symbol = link->near)
        distance++;
    return distance;
}

/* Takes one step, and gives the link that joins the sides by the shortest chain, if any does. */
static bool advance(Side *side, const Side *other, const Link **joint, GError **error)
{
    Walk *walk = side->walk;
    guint first = walk->links->len;
    if (!walk_to(walk, walk->depth + 1, error))
        return false;
    uint32_t shortest = UINT32_MAX;
    for (guint i = first; i < walk->links->len; i++) {
        const Link *link = &g_array_index(walk->links, Link, i);
        if (!link->far)
            continue;
        if (symbol_set_has(walk->frontier, link->far) && !g_hash_table_contains(side->arrivals, link->far))
            g_hash_table_insert(side->arrivals, (Symbol *)link->far, GUINT_TO_POINTER(i + 1));
        if (symbol_set_has(other->walk->reached, link->far) && distance_to(other, link->far) < shortest) {
            shortest = distance_to(other, link->far);
            *joint = link;
        }
    }
    return true;
}

static bool is_backward_cheaper(const Walk *forward, const Walk *backward, bool *is_cheaper, GError **error)
{
    const GPtrArray *frontier = backward->frontier->list;
    uint64_t sites = 0, budget = (uint64_t)forward->frontier->list->len * SITES_PER_FUNCTION;
    *is_cheaper = false;
    if (backward->depth > 0 && frontier->len > budget)
        return true;
    terms_want_symbols(backward->terms, frontier);
    if (!terms_fetch(backward->terms, error))
        return false;
    for (guint i = 0; i < frontier->len; i++) {
        const Symbol *symbol = frontier->pdata[i];
        sites += summary_of(backward->query, backward->terms, backward->query->arena, symbol).references;
        /* The forward walk passes over pointers and macros, so it would never arrive at one. */
        *is_cheaper |= !kind_is(symbol->kind, KINDS_FUNCTION | KINDS_TYPE);
    }
    *is_cheaper |= sites <= budget;
    return true;
}

static void add_to_chain(Selection *selection, const Link *link, bool is_forward)
{
    const Symbol *caller = is_forward ? link->near : link->far, *callee = is_forward ? link->far : link->near;
    g_array_append_val(selection->edges, ((Edge){caller, callee, edge_roles(&link->mark, callee)}));
    selection_add_call(selection, link, NULL);
}

static void add_chain(Selection *selection, const Side *forward, const Side *backward, const Link *joint,
                      bool is_forward)
{
    g_autoptr(GSList) lead = NULL;
    for (const Link *link = arrival_at(forward, is_forward ? joint->near : joint->far); link;
         link = arrival_at(forward, link->near))
        lead = g_slist_prepend(lead, (Link *)link);
    for (const GSList *node = lead; node; node = node->next)
        add_to_chain(selection, node->data, true);
    add_to_chain(selection, joint, is_forward);
    for (const Link *link = arrival_at(backward, is_forward ? joint->far : joint->near); link;
         link = arrival_at(backward, link->near))
        add_to_chain(selection, link, false);
}

bool select_call_path(const Query *query, Selection *selection, GError **error)
{
    const Request *request = query->request;
    const Choice *from = choice_of_text(query, request->from, error);
    const Choice *to = from ? choice_of_text(query, request->to, error) : NULL;
    if (!to)
        return false;
    selection->edge_shape = EDGES_FROM_SYMBOL;
    Side forward = {walk_new(query, from, step_to_callees), arena_new_table(query->arena, symbol_hash, symbol_equal)};
    Side backward = {walk_new(query, to, step_to_callers), arena_new_table(query->arena, symbol_hash, symbol_equal)};

    uint32_t most = request_has(request, TAKES(DEPTH)) ? request->depth : MAX_DEPTH;
    for (uint32_t length = 1; length <= most && forward.walk->frontier->list->len && backward.walk->frontier->list->len;
         length++) {
        bool is_backward;
        const Link *joint = NULL;
        if (!is_backward_cheaper(forward.walk, backward.walk, &is_backward, error) ||
            !advance(is_backward ? &backward : &forward, is_backward ? &forward : &backward, &joint, error))
            return false;
        if (joint) {
            add_chain(selection, &forward, &backward, joint, !is_backward);
            break;
        }
    }
    return true;
}
