/* Parses a project's units in worker processes. */
#pragma once

#include "common/scope.h"
#include "indexer/unit.h"

#include <gio/gio.h>

/* A worker that needs more is stopped, and its unit fails. */
typedef struct {
    unsigned seconds, megabytes;
} Limits;

static inline uint64_t limits_hash(Limits limits)
{
    return hash_number(limits.seconds, limits.megabytes) | 1;
}

typedef struct {
    const Scope *scope;
    const GPtrArray *files;    /* of TreeFile */
    const GPtrArray *commands; /* of Command: the built ones */
    bool only_built;           /* false: also parse the files that those do not reach */
    bool share_headers;
    unsigned shard, shard_count; /* from 0; a count of 0 for all of the project */
    Digest parser;               /* tools_parser() */
    unsigned jobs;
    Limits limits;
    const char *scratch; /* an empty directory that the caller removes */
    GCancellable *cancellable;

    /* Sets each of `found` to a unit that need not be parsed again, as `on_unit` would have left it, or to NULL. */
    bool (*recall)(const Digest *commands, size_t count, const Unit **found, void *context, GError **error);
    /* All are called on the calling thread. `on_unit` owns the unit, gets a base before any unit that stands on it, and
     * keeps it alive until parse_project returns; it may release the facts. `total` can grow. */
    bool (*on_unit)(Unit *unit, void *context, GError **error);
    void (*on_progress)(unsigned done, unsigned total, double share_of_work, void *context);
    void *context;
} ParseRequest;

/* A unit that fails is a result, not an error. No worker outlives the call. */
bool parse_project(const ParseRequest *request, GError **error);
