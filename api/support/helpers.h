/* Lends a request the other processors. The helpers are shared by all requests, and none waits for them. */
#pragma once

#include "common/database.h"

#define MAX_HELPERS 7

/* `seat` is 0 for the caller, and no two threads have the same one. It must return once no work is left. */
typedef void Work(void *data, unsigned seat, Database *database);

/* Runs the work here, and on as many as `helpers` threads that become free before it ends. */
void helpers_share(Work *work, void *data, Database *database, unsigned helpers);

typedef bool Task(void *data, size_t first, size_t end, Database *database, GError **error);

/* Shares out `count` things, `size` to a task. No task starts after one has failed. */
bool helpers_divide(Task *task, void *data, size_t count, size_t size, Database *database, GError **error);
