/* Parses a project's units in worker processes. */
#pragma once

#include "common/scope.h"
#include "indexer/unit.h"

#include <gio/gio.h>

typedef struct {
    const Scope *scope;
    const GPtrArray *files;    /* of TreeFile */
    const GPtrArray *commands; /* of Command: the built ones */
    bool only_built;           /* false: also parse the files that those do not reach */
    bool share_headers;
    unsigned jobs;
    unsigned unit_seconds, unit_megabytes; /* a worker that needs more is stopped, and its unit fails */
    const char *scratch;                   /* an empty directory that the caller removes */
    GCancellable *cancellable;

    /* Called on the calling thread. `on_unit` owns the unit, gets a base before any unit that stands on it, and keeps
     * it alive until parse_project returns; it may release the facts. `total` can grow. */
    bool (*on_unit)(Unit *unit, void *context, GError **error);
    void (*on_progress)(unsigned done, unsigned total, double share_of_work, void *context);
    void *context;
} ParseRequest;

/* A unit that fails is a result, not an error. No worker outlives the call. */
bool parse_project(const ParseRequest *request, GError **error);
