#include "api/support/helpers.h"

#include <stdatomic.h>

/* Counted, since a helper may reach it after its caller has left. */
typedef struct {
    Work *work;
    void *data;
    const Database *database;

    GMutex lock; /* over the rest */
    GCond is_idle;
    unsigned seats, busy;
    bool is_closed;
} Call;

static void call_clear(void *data)
{
    Call *call = data;
    g_mutex_clear(&call->lock);
    g_cond_clear(&call->is_idle);
}

static void help(void *data, void *unused G_GNUC_UNUSED)
{
    static GPrivate connection = G_PRIVATE_INIT((GDestroyNotify)database_free);
    Call *call = data;
    g_mutex_lock(&call->lock);
    if (!call->is_closed) {
        unsigned seat = ++call->seats;
        call->busy++;
        g_mutex_unlock(&call->lock);
        if (!g_private_get(&connection))
            g_private_set(&connection, database_new_like(call->database));
        database_follow(g_private_get(&connection), call->database);
        call->work(call->data, seat, g_private_get(&connection));
        g_mutex_lock(&call->lock);
        call->busy--;
        g_cond_signal(&call->is_idle);
    }
    g_mutex_unlock(&call->lock);
    g_atomic_rc_box_release_full(call, call_clear);
}

static void *start_pool(void *unused G_GNUC_UNUSED)
{
    int threads = MIN((int)g_get_num_processors() - 1, MAX_HELPERS);
    return threads > 0 ? g_thread_pool_new(help, NULL, threads, true, NULL) : NULL;
}

void helpers_share(Work *work, void *data, Database *database, unsigned helpers)
{
    static GOnce once = G_ONCE_INIT;
    GThreadPool *pool = helpers > 0 ? g_once(&once, start_pool, NULL) : NULL;
    Call *call = g_atomic_rc_box_new(Call);
    *call = (Call){work, data, .database = database};
    g_mutex_init(&call->lock);
    g_cond_init(&call->is_idle);
    for (unsigned i = 0; pool && i < MIN(helpers, (unsigned)g_thread_pool_get_max_threads(pool)); i++)
        g_thread_pool_push(pool, g_atomic_rc_box_acquire(call), NULL);

    work(data, 0, database);

    g_mutex_lock(&call->lock);
    call->is_closed = true;
    while (call->busy > 0)
        g_cond_wait(&call->is_idle, &call->lock);
    g_mutex_unlock(&call->lock);
    g_atomic_rc_box_release_full(call, call_clear);
}

typedef struct {
    Task *task;
    void *data;
    size_t count, size;
    atomic_size_t next;
    _Atomic(GError *) error;
} Division;

static void take_tasks(void *data, unsigned seat G_GNUC_UNUSED, Database *database)
{
    Division *division = data;
    for (size_t first;
         !division->error && (first = atomic_fetch_add(&division->next, division->size)) < division->count;) {
        GError *error = NULL;
        if (!division->task(division->data, first, MIN(first + division->size, division->count), database, &error) &&
            !atomic_compare_exchange_strong(&division->error, &(GError *){NULL}, error))
            g_error_free(error);
    }
}

bool helpers_divide(Task *task, void *data, size_t count, size_t size, Database *database, GError **error)
{
    if (count <= size)
        return count == 0 || task(data, 0, count, database, error);
    Division division = {task, data, count, .size = size};
    helpers_share(take_tasks, &division, database, (count - 1) / size);
    if (division.error)
        g_propagate_error(error, division.error);
    return !division.error;
}
