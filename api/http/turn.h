/*
 * How long a request may keep its thread. Only so many may run long at once, and one client has only a share of those,
 * so that threads are left for the rest.
 */
#pragma once

#include <glib.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#define MAX_LONG_REQUESTS 32
#define LONG_REQUEST_MILLISECONDS 2000
/* While every place for a long request is taken, a queue of more like them must move on sooner. */
#define CROWDED_REQUEST_MILLISECONDS 250
/* Of long requests, and of slow ones. A search stops short of being long, so a queue of them only shows as slow. */
#define CLIENT_SHARE 16
#define SLOW_REQUEST_MILLISECONDS 1000
#define MAX_REQUEST_SECONDS 60
/* For an answer that is being sent. Its snapshot is kept no longer. */
#define MAX_STREAM_SECONDS 600

typedef struct {
    _Atomic int64_t start; /* by g_get_monotonic_time; 0 between requests. Any thread may read it */
    uint64_t client;
    const bool *is_streaming;
    bool is_long;
    GList link; /* among those that run */
} Turn;

/* `client` is 0 for one that is not held to a share. ERROR_BUSY if it has its share of slow requests; the turn must be
 * ended all the same. */
bool turn_begin(Turn *turn, uint64_t client, const bool *is_streaming, GError **error);
/* A Gate: ERROR_BUSY if it is long and has no place, ERROR_INVALID once its time is up. */
bool turn_may_go_on(void *turn, GError **error);
/* Returns the microseconds that it took. */
int64_t turn_end(Turn *turn);

int turns_long(void);
