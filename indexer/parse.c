#include "indexer/parse.h"

#include "indexer/tree/tree.h"
#include "indexer/workers/headers.h"
#include "indexer/workers/units.h"

/* Commands for the sources, or the headers, that nothing has reached yet. */
static GPtrArray *infer_commands(const Schedule *schedule, Inference *inference, bool for_headers)
{
    GPtrArray *commands = g_ptr_array_new_with_free_func((GDestroyNotify)command_free);
    const GPtrArray *files = schedule->request->files;
    for (guint i = 0; i < files->len; i++) {
        const TreeFile *file = files->pdata[i];
        bool is_wanted = for_headers ? file->type == SOURCE_HEADER : file->type == SOURCE_C || file->type == SOURCE_CXX;
        if (is_wanted && !g_hash_table_contains(schedule->reached, file->path))
            g_ptr_array_add(commands, inference_command(inference, file->path));
    }
    return commands;
}

bool parse_project(const ParseRequest *request, GError **error)
{
    g_auto(Schedule) schedule;
    schedule_init(&schedule, request);
    if (!parse_units(&schedule, request->commands, error))
        return false;
    if (request->only_built)
        return true;

    /* A guess would fare no better than the real command that failed. */
    for (guint i = 0; i < request->commands->len; i++)
        g_hash_table_add(schedule.reached,
                         scope_project_path(request->scope, ((Command *)request->commands->pdata[i])->file));

    g_autoptr(Inference) inference = inference_new(request->scope, request->files, request->commands);
    g_autoptr(GPtrArray) sources = infer_commands(&schedule, inference, false);
    if (!parse_units(&schedule, sources, error))
        return false;
    g_autoptr(GPtrArray) headers = infer_commands(&schedule, inference, true);
    return parse_headers(&schedule, headers, error);
}
