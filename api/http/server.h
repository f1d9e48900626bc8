/* Serves the endpoints over FastCGI, with a database connection for each thread. */
#pragma once

#include <glib.h>

typedef struct {
    int listener; /* a listening socket */
    const char *database;
    int threads;
    size_t cache_bytes;
} ServerOptions;

/* Returns after SIGTERM or SIGINT, once the requests in progress have been answered or have had their time. */
void server_run(ServerOptions options);
