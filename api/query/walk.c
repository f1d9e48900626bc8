#include "api/query/walk.h"

#include "api/query/hits.h"

Walk *walk_new(const Query *query, const Choice *start, Step *step)
{
    Walk *walk = arena_allocate(query->arena, sizeof *walk);
    *walk = (Walk){
        .query = query,
        .step = step,
        .is_precise = true,
        .start = start,
        .terms = start->terms,
        .known = symbol_set_new(query->arena),
        .reached = symbol_set_new(query->arena),
        .frontier = start->symbols,
        .links = arena_new_array(query->arena, sizeof(Link)),
    };
    for (guint i = 0; i < start->symbols->list->len; i++)
        symbol_set_add(walk->reached, start->symbols->list->pdata[i]);
    return walk;
}

bool walk_to(Walk *walk, uint32_t depth, GError **error)
{
    for (; walk->depth < depth && walk->frontier->list->len; walk->depth++) {
        guint first = walk->links->len;
        terms_want_symbols(walk->terms, walk->frontier->list);
        if (!terms_fetch(walk->terms, error) || !walk->step(walk, error))
            return false;
        walk->frontier = symbol_set_new(walk->query->arena);
        for (guint i = first; i < walk->links->len; i++) {
            const Symbol *far = g_array_index(walk->links, Link, i).far;
            if (far && symbol_set_add(walk->reached, far))
                symbol_set_add(walk->frontier, far);
        }
        if (walk->reached->list->len > MAX_WALK_SYMBOLS || walk->links->len > MAX_WALK_LINKS)
            return raise_error(error, ERROR_INVALID,
                               "this reaches over %d symbols or %d edges by depth %u; ask for less", MAX_WALK_SYMBOLS,
                               MAX_WALK_LINKS, walk->depth + 1);
    }
    return true;
}

Selection *walk_find_frontier(Walk *walk, uint32_t roles, GError **error)
{
    Hits *hits = hits_new(walk->query, walk->terms);
    for (guint i = 0; i < walk->frontier->list->len; i++)
        hits_want(hits, walk->frontier->list->pdata[i], roles, NULL);
    Selection *places = selection_new_unfiltered(walk->query, walk->is_precise);
    return hits_select(hits, places, error) && selection_finish(places, error) ? places : NULL;
}

bool step_along_bond(Walk *walk, GError **error)
{
    const GPtrArray *frontier = walk->frontier->list;
    if (!ties_fetch(walk->terms, frontier, walk->bond, REACH_DIRECT, error))
        return false;
    for (guint i = 0; i < frontier->len; i++) {
        g_autoptr(GPtrArray) others = ties_follow(walk->terms, frontier->pdata[i], walk->bond, REACH_DIRECT);
        for (guint k = 0; k < others->len; k++)
            g_array_append_val(walk->links, ((Link){frontier->pdata[i], .far = others->pdata[k]}));
    }
    return true;
}
