#include "indexer/parse.h"

#include "indexer/tree/tree.h"
#include "indexer/workers/headers.h"
#include "indexer/workers/units.h"

/* A shard takes neighbours, which are likely to share headers. */
static bool is_own_share(const ParseRequest *request, guint index, guint count)
{
    return request->shard_count == 0 || (uint64_t)index * request->shard_count / count == request->shard;
}

static int compare_files(const void *left, const void *right)
{
    return strcmp((*(Command *const *)left)->file, (*(Command *const *)right)->file);
}

static bool parse_built(Schedule *schedule, GError **error)
{
    const ParseRequest *request = schedule->request;
    if (request->shard_count == 0)
        return parse_units(schedule, request->commands, error);
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();
    g_ptr_array_extend(sorted, (GPtrArray *)request->commands, NULL, NULL);
    g_ptr_array_sort(sorted, compare_files);
    g_autoptr(GPtrArray) share = g_ptr_array_new();
    for (guint i = 0; i < sorted->len; i++)
        if (is_own_share(request, i, sorted->len))
            g_ptr_array_add(share, sorted->pdata[i]);
    return parse_units(schedule, share, error);
}

/* The paths of the sources, or of the headers, that have no real command. A guess would fare no better than one that
 * failed. */
static GPtrArray *list_unbuilt(const ParseRequest *request, bool headers)
{
    g_autoptr(GHashTable) built = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < request->commands->len; i++) {
        const char *path = path_below(request->scope->root, ((Command *)request->commands->pdata[i])->file);
        if (path)
            g_hash_table_add(built, (char *)path);
    }
    GPtrArray *paths = g_ptr_array_new();
    for (guint i = 0; i < request->files->len; i++) {
        const TreeFile *file = request->files->pdata[i];
        bool is_wanted = headers ? file->type == SOURCE_HEADER : file->type == SOURCE_C || file->type == SOURCE_CXX;
        if (is_wanted && !g_hash_table_contains(built, file->path))
            g_ptr_array_add(paths, file->path);
    }
    return paths;
}

/* Commands for those of them that nothing has reached yet. */
static GPtrArray *infer_commands(const Schedule *schedule, Inference *inference, bool headers)
{
    g_autoptr(GPtrArray) paths = list_unbuilt(schedule->request, headers);
    GPtrArray *commands = g_ptr_array_new_with_free_func((GDestroyNotify)command_free);
    for (guint i = 0; i < paths->len; i++)
        if (is_own_share(schedule->request, i, paths->len) &&
            !g_hash_table_contains(schedule->reached, paths->pdata[i]))
            g_ptr_array_add(commands, inference_command(inference, paths->pdata[i]));
    return commands;
}

bool parse_project(const ParseRequest *request, GError **error)
{
    g_auto(Schedule) schedule;
    schedule_init(&schedule, request);
    if (!parse_built(&schedule, error))
        return false;
    if (request->only_built)
        return true;

    g_autoptr(Inference) inference = inference_new(request->scope, request->files, request->commands);
    g_autoptr(GPtrArray) sources = infer_commands(&schedule, inference, false);
    if (!parse_units(&schedule, sources, error))
        return false;
    /* Which headers nothing includes is known only when all shards are in. */
    if (request->shard_count > 0)
        return true;
    g_autoptr(GPtrArray) headers = infer_commands(&schedule, inference, true);
    return parse_headers(&schedule, headers, error);
}
