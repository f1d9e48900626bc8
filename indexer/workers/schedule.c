#include "indexer/workers/schedule.h"

#include "common/facts.h"

void schedule_init(Schedule *schedule, const ParseRequest *request)
{
    *schedule = (Schedule){.request = request,
                           .pool = pool_new(request),
                           .waiting = g_sequence_new(NULL),
                           .reached = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
}

void schedule_release(Schedule *schedule)
{
    pool_free(schedule->pool);
    g_sequence_free(schedule->waiting);
    g_hash_table_unref(schedule->reached);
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
        bool hit_limit;
        Task *task = pool_wait(schedule->pool, &outcome, &hit_limit, error);
        if (!task)
            return false;
        schedule->work_done += task->work;
        if (!task->finish(task, schedule, &outcome, hit_limit, error))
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

GPtrArray *whole_paths(const Unit *unit)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < unit->contributions->len; i++) {
        const Contribution *contribution = &g_array_index(unit->contributions, Contribution, i);
        const FactsHeader *header = g_bytes_get_data(contribution->facts, NULL);
        if (header->flags & FACTS_WHOLE)
            g_ptr_array_add(paths, g_strdup(contribution->path));
    }
    return paths;
}

void schedule_mark_reached(Schedule *schedule, const GPtrArray *paths)
{
    for (guint i = 0; i < paths->len; i++)
        if (!g_hash_table_contains(schedule->reached, paths->pdata[i]))
            g_hash_table_add(schedule->reached, g_strdup(paths->pdata[i]));
}

bool schedule_deliver(Schedule *schedule, Unit *unit, unsigned files, GError **error)
{
    const ParseRequest *request = schedule->request;
    if (!unit->is_shared) {
        g_autoptr(GPtrArray) paths = whole_paths(unit);
        schedule_mark_reached(schedule, paths);
    }
    schedule->done += files;
    return request->on_unit(unit, request->context, error);
}

Digest command_key(const Scope *scope, const char *const *arguments, const char *subject)
{
    g_autoptr(GString) text = g_string_new(subject);
    for (; *arguments; arguments++)
        g_string_append_printf(text, "\n%s", *arguments);
    if (scope->build)
        g_string_replace(text, scope->build, "\001build", 0);
    g_string_replace(text, scope->root, "\001root", 0);
    return digest_of(text->str, text->len);
}
