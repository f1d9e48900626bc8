#include "api/http/metrics.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <unistd.h>

enum { MOST_ROUTES = 128, FIRST_STATUS = 200, STATUSES = 400 };

/* In microseconds. */
static const int64_t bounds[] = {500, 1000, 2500, 10000, 25000, 100000, 250000, 1000000, 2500000, 10000000};
#define BUCKETS (G_N_ELEMENTS(bounds) + 1)

typedef struct {
    _Atomic(const char *) name;
    atomic_uint_least64_t microseconds, bytes, by_time[BUCKETS], by_status[STATUSES];
} Counts;

static Counts routes[MOST_ROUTES];
static atomic_int_least64_t gauges[GAUGE_COUNT];

static const struct {
    const char *name, *type, *help;
} gauge_texts[GAUGE_COUNT] = {
    [GAUGE_START_TIME] = {"process_start_time_seconds", "gauge", "When this process started."},
    [GAUGE_THREADS] = {"refdex_threads", "gauge", "Threads that take requests."},
    [GAUGE_BUSY_THREADS] = {"refdex_busy_threads", "gauge", "Threads at work on a request."},
    [GAUGE_LONG_REQUESTS] = {"refdex_long_requests", "gauge", "Requests that hold a place for long work."},
    [GAUGE_DROPPED_LOG_LINES] = {"refdex_dropped_log_lines_total", "counter", "Lines that the log's reader missed."},
};

void metrics_count(const char *route, int status, int64_t microseconds, uint64_t bytes)
{
    for (Counts *counts = routes; counts < routes + MOST_ROUTES; counts++) {
        const char *name = counts->name;
        if (name != route && (name || (!atomic_compare_exchange_strong(&counts->name, &name, route) && name != route)))
            continue;
        size_t bucket = 0;
        while (bucket < G_N_ELEMENTS(bounds) && microseconds > bounds[bucket])
            bucket++;
        counts->by_time[bucket]++;
        counts->by_status[CLAMP(status - FIRST_STATUS, 0, STATUSES - 1)]++;
        counts->microseconds += (uint64_t)microseconds;
        counts->bytes += bytes;
        return;
    }
}

void metrics_set(Gauge gauge, int64_t value)
{
    gauges[gauge] = value;
}

static void describe(GString *out, const char *name, const char *type, const char *help)
{
    g_string_append_printf(out, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, type);
}

static size_t route_count(void)
{
    size_t count = 0;
    while (count < MOST_ROUTES && routes[count].name)
        count++;
    return count;
}

static void write_requests(GString *out, const Counts *end)
{
    describe(out, "refdex_requests_total", "counter", "Requests answered.");
    for (const Counts *counts = routes; counts < end; counts++)
        for (int i = 0; i < STATUSES; i++)
            if (counts->by_status[i])
                g_string_append_printf(out, "refdex_requests_total{endpoint=\"%s\",status=\"%d\"} %" PRIu64 "\n",
                                       counts->name, FIRST_STATUS + i, counts->by_status[i]);
    describe(out, "refdex_response_bytes_total", "counter", "Bytes of answers, before compression.");
    for (const Counts *counts = routes; counts < end; counts++)
        g_string_append_printf(out, "refdex_response_bytes_total{endpoint=\"%s\"} %" PRIu64 "\n", counts->name,
                               counts->bytes);
}

static void write_durations(GString *out, const Counts *end)
{
    static const char name[] = "refdex_request_duration_seconds";
    describe(out, name, "histogram", "Time to answer.");
    for (const Counts *counts = routes; counts < end; counts++) {
        uint64_t total = 0;
        for (size_t i = 0; i < BUCKETS; i++) {
            char bound[G_ASCII_DTOSTR_BUF_SIZE] = "+Inf";
            if (i < G_N_ELEMENTS(bounds))
                g_ascii_formatd(bound, sizeof bound, "%g", (double)bounds[i] / G_USEC_PER_SEC);
            total += counts->by_time[i];
            g_string_append_printf(out, "%s_bucket{endpoint=\"%s\",le=\"%s\"} %" PRIu64 "\n", name, counts->name, bound,
                                   total);
        }
        g_string_append_printf(out, "%s_sum{endpoint=\"%s\"} %.6f\n", name, counts->name,
                               (double)counts->microseconds / G_USEC_PER_SEC);
        g_string_append_printf(out, "%s_count{endpoint=\"%s\"} %" PRIu64 "\n", name, counts->name, total);
    }
}

static void write_process(GString *out)
{
    for (Gauge gauge = 0; gauge < GAUGE_COUNT; gauge++) {
        describe(out, gauge_texts[gauge].name, gauge_texts[gauge].type, gauge_texts[gauge].help);
        g_string_append_printf(out, "%s %" PRId64 "\n", gauge_texts[gauge].name, gauges[gauge]);
    }
    describe(out, "process_cpu_seconds_total", "counter", "Processor time used.");
    g_string_append_printf(out, "process_cpu_seconds_total %.3f\n", (double)clock() / CLOCKS_PER_SEC);
    g_autofree char *pages = NULL;
    if (g_file_get_contents("/proc/self/statm", &pages, NULL, NULL)) {
        describe(out, "process_resident_memory_bytes", "gauge", "Memory in use.");
        g_string_append_printf(out, "process_resident_memory_bytes %" PRIu64 "\n",
                               g_ascii_strtoull(strchrnul(pages, ' '), NULL, 10) * (uint64_t)getpagesize());
    }
}

static const char *label_of(Arena *arena, const char *text)
{
    GString *label = g_string_append(arena_new_string(arena, 63), text);
    g_string_replace(label, "\\", "\\\\", 0);
    g_string_replace(label, "\"", "\\\"", 0);
    g_string_replace(label, "\n", "\\n", 0);
    return label->str;
}

static void write_projects(GString *out, const Query *query)
{
    describe(out, "refdex_project_files", "gauge", "Files in the default version of a project.");
    for (const Snapshot *snapshot = query->snapshots; snapshot < query->snapshots + query->snapshot_count; snapshot++)
        g_string_append_printf(out, "refdex_project_files{project=\"%s\"} %u\n", label_of(query->arena, snapshot->name),
                               snapshot->manifest->document_count);
}

bool serve_metrics(const Query *query, Reply *reply, GError **error G_GNUC_UNUSED)
{
    const Counts *end = routes + route_count();
    reply->content_type = "text/plain; version=0.0.4; charset=utf-8";
    write_requests(reply->body, end);
    write_durations(reply->body, end);
    write_process(reply->body);
    write_projects(reply->body, query);
    return true;
}
