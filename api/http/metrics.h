/* Counts what this process has served. No count is kept by project or by caller. */
#pragma once

#include "api/resources/resources.h"

/* `route` must have static storage. Takes no lock. */
void metrics_count(const char *route, int status, int64_t microseconds, uint64_t bytes);

typedef enum {
    GAUGE_START_TIME,
    GAUGE_THREADS,
    GAUGE_BUSY_THREADS,
    GAUGE_LONG_REQUESTS,
    GAUGE_DROPPED_LOG_LINES,
    GAUGE_COUNT
} Gauge;

void metrics_set(Gauge gauge, int64_t value);

/* Prometheus text: those counts, and the size of each project that the caller may see. */
Resource serve_metrics;
