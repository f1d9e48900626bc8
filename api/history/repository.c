#include "api/history/repository.h"

#include "common/encoding.h"
#include "common/scope.h"

static const Statement list_repositories = {
    "api_list_repositories",
    "SELECT r.prefix, r.commit FROM refdex.snapshots s"
    " LEFT JOIN LATERAL unnest(s.repositories, s.commits) AS r (prefix, commit) ON true"
    " WHERE s.project = $1::integer AND s.id = $2::bigint ORDER BY r.prefix DESC",
};

static void free_repositories(void *data)
{
    for (Repository *repository = data; repository->prefix; repository++) {
        g_free((char *)repository->prefix);
        g_free((char *)repository->commit);
    }
    g_free(data);
}

const Repository *repositories_of(const Query *query, const Snapshot *snapshot, GError **error)
{
    CacheKey key = {CACHED_REPOSITORIES, snapshot->project, snapshot->id, ""};
    const Repository *cached = cache_get(query->cache, query->arena, key);
    if (cached)
        return cached;
    g_autoptr(Rows) rows = database_query(query->database, &list_repositories,
                                          VALUES(value_int32(snapshot->project), value_int64(snapshot->id)), error);
    if (!rows || (rows_count(rows) == 0 && !raise_gone(error)))
        return NULL;
    Repository *repositories = g_new0(Repository, rows_count(rows) + 1);
    for (int row = 0; row < rows_count(rows); row++)
        repositories[row] = (Repository){g_strdup(rows_string(rows, row, 0)), g_strdup(rows_string(rows, row, 1))};
    return cache_put(query->cache, query->arena, key, repositories, (size_t)rows_count(rows) * 256, free_repositories);
}

const Repository *repository_holding(const Repository *repositories, const char *path)
{
    for (; repositories->prefix && !g_str_has_prefix(path, BUILD_PREFIX); repositories++)
        if (g_str_has_prefix(path, repositories->prefix))
            return repositories;
    return NULL;
}
