#include "api/history/messages.h"

#include "api/history/commit.h"
#include "api/history/recent.h"
#include "common/grams.h"

/* `others` gets the paths that are not indexed. */
static bool search_repository(Git *git, const char *text, bool ignores_case, uint64_t *documents, GHashTable *others,
                              GError **error)
{
    g_autoptr(Job) job = job_start(git, ignores_case ? GIT_GREP_ANY_CASE : GIT_GREP, GIT_ARGUMENTS(text), -1, error);
    for (Commit *commit; job && (commit = commit_read(git, job)); commit_free(commit))
        for (guint i = 0; i < commit->changes->len; i++) {
            const char *path = g_array_index(commit->changes, FileChange, i).path;
            uint32_t document = manifest_find(git->snapshot->manifest, path);
            if (document == NO_DOCUMENT)
                g_hash_table_add(others, g_strdup(path));
            else if (repository_holding(git->repositories, path) == git->repository)
                bits_add(documents, document);
        }
    return job && job_finish(job, error);
}

static bool search_snapshot(const Query *query, const Snapshot *snapshot, const char *text, bool ignores_case,
                            uint64_t *documents, GHashTable *others, const char **gap, GError **error)
{
    g_autoptr(Git) git = git_open(query, snapshot, error);
    if (!git)
        return false;
    for (const Repository *repository = git->repositories; repository->prefix; repository++) {
        g_autoptr(GError) problem = NULL;
        if (git_enter(git, repository, &problem) &&
            search_repository(git, text, ignores_case, documents, others, &problem))
            continue;
        if (problem->code != ERROR_NOT_FOUND && !git->is_late) {
            g_propagate_error(error, g_steal_pointer(&problem));
            return false;
        }
        *gap = arena_printf(query->arena, "%s", problem->message);
        if (git->is_late) {
            g_hash_table_remove_all(others); /* there is no time to follow them */
            break;
        }
    }
    return true;
}

static bool add_renamed(const Query *query, const Snapshot *snapshot, GHashTable *others, uint64_t *documents,
                        GError **error)
{
    const Recent *recent = recent_of(query, snapshot, error);
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, others);
    for (void *path, *document; recent && g_hash_table_iter_next(&iterator, &path, NULL);)
        if (g_hash_table_lookup_extended(recent->former, path, NULL, &document))
            bits_add(documents, GPOINTER_TO_UINT(document));
    return recent != NULL;
}

const uint64_t *messages_find(const Query *query, const Snapshot *snapshot, const char *text, bool ignores_case,
                              const char **gap, GError **error)
{
    CacheKey key = {CACHED_MESSAGES, snapshot->project, snapshot->id,
                    arena_printf(query->arena, "%d%s", ignores_case, text)};
    const uint64_t *cached = cache_get(query->cache, query->arena, key);
    if (cached)
        return cached;
    size_t size = (bits_words(snapshot->manifest->document_count) + 1) * sizeof(uint64_t);
    uint64_t *documents = arena_allocate_zeroed(query->arena, size);
    const Repository *repositories = repositories_of(query, snapshot, error);
    if (!repositories || !repositories->prefix)
        return repositories ? documents : NULL;

    g_autoptr(GHashTable) others = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const char *own_gap = NULL;
    if (!search_snapshot(query, snapshot, text, ignores_case, documents, others, &own_gap, error) ||
        (g_hash_table_size(others) > 0 && !add_renamed(query, snapshot, others, documents, error)))
        return NULL;
    if (own_gap)
        *gap = own_gap;
    else
        cache_put(query->cache, query->arena, key, g_memdup2(documents, size), size, g_free);
    return documents;
}
