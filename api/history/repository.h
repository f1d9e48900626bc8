/* The git work trees that a snapshot was read from. */
#pragma once

#include "api/read/query.h"

typedef struct {
    const char *prefix; /* its path in the project and a slash; empty for the one that holds the root */
    const char *commit; /* that was checked out */
} Repository;

/* Inner ones first; the last has no prefix. Only a snapshot's first call asks the database. */
const Repository *repositories_of(const Query *query, const Snapshot *snapshot, GError **error);
/* NULL if there is none. A directory's path ends in a slash, or is empty. */
const Repository *repository_holding(const Repository *repositories, const char *path);
