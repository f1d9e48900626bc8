/* Runs numbered tasks on several threads. */
#pragma once

#include <gio/gio.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    unsigned jobs;
    GCancellable *cancellable;
} Crew;

/* The size of a task, within bounds, that leaves each job several of `total`. */
uint64_t task_size(const Crew *crew, uint64_t total, uint64_t least, uint64_t most);

typedef bool (*Task)(size_t number, void *context, GError **error);

/* Starts the tasks in order and waits for them, showing progress under `label`. After an error or a cancellation no
 * further task starts. */
bool parallel_for(const Crew *crew, const char *label, size_t count, Task task, void *context, GError **error);
