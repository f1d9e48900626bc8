#include "indexer/parallel.h"

#include "indexer/progress.h"

#define TASKS_A_JOB 8

typedef struct {
    Task task;
    void *context;
    size_t count;
    GCancellable *cancellable;

    GMutex lock; /* over the rest */
    size_t started, done;
    Progress *progress;
    GError *error;
} Work;

uint64_t task_size(const Crew *crew, uint64_t total, uint64_t least, uint64_t most)
{
    return CLAMP(total / crew->jobs / TASKS_A_JOB, least, most);
}

static void *work_through(void *data)
{
    Work *work = data;
    g_mutex_lock(&work->lock);
    while (work->started < work->count && !work->error &&
           !g_cancellable_set_error_if_cancelled(work->cancellable, &work->error)) {
        size_t number = work->started++;
        g_autoptr(GError) error = NULL;
        g_mutex_unlock(&work->lock);
        bool is_done = work->task(number, work->context, &error);
        g_mutex_lock(&work->lock);
        if (!is_done && !work->error)
            work->error = g_steal_pointer(&error);
        work->done++;
        progress_update(work->progress, work->done, work->count, (double)work->done / work->count);
    }
    g_mutex_unlock(&work->lock);
    return NULL;
}

bool parallel_for(const Crew *crew, const char *label, size_t count, Task task, void *context, GError **error)
{
    g_autoptr(Progress) progress = progress_new(stdout, label);
    Work work = {
        .task = task, .context = context, .count = count, .cancellable = crew->cancellable, .progress = progress};
    g_autoptr(GTimer) timer = g_timer_new();
    g_mutex_init(&work.lock);
    g_autoptr(GPtrArray) threads = g_ptr_array_new();
    for (size_t i = 1; i < MIN(crew->jobs, count); i++)
        g_ptr_array_add(threads, g_thread_new("index", work_through, &work));
    work_through(&work);
    for (guint i = 0; i < threads->len; i++)
        g_thread_join(threads->pdata[i]);
    g_mutex_clear(&work.lock);
    g_debug("%s: %zu tasks in %.2f s", label, count, g_timer_elapsed(timer, NULL));
    if (work.error)
        g_propagate_error(error, work.error);
    return !work.error;
}
