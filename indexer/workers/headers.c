#include "indexer/workers/headers.h"

/* More would save little, and take more memory. */
#define MAX_BATCH 128
/* About one name in this many ends its batch, so a header that comes or goes leaves the later batches as they were. */
#define NAMES_AN_END 128

typedef struct {
    Task task;
    GPtrArray *commands; /* borrowed; all have the same flags */
    GPtrArray *all;      /* the batches, which own each other thus */
} Batch;

static void batch_free(void *element)
{
    g_ptr_array_unref(((Batch *)element)->commands);
    g_free(element);
}

static char *batch_source(const Batch *batch)
{
    GString *source = g_string_new(NULL);
    for (guint i = 0; i < batch->commands->len; i++) {
        const char *file = ((const Command *)batch->commands->pdata[i])->file;
        g_string_append_printf(source, strchr(file, '"') ? "#include <%s>\n" : "#include \"%s\"\n", file);
    }
    return g_string_free(source, false);
}

static bool start_batch(Task *task, Schedule *schedule, GError **error)
{
    const Batch *batch = (Batch *)task;
    const Command *first = batch->commands->pdata[0];
    g_autofree char *source = batch_source(batch);
    g_autofree char *file = schedule_write_source(schedule, source, error);
    Job job = {.type = JOB_BATCH,
               .directory = first->directory,
               .file = file,
               .arguments = (const char *const *)first->arguments,
               .is_cxx = first->is_cxx,
               .layers = (const char *[]){NULL}};
    return file && pool_start(schedule->pool, &job, task, error);
}

static bool finish_batch(Task *task, Schedule *schedule, Outcome *outcome, GError **error);

static Batch *batch_new(GPtrArray *all, const Command *first)
{
    Batch *batch = g_new(Batch, 1);
    *batch = (Batch){{start_batch, finish_batch, RANK_UNIT, 0, 0}, g_ptr_array_new(), all};
    g_ptr_array_add(batch->commands, (void *)first);
    g_ptr_array_add(all, batch);
    return batch;
}

static Digest batch_key(const Schedule *schedule, const Batch *batch)
{
    g_autofree char *source = batch_source(batch);
    return command_key(schedule, batch->commands->pdata[0], source);
}

static bool add_batch(Schedule *schedule, Batch *batch, GError **error);

static bool add_loners(Schedule *schedule, const Batch *batch, const Unit *unit, GError **error)
{
    for (guint i = 0; i < batch->commands->len; i++) {
        const Command *command = batch->commands->pdata[i];
        g_autofree char *path = scope_project_path(schedule->request->scope, command->file);
        if (unit->loners && g_strv_contains((const char *const *)unit->loners, path) &&
            !add_batch(schedule, batch_new(batch->all, command), error))
            return false;
    }
    return true;
}

static bool add_batch(Schedule *schedule, Batch *batch, GError **error)
{
    Digest key = batch_key(schedule, batch);
    const Unit *stored;
    if (!schedule_recall(schedule, &key, 1, &stored, error))
        return false;
    if (stored)
        return add_loners(schedule, batch, stored, error);
    schedule->total += batch->commands->len;
    schedule_expect(schedule, &batch->task, WORK_OF_HEADERS + batch->commands->len * WORK_OF_PARSE);
    schedule_add(schedule, &batch->task);
    return true;
}

static GStrv paths_of(const Scope *scope, const Batch *batch)
{
    GStrv paths = g_new0(char *, batch->commands->len + 1);
    for (guint i = 0; i < batch->commands->len; i++)
        paths[i] = scope_project_path(scope, ((const Command *)batch->commands->pdata[i])->file);
    return paths;
}

static bool finish_batch(Task *task, Schedule *schedule, Outcome *outcome, GError **error)
{
    const Batch *batch = (Batch *)task;
    const Scope *scope = schedule->request->scope;
    const Command *first = batch->commands->pdata[0];
    guint count = batch->commands->len;
    Unit *unit = g_steal_pointer(&outcome->unit);
    if (count > 1 && unit->failure) {
        g_strfreev(unit->loners);
        unit->loners = paths_of(scope, batch);
    }
    guint loners = unit->loners ? g_strv_length(unit->loners) : 0;
    g_debug("a batch of %u from %s leaves %u to be parsed alone", count, first->file, loners);
    unit->is_shared = loners >= count;
    if (unit->is_shared)
        g_array_set_size(unit->contributions, 0);
    unit->path = count == 1 ? scope_project_path(scope, first->file) : NULL;
    unit->command = batch_key(schedule, batch);
    unit->parsed = PARSED_INFERRED;
    return schedule_deliver(schedule, unit, count, error) && add_loners(schedule, batch, unit, error);
}

static bool is_full(const Batch *batch)
{
    const Command *last = batch->commands->pdata[batch->commands->len - 1];
    return batch->commands->len == MAX_BATCH || hash_string(0, strrchr(last->file, '/')) % NAMES_AN_END == 0;
}

bool parse_headers(Schedule *schedule, const GPtrArray *commands, GError **error)
{
    g_autoptr(GPtrArray) batches = g_ptr_array_new_with_free_func(batch_free);
    g_autoptr(GHashTable) open_batches = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < commands->len; i++) {
        const Command *command = commands->pdata[i];
        if (!schedule->request->share_headers || !command->is_guarded) {
            batch_new(batches, command);
            continue;
        }
        g_autofree char *flags = g_strjoinv("\n", command->arguments);
        g_autofree char *key = g_strconcat(command->is_cxx ? "c++ " : "c ", command->directory, "\n", flags, NULL);
        Batch *batch = g_hash_table_lookup(open_batches, key);
        if (batch && !is_full(batch))
            g_ptr_array_add(batch->commands, (void *)command);
        else
            g_hash_table_replace(open_batches, g_steal_pointer(&key), batch_new(batches, command));
    }
    for (guint i = 0, count = batches->len; i < count; i++)
        if (!add_batch(schedule, batches->pdata[i], error))
            return false;
    return schedule_run(schedule, error);
}
