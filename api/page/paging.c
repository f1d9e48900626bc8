#include "api/page/paging.h"

#include "api/render/values.h"

Window page_window(const Request *request, uint32_t total)
{
    uint32_t first = MIN(request->offset, total);
    return (Window){first, first + MIN(request->limit, total - first), total};
}

/* `stop` is that of a search that stopped early, or 0. */
static const char *next_link(const Query *query, const Request *request, Window window, uint32_t stop)
{
    if (window.end == window.total || request->only)
        return NULL;
    GString *link = request_link(request, TAKES(SNAPSHOT) | TAKES(OFFSET) | TAKES(STOP));
    if (stop)
        link_add(link, PARAMETER_STOP, arena_printf(query->arena, "%u", stop));
    link_add(link, PARAMETER_SNAPSHOT, query_snapshot_token(query));
    link_add(link, PARAMETER_OFFSET, arena_printf(query->arena, "%u", window.end));
    return link->str;
}

const char *page_sequel_link(const Selection *selection, Window window)
{
    const Query *query = selection->query;
    if (window.end < window.total || !selection->has_sequel || query->request->only)
        return next_link(query, selection->sequel, window, selection->stop);
    GString *link = request_link(selection->sequel, TAKES(SNAPSHOT) | TAKES(OFFSET) | TAKES(START) | TAKES(STOP));
    link_add(link, PARAMETER_SNAPSHOT, query_snapshot_token(query));
    link_add(link, PARAMETER_START, arena_printf(query->arena, "%u", selection->stop));
    return link->str;
}

const char *page_next_link(const Query *query, Window window)
{
    return next_link(query, query->request, window, 0);
}

json_t *page_head_value(const Query *query, Window window, const char *noun)
{
    return json_pack("{s{sI} so}", "total", noun, (json_int_t)window.total, "next",
                     value_of_string(page_next_link(query, window)));
}

/* A path may be in both versions, or in the old one alone, so `only` would not do. */
static GString *changes_link(const Selection *selection, File file, Parameters without)
{
    const Request *request = selection->sequel;
    GString *link = request_link(request, without | TAKES(PROJECT) | TAKES(PATH) | TAKES(CHANGE));
    link_add(link, PARAMETER_PROJECT, file.snapshot->name);
    link_add(link, PARAMETER_PATH, arena_printf(selection->query->scratch, ":(literal)%s", file_path(file)));
    bool is_old = file.snapshot != query_snapshot(selection->query, file.snapshot->project);
    for (Change change = 0; change < CHANGE_COUNT; change++)
        if (is_old == (change == CHANGE_REMOVED) && request_admits_change(request, change))
            link_add(link, PARAMETER_CHANGE, change_name(change));
    return link;
}

const char *page_more_link(const Selection *selection, File file)
{
    /* Which symbols a ranked page has depends on its place. */
    Parameters paging = selection->is_ranked ? 0 : TAKES(OFFSET) | TAKES(LIMIT) | TAKES(START) | TAKES(STOP);
    Parameters without = paging | TAKES(LINES) | TAKES(SNAPSHOT) | TAKES(ONLY);
    GString *link =
        selection->changes ? changes_link(selection, file, without) : request_link(selection->sequel, without);
    link_add(link, PARAMETER_LINES, "all");
    link_add(link, PARAMETER_SNAPSHOT, query_snapshot_token(selection->query));
    if (!selection->changes)
        link_add(link, PARAMETER_ONLY,
                 arena_printf(selection->query->scratch, "%s/%s", file.snapshot->name, file_path(file)));
    return link->str;
}
