/* The files of a project. */
#pragma once

#include "indexer/tree/scope.h"

#include <stdint.h>
#include <sys/stat.h>

typedef struct {
    char *path; /* in the project */
    SourceType type;
    uint64_t size;
    int64_t modified; /* in nanoseconds since the epoch */
} TreeFile;

static inline int64_t modified_time(const struct stat *status)
{
    return (int64_t)((uint64_t)status->st_mtim.tv_sec * 1000000000 + status->st_mtim.tv_nsec);
}

/* Every regular file in scope, once, under its real path, sorted by path: a GPtrArray that owns its TreeFiles. Files
 * that git ignores, and the build directory's, are not listed; they join the index when a unit contributes to them.
 * `unreadable` gets the paths of the directories that could not be listed. */
GPtrArray *tree_scan(const Scope *scope, GPtrArray *unreadable, GError **error);
