#include "api/query/calls.h"

#include "api/query/hits.h"
#include "api/query/queries.h"
#include "api/read/summary.h"
#include "common/spelling.h"

static void want_dispatch(Hits *hits, const Terms *terms, const Symbol *callee, Bond bond, Reach reach, uint32_t role)
{
    g_autoptr(GPtrArray) named = ties_follow(terms, callee, bond, reach);
    for (guint i = 0; i < named->len; i++)
        hits_want(hits, named->pdata[i], role, callee);
}

/* A macro is never called, but whoever asks for the callers of one with parameters means its uses. */
static uint32_t calling_role(const Walk *walk, const Symbol *callee)
{
    if (callee->kind != KIND_MACRO)
        return ROLE_CALL;
    const char *signature = summary_of(walk->query, walk->terms, walk->query->arena, callee).signature;
    g_autofree char *opening = g_strconcat("#define ", callee->name, "(", NULL);
    return g_str_has_prefix(signature, opening) ? ROLE_REFERENCE : ROLE_CALL;
}

static bool select_call_sites(Walk *walk, const GPtrArray *callees, Selection *selection, GError **error)
{
    if (!ties_fetch(walk->terms, callees, BOND_OVERRIDDEN, REACH_ALL, error) ||
        !ties_fetch(walk->terms, callees, BOND_HOLDERS, REACH_DIRECT, error))
        return false;
    Hits *direct = hits_new(walk->query, walk->terms), *dispatched = hits_new(walk->query, walk->terms);
    for (guint i = 0; i < callees->len; i++) {
        const Symbol *callee = callees->pdata[i];
        if (kind_is(callee->kind, KINDS_TYPE))
            continue;
        hits_want(direct, callee, calling_role(walk, callee), callee);
        want_dispatch(dispatched, walk->terms, callee, BOND_OVERRIDDEN, REACH_ALL, ROLE_VIRTUAL);
        want_dispatch(dispatched, walk->terms, callee, BOND_HOLDERS, REACH_DIRECT, ROLE_CALL);
    }
    if (selection->is_narrowed || !selection->is_precise) {
        hits_want_spellings(direct, ROLE_CALL);
        hits_want_name(direct, walk->start, ROLE_CALL);
    }
    return hits_select(direct, selection, error) && hits_select(dispatched, selection, error);
}

typedef struct {
    Walk *walk;
    const Selection *places;
    GArray *marks;
} CallSearch;

static bool link_callers(size_t index, const Facts *functions, void *data, GError **error G_GNUC_UNUSED)
{
    const CallSearch *search = data;
    const Found *found = &g_array_index(search->places->found, Found, index);
    selection_read_marks(search->places, found, search->marks);
    for (guint i = 0; i < search->marks->len; i++) {
        Mark mark = g_array_index(search->marks, Mark, i);
        const Extent *function = mark_function(&mark, functions);
        if (!function || !functions->symbols[function->symbol].id)
            continue;
        const Symbol *caller = symbol_set_add_copy(
            search->walk->known, symbol_from_facts(functions, function->symbol, found->file.snapshot->project));
        for (const GSList *end = mark.ends; end; end = end->next)
            g_array_append_val(search->walk->links, ((Link){end->data, caller, found->file, mark}));
    }
    return true;
}

static bool visit_places(CallSearch *search, Need need, FactsVisitor *visit, GError **error)
{
    const GArray *found = search->places->found;
    return files_visit_facts(search->walk->query, (const File *)found->data, found->len, sizeof(Found), need, visit,
                             search, error);
}

bool step_to_callers(Walk *walk, GError **error)
{
    Selection *sites = selection_new_unfiltered(walk->query, walk->is_precise);
    g_autoptr(GArray) marks = g_array_new(false, false, sizeof(Mark));
    return select_call_sites(walk, walk->frontier->list, sites, error) && selection_finish(sites, error) &&
           visit_places(&(CallSearch){walk, sites, marks}, NEED_FUNCTIONS, link_callers, error);
}

/* The last step needs no walk: only the files of the page must say which functions their calls are in. */
bool select_callers_of(const Query *query, const Choice *choice, Selection *selection, GError **error)
{
    if (choice->is_unqualified)
        selection_default_to_spelling(selection);
    selection->edge_shape = EDGES_FROM_FUNCTION;
    Walk *walk = walk_new(query, choice, step_to_callers);
    walk->is_precise = selection->is_precise;
    return walk_to(walk, query->request->depth - 1, error) &&
           select_call_sites(walk, walk->reached->list, selection, error);
}

bool select_callers(const Query *query, Selection *selection, GError **error)
{
    const Choice *choice = choice_of_request(query, error);
    return choice && select_callers_of(query, choice, selection, error);
}

