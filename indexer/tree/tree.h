/* The files of a project. */
#pragma once

#include "common/scope.h"
#include "indexer/tree/stamp.h"

typedef struct {
    char *path; /* in the project */
    SourceType type;
    uint64_t size;
    int64_t modified; /* in nanoseconds since the epoch */
    Stamp stamp;
    char *hints; /* NULL until hints_of_file() has needed them */
} TreeFile;

typedef struct {
    /* Of TreeFile: every regular file in scope, once, under its real path, sorted by path. Files that git ignores, and
     * the build directory's, are not listed; they join the index when a unit contributes to them. */
    GPtrArray *files;
    GPtrArray *directories; /* each empty or ending in a slash */
    GPtrArray *unreadable;  /* what could not be listed */
    /* In step: the directories at which a git work tree starts, and the commit of each. */
    GPtrArray *repositories, *commits;
    uint64_t links; /* sums up the symbolic links, since one may come to name another hard link of the same file */
} Tree;

bool tree_scan(Tree *tree, const Scope *scope, GError **error);
void tree_release(Tree *tree);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Tree, tree_release)

/* That of the root, or NULL. */
const char *tree_commit(const Tree *tree);
