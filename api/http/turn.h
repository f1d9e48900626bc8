/* How long a request may keep its thread. Only so many may run long at once, so that threads are left for the rest. */
#pragma once

#include <glib.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#define MAX_LONG_REQUESTS 32
#define LONG_REQUEST_MILLISECONDS 2000
/* While every place for a long request is taken, a queue of more like them must move on sooner. */
#define CROWDED_REQUEST_MILLISECONDS 250
#define MAX_REQUEST_SECONDS 60
/* For an answer that is being sent. Its snapshot is kept no longer. */
#define MAX_STREAM_SECONDS 600

typedef struct {
    _Atomic int64_t start; /* by g_get_monotonic_time; 0 between requests. Any thread may read it */
    const bool *is_streaming;
    bool is_long;
} Turn;

void turn_begin(Turn *turn, const bool *is_streaming);
/* A Gate: ERROR_BUSY if it is long and has no place, ERROR_INVALID once its time is up. */
bool turn_may_go_on(void *turn, GError **error);
/* Returns the microseconds that it took. */
int64_t turn_end(Turn *turn);

int turns_long(void);