/* `callers` has the member of the frontier, or NULL, for each function number. */
static bool link_spelled_calls(Walk *walk, File file, const Facts *facts, const Symbol **callers, GError **error)
{
    const Source *source = source_read(walk->query, walk->query->scratch, file, error);
    if (!source)
        return false;
    const GArray *hits = source_spellings(source, walk->query->scratch, file, facts);
    for (guint i = 0; i < hits->len; i++) {
        SpelledHit hit = g_array_index(hits, SpelledHit, i);
        uint32_t function = hit.roles & ROLE_CALL ? facts_function_at(facts, hit.at) : 0;
        if (callers[function])
            g_array_append_val(
                walk->links,
                ((Link){callers[function], NULL, file, {hit.at, function, hit.length, hit.kind, .roles = hit.roles}}));
    }
    return true;
}

static bool link_callees(size_t index, const Facts *facts, void *data, GError **error)
{
    const CallSearch *search = data;
    Walk *walk = search->walk;
    File file = g_array_index(search->places->found, Found, index).file;
    const Symbol **callers = arena_array(walk->query->scratch, const Symbol *, facts->count.functions + 1);
    for (uint32_t i = 0; i < facts->count.functions; i++) {
        Symbol function = symbol_from_facts(facts, facts->functions[i].symbol, file.snapshot->project);
        callers[i + 1] = g_hash_table_lookup(walk->frontier->members, &function);
    }
    for (uint32_t i = 0; i < facts->count.occurrences; i++) {
        const Occurrence *call = &facts->occurrences[i];
        Symbol named = symbol_from_facts(facts, call->symbol, file.snapshot->project);
        if (!(call->roles & ROLE_CALL) || !callers[call->function] || named.kind == KIND_MACRO)
            continue;
        const Symbol *callee = named.id ? symbol_set_add_copy(walk->known, named) : NULL;
        Mark mark = {call->at, call->function, call->length, named.kind, call->roles, .symbol = callee};
        g_array_append_val(walk->links, ((Link){callers[call->function], callee, file, mark}));
    }
    return !walk->finds_spellings || link_spelled_calls(walk, file, facts, callers, error);
}

static bool is_through_pointer(const Link *link)
{
    return link->far && !kind_is(link->far->kind, KINDS_FUNCTION);
}

static bool is_virtual(const Link *link)
{
    return link->far && link->mark.roles & ROLE_VIRTUAL;
}

/* A virtual call also reaches every override. A call through a pointer reaches its targets instead, if it has any. */
static bool link_dispatch(Walk *walk, guint first, GError **error)
{
    guint end = walk->links->len;
    g_autoptr(GPtrArray) methods = g_ptr_array_new();
    g_autoptr(GPtrArray) pointers = g_ptr_array_new();
    for (const Link *link = (Link *)walk->links->data + first; link < (Link *)walk->links->data + end; link++)
        if (is_through_pointer(link) || is_virtual(link))
            g_ptr_array_add(is_through_pointer(link) ? pointers : methods, (Symbol *)link->far);
    if (!ties_fetch(walk->terms, methods, BOND_OVERRIDES, REACH_ALL, error) ||
        !ties_fetch(walk->terms, pointers, BOND_TARGETS, REACH_DIRECT, error))
        return false;

    for (guint i = first; i < end && walk->links->len <= MAX_WALK_LINKS; i++) {
        Link link = g_array_index(walk->links, Link, i);
        bool is_pointer = is_through_pointer(&link);
        if (!is_pointer && !is_virtual(&link))
            continue;
        g_autoptr(GPtrArray) reached = is_pointer ? ties_follow(walk->terms, link.far, BOND_TARGETS, REACH_DIRECT)
                                                  : ties_follow(walk->terms, link.far, BOND_OVERRIDES, REACH_ALL);
        for (guint k = 0; k < reached->len; k++) {
            link.far = reached->pdata[k];
            if (is_pointer && k == 0)
                g_array_index(walk->links, Link, i) = link;
            else
                g_array_append_val(walk->links, link);
        }
    }
    return true;
}

bool step_to_callees(Walk *walk, GError **error)
{
    guint first = walk->links->len;
    const Selection *definitions = walk_find_frontier(walk, ROLE_DEFINITION, error);
    return definitions && visit_places(&(CallSearch){walk, .places = definitions}, NEED_FACTS, link_callees, error) &&
           link_dispatch(walk, first, error);
}

void selection_add_call(Selection *selection, const Link *link, const Symbol *callee)
{
    Mark mark = link->mark;
    mark.ends = callee ? symbols_prepend(selection->query->arena, NULL, callee) : NULL;
    selection_add_mark(selection, link->file, mark);
}

bool select_callees(const Query *query, Selection *selection, GError **error)
{
    const Choice *choice = choice_of_request(query, error);
    if (!choice)
        return false;
    if (choice->is_unqualified)
        selection_default_to_spelling(selection);
    selection->edge_shape = EDGES_FROM_FUNCTION;
    Walk *walk = walk_new(query, choice, step_to_callees);
    walk->finds_spellings = true;
    walk->is_precise = selection->is_precise;
    if (!walk_to(walk, query->request->depth, error))
        return false;
    for (guint i = 0; i < walk->links->len; i++) {
        const Link *link = &g_array_index(walk->links, Link, i);
        selection_add_call(selection, link, link->far);
    }
    return true;
}
