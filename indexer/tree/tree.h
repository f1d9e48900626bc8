/* The files of a project. */
#pragma once

#include "indexer/tree/scope.h"

#include <stdint.h>

typedef struct {
    char *path; /* in the project */
    SourceType type;
    uint64_t size;
    int64_t modified; /* in nanoseconds since the epoch */
} TreeFile;

/* Every regular file in scope, once, under its real path, sorted by path: a GPtrArray that owns its TreeFiles. Files
 * that git ignores, and the build directory's, are not listed; they join the index when a unit contributes to them. */
GPtrArray *tree_scan(const Scope *scope, GError **error);
