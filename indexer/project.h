/* Settles what a run indexes, and under what names, from its options and from what the project remembers. */
#pragma once

#include "common/database.h"
#include "common/scope.h"
#include "indexer/index.h"

typedef struct {
    char *name, *version;
    Scope scope;
    char *compdb; /* the real path of the compile database, or NULL */
    /* To be remembered. */
    char *named_compdb; /* relative to the root if it lies there; NULL if it was found or there is none */
    GStrv excludes;
} Project;

/* Sets the names and the root. */
bool project_init(Project *project, const IndexOptions *options, GError **error);
/* Sets the rest. The caller holds the project's lock. */
bool project_settle(Project *project, const IndexOptions *options, Database *database, GError **error);
/* Whether an exclusion surely names nothing in the tree, and so may not be what the user meant. */
bool project_lacks(const Project *project, const char *pattern);
void project_release(Project *project);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Project, project_release)
