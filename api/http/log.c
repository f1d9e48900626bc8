#include "api/http/log.h"

#include "api/http/metrics.h"
#include "api/render/values.h"

#include <stdatomic.h>

enum { MOST_PENDING_BYTES = 4 << 20, WRITE_INTERVAL = 20 * G_TIME_SPAN_MILLISECOND, SLOW = 5 * G_TIME_SPAN_SECOND };

static struct {
    bool logs_all;
    GThread *writer;

    GMutex lock; /* over the rest */
    GCond has_news;
    GString *pending;
    int64_t dropped;
    bool is_stopping;
} state;

static void *write_lines(void *unused G_GNUC_UNUSED)
{
    for (bool is_last = false; !is_last;) {
        g_mutex_lock(&state.lock);
        while (!state.pending && !state.is_stopping)
            g_cond_wait(&state.has_news, &state.lock);
        g_autoptr(GString) lines = g_steal_pointer(&state.pending);
        is_last = state.is_stopping;
        g_mutex_unlock(&state.lock);
        if (lines)
            fwrite(lines->str, 1, lines->len, stderr);
        if (!is_last)
            g_usleep(WRITE_INTERVAL);
    }
    return NULL;
}

void log_start(bool logs_all)
{
    state.logs_all = logs_all;
    state.writer = g_thread_new("log", write_lines, NULL);
}

void log_stop(void)
{
    g_mutex_lock(&state.lock);
    state.is_stopping = true;
    g_cond_signal(&state.has_news);
    g_mutex_unlock(&state.lock);
    g_thread_join(state.writer);
}

static void add_line(const char *line)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&state.lock);
    if (!state.pending) {
        state.pending = g_string_new(NULL);
        g_cond_signal(&state.has_news);
    }
    if (state.pending->len < MOST_PENDING_BYTES)
        g_string_append_c(g_string_append(state.pending, line), '\n');
    else
        metrics_set(GAUGE_DROPPED_LOG_LINES, ++state.dropped);
}

/* An outage or a flood fails every request alike. */
static bool is_repetition(const Exchange *exchange)
{
    static _Atomic int64_t last_second;
    int64_t second = g_get_monotonic_time() / G_USEC_PER_SEC;
    return (exchange->status == 503 || exchange->status == 429) && atomic_exchange(&last_second, second) == second;
}

void log_exchange(const Exchange *exchange, int64_t microseconds)
{
    if (!state.logs_all && ((!exchange->cause && microseconds < SLOW) || is_repetition(exchange)))
        return;
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *time = g_date_time_format_iso8601(now);
    json_t *line = json_object();
    put(line, "time", json_string(time));
    put(line, "level", json_string(exchange->status >= 500 ? "error" : exchange->cause ? "warning" : "info"));
    put(line, "request_id", value_of_string(exchange->id));
    put(line, "address", value_of_string(exchange_variable(exchange, "REMOTE_ADDR")));
    put(line, "caller", value_of_string(exchange->caller.name ? exchange->caller.name : exchange->worker->grant));
    put(line, "method", value_of_string(exchange->method));
    put(line, "path", value_of_string(exchange->path));
    put(line, "status", json_integer(exchange->status));
    put(line, "bytes", json_integer((json_int_t)exchange->sent_bytes));
    put(line, "microseconds", json_integer(microseconds));
    if (exchange->cause)
        put(line, "error", value_of_string(exchange->cause));
    add_line(json_dumps(line, JSON_COMPACT | JSON_ENSURE_ASCII));
}
