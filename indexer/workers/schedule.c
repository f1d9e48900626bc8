#include "indexer/workers/schedule.h"

void schedule_init(Schedule *schedule, const ParseRequest *request)
{
    *schedule = (Schedule){.request = request,
                           .pool = pool_new(request),
                           .waiting = g_sequence_new(NULL),
                           .reached = g_hash_table_new(g_str_hash, g_str_equal),
                           .reachers = g_hash_table_new(NULL, NULL)};
}

void schedule_release(Schedule *schedule)
{
    pool_free(schedule->pool);
    g_sequence_free(schedule->waiting);
    g_hash_table_unref(schedule->reached);
    g_hash_table_unref(schedule->reachers);
}

static int compare_tasks(const void *left, const void *right, void *context G_GNUC_UNUSED)
{
    const Task *a = left, *b = right;
    if (a->wave != b->wave)
        return a->wave < b->wave ? -1 : 1;
    if (a->rank != b->rank)
        return a->rank < b->rank ? -1 : 1;
    return (a->work < b->work) - (a->work > b->work);
}

void schedule_expect(Schedule *schedule, Task *task, uint64_t work)
{
    task->work += work;
    schedule->work_total += work;
}

void schedule_add(Schedule *schedule, Task *task)
{
    g_sequence_insert_sorted(schedule->waiting, task, compare_tasks, NULL);
}

bool schedule_run(Schedule *schedule, GError **error)
{
    for (;;) {
        while (pool_has_room(schedule->pool) && !g_sequence_is_empty(schedule->waiting)) {
            GSequenceIter *first = g_sequence_get_begin_iter(schedule->waiting);
            Task *task = g_sequence_get(first);
            g_sequence_remove(first);
            if (!task->start(task, schedule, error))
                return false;
        }
        if (pool_is_idle(schedule->pool))
            return true;
        g_auto(Outcome) outcome = {0};

        Task *task = pool_wait(schedule->pool, &outcome, error);
        if (!task)
            return false;
        schedule->work_done += task->work;
        if (!task->finish(task, schedule, &outcome, error))
            return false;
        double share = (double)schedule->work_done / (double)MAX(schedule->work_total, 1);
        schedule->request->on_progress(schedule->done, schedule->total, MIN(share, 1), schedule->request->context);
    }
}

char *schedule_write_source(Schedule *schedule, const char *text, GError **error)
{
    g_autofree char *path = g_strdup_printf("%s/refdex-%u.h", schedule->request->scratch, ++schedule->scratch_files);
    return g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, error) ? g_steal_pointer(&path)
                                                                                           : NULL;
}

static void mark_reached(Schedule *schedule, const Unit *unit)
{
    if (!unit || unit->is_shared)
        return;
    for (; unit && g_hash_table_add(schedule->reachers, (void *)unit); unit = unit->base)
        for (guint i = 0; i < unit->contributions->len; i++)
            if (g_array_index(unit->contributions, Contribution, i).is_whole)
                g_hash_table_add(schedule->reached, g_array_index(unit->contributions, Contribution, i).path);
}

bool schedule_deliver(Schedule *schedule, Unit *unit, unsigned files, GError **error)
{
    mark_reached(schedule, unit);
    schedule->done += files;
    return schedule->request->on_unit(unit, schedule->request->context, error);
}

bool schedule_recall(Schedule *schedule, const Digest *commands, size_t count, const Unit **found, GError **error)
{
    if (!schedule->request->recall(commands, count, found, schedule->request->context, error))
        return false;
    for (size_t i = 0; i < count; i++)
        mark_reached(schedule, found[i]);
    return true;
}

/* Where the directory is a whole name, so that /src does not match in /src2. */
static void leave_out(GString *text, const char *directory, const char *mark)
{
    for (const char *end = "/\n\""; directory && *end; end++) {
        g_autofree char *before = g_strdup_printf("%s%c", directory, *end);
        g_autofree char *after = g_strdup_printf("%s%c", mark, *end);
        g_string_replace(text, before, after, 0);
    }
}

Digest command_key(const Schedule *schedule, const Command *command, const char *subject)
{
    const ParseRequest *request = schedule->request;
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%d %d %s\n%s\n", command->is_cxx, command->parsed, command->directory, subject);
    for (char **argument = command->arguments; *argument; argument++)
        g_string_append_c(g_string_append(text, *argument), '\n');
    leave_out(text, request->scope->build, "\001build");
    leave_out(text, request->scope->root, "\001root");
    return digest_of((Digest[]){request->parser, digest_of(text->str, text->len)}, 2 * sizeof(Digest));
}
