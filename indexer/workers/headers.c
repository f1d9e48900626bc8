#include "indexer/workers/headers.h"

#include "indexer/sharing/directives.h"

/* More would save little, and take more memory. */
#define MAX_BATCH 100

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

static bool finish_batch(Task *task, Schedule *schedule, Outcome *outcome, bool hit_limit, GError **error);

static Batch *batch_new(GPtrArray *all, const Command *first)
{
    Batch *batch = g_new(Batch, 1);
    *batch = (Batch){{start_batch, finish_batch, RANK_UNIT, 0, 0}, g_ptr_array_new(), all};
    g_ptr_array_add(batch->commands, (void *)first);
    g_ptr_array_add(all, batch);
    return batch;
}

static void add_batch(Schedule *schedule, Batch *batch)
{
    schedule_expect(schedule, &batch->task, WORK_OF_HEADERS + batch->commands->len * WORK_OF_PARSE);
    schedule_add(schedule, &batch->task);
}

static bool finish_batch(Task *task, Schedule *schedule, Outcome *outcome, bool hit_limit G_GNUC_UNUSED, GError **error)
{
    const Batch *batch = (Batch *)task;
    const Scope *scope = schedule->request->scope;
    const Command *first = batch->commands->pdata[0];
    guint count = batch->commands->len, finished = count;
    for (guint i = 0; count > 1 && i < count; i++) {
        const Command *command = batch->commands->pdata[i];
        g_autofree char *path = scope_project_path(scope, command->file);
        if (outcome->unit->failure || g_strv_contains((const char *const *)outcome->loners, path)) {
            add_batch(schedule, batch_new(batch->all, command));
            finished--;
        }
    }
    g_debug("a batch of %u from %s leaves %u to be parsed alone", count, first->file, count - finished);
    if (finished == 0)
        return true;

    Unit *unit = g_steal_pointer(&outcome->unit);
    g_autofree char *source = batch_source(batch);
    unit->path = count == 1 ? scope_project_path(scope, first->file) : NULL;
    unit->key = command_key(scope, (const char *const *)first->arguments, source);
    unit->parsed = PARSED_INFERRED;
    return schedule_deliver(schedule, unit, finished, error);
}

static bool is_guarded(const char *file)
{
    g_autoptr(GMappedFile) text = g_mapped_file_new(file, false, NULL);
    if (!text || g_mapped_file_get_length(text) == 0)
        return false;
    g_autoptr(Directives) directives =
        directives_scan(g_mapped_file_get_contents(text), g_mapped_file_get_length(text));
    return directives->guard || directives->is_pragma_once;
}

bool parse_headers(Schedule *schedule, const GPtrArray *commands, GError **error)
{
    g_autoptr(GPtrArray) batches = g_ptr_array_new_with_free_func(batch_free);
    g_autoptr(GHashTable) open_batches = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < commands->len; i++) {
        const Command *command = commands->pdata[i];
        if (!schedule->request->share_headers || !is_guarded(command->file)) {
            batch_new(batches, command);
            continue;
        }
        g_autofree char *flags = g_strjoinv("\n", command->arguments);
        g_autofree char *key = g_strconcat(command->is_cxx ? "c++ " : "c ", command->directory, "\n", flags, NULL);
        Batch *batch = g_hash_table_lookup(open_batches, key);
        if (batch && batch->commands->len < MAX_BATCH)
            g_ptr_array_add(batch->commands, (void *)command);
        else
            g_hash_table_replace(open_batches, g_steal_pointer(&key), batch_new(batches, command));
    }
    for (guint i = 0; i < batches->len; i++) {
        add_batch(schedule, batches->pdata[i]);
    }
    schedule->total += commands->len;
    return schedule_run(schedule, error);
}
