/* changes: the query is of the new version, and a second one is opened for the old. */
#include "api/history/recent.h"
#include "api/query/comparison.h"
#include "api/query/queries.h"

static const Query *open_old(const Query *query, GError **error)
{
    Request *request = arena_allocate(query->arena, sizeof *request);
    *request = *query->request;
    request->version = request->old;
    request->snapshot = request->old_snapshot;
    return query_open(query->worker, request, error);
}

/* The query of one of its snapshots. */
static const Query *narrow(const Query *query, Snapshot *snapshot)
{
    Query *narrowed = arena_allocate(query->arena, sizeof *narrowed);
    *narrowed = *query;
    narrowed->snapshots = snapshot;
    narrowed->snapshot_count = narrowed->visible_count = 1;
    return narrowed;
}

static void add_alteration(Selection *selection, Selection *const sides[SIDES], const Query *const queries[SIDES],
                           Alteration alteration)
{
    const Declaration *old = alteration.sides[OLD], *new = alteration.sides[NEW], *shown = new ? new : old;
    SymbolChange *change = arena_allocate(selection->query->arena, sizeof *change);
    *change = (SymbolChange){!new  ? CHANGE_REMOVED
                             : old ? CHANGE_CHANGED
                                   : CHANGE_ADDED,
                             shown->signature, old && new ? old->signature : NULL};
    if (!request_admits_change(selection->query->request, change->change))
        return;
    Side side = new ? NEW : OLD;
    g_hash_table_insert(selection->changes, (void *)&shown->symbol.id, change);
    selection_add_site(sides[side], queries[side]->snapshots, shown->site, &shown->symbol, NULL);
}

static bool compare_projects(Selection *selection, Selection *const sides[SIDES], GError **error)
{
    const Query *old = selection->old_query, *new = selection->query;
    uint32_t kinds =
        new->request->kinds ? new->request->kinds : ~(KINDS_LOCAL | KIND_BIT(KIND_FILE) | KIND_BIT(KIND_NONE));
    bool has_both = false;
    for (Snapshot *after = new->snapshots; after < new->snapshots + new->snapshot_count; after++)
        for (Snapshot *before = old->snapshots; before < old->snapshots + old->snapshot_count; before++) {
            if (before->project != after->project)
                continue;
            has_both = true;
            const Query *const queries[SIDES] = {narrow(old, before), narrow(new, after)};
            const GArray *alterations = comparison_run(queries, kinds, error);
            if (!alterations)
                return false;
            for (guint i = 0; i < alterations->len; i++)
                add_alteration(selection, sides, queries, g_array_index(alterations, Alteration, i));
        }
    return has_both || raise_error(error, ERROR_NOT_FOUND, "no project has both the versions '%s' and '%s'",
                                   new->request->old, new->request->new);
}

static void take_files(Selection *selection, const Selection *side)
{
    Arena *arena = selection->query->arena;
    for (guint i = 0; i < side->found->len; i++) {
        const Found *found = &g_array_index(side->found, Found, i);
        GArray *marks = arena_new_array(arena, sizeof(Mark));
        selection_read_marks(side, found, marks);
        const Mark **list = arena_array(arena, const Mark *, marks->len);
        for (guint k = 0; k < marks->len; k++)
            list[k] = &g_array_index(marks, Mark, k);
        selection_append_file(selection, found->file, list, marks->len, found->lines);
    }
    selection->omitted += side->omitted;
}

/* The sort is stable, so a path's old file stays before its new one. */
static int compare_paths(const void *left, const void *right)
{
    const File *a = left, *b = right;
    int order = strcmp(a->snapshot->name, b->snapshot->name);
    return order ? order : strcmp(file_path(*a), file_path(*b));
}

bool select_changes(const Query *query, Selection *selection, GError **error)
{
    const Query *old = selection->old_query = open_old(query, error);
    if (!old)
        return false;
    selection->changes = arena_new_table(query->arena, g_int64_hash, g_int64_equal);
    Selection *const sides[SIDES] = {selection_new(old), selection_new(query)};
    if (!compare_projects(selection, sides, error))
        return false;
    for (Side side = 0; side < SIDES; side++) {
        if (!selection_finish(sides[side], error))
            return false;
        take_files(selection, sides[side]);
    }
    g_array_sort(selection->found, compare_paths);

    Request *sequel = request_copy(query->request, query->request->endpoint, 0);
    selection->sequel = sequel;
    return (sequel->old_snapshot || request_set(sequel, "old_snapshot", query_snapshot_token(old), error)) &&
           (query->request->sort != SORT_MODIFIED || files_sort_by_time(query, selection->found, error));
}
