/* Worker processes, started when there is work and watched for time and memory. */
#pragma once

#include "indexer/parse.h"
#include "indexer/workers/protocol.h"

/* The path of refdex-parse. */
char *worker_program(void);
/* The version of the libclang that it loads, and that library's path. */
GStrv worker_library(GError **error);

typedef struct Pool Pool;

Pool *pool_new(const ParseRequest *request);
/* Kills the workers and waits for them. */
void pool_free(Pool *pool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pool, pool_free)

bool pool_has_room(const Pool *pool);
bool pool_is_idle(const Pool *pool);

/* `tag` comes back with the outcome. Needs room. */
bool pool_start(Pool *pool, const Job *job, void *tag, GError **error);

/* Waits for a job to end and returns its tag; NULL only for an error. A worker that dies or passes a limit gives a
 * unit with a failure. */
void *pool_wait(Pool *pool, Outcome *outcome, GError **error);
