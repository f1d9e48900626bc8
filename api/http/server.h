/* Serves over FastCGI, with a database connection for each thread. */
#pragma once

#include "api/http/exchange.h"

typedef struct {
    int listener;           /* a listening socket, which other processes may share */
    const GPtrArray *peers; /* GInetAddressMasks that may connect besides loopback */
    const char *database;
    int threads; /* for quick requests; each slow one adds a thread, up to MAX_LONG_REQUESTS */
    size_t cache_bytes;
    bool logs_all;
    Deployment deployment;
} ServerOptions;

/* Returns after SIGTERM or SIGINT, once the requests in progress have been answered or have had their time. */
void server_run(ServerOptions options);
