/* What a snapshot's latest commits say of its files: when each last changed, and what it was called before. */
#pragma once

#include "api/read/query.h"

typedef struct {
    int64_t *times;     /* by document, in nanoseconds since the epoch; 0 if none of those commits changed it */
    GHashTable *former; /* from a path that is not indexed to the document that it became */
} Recent;

/* Only a snapshot's first call asks git. A file that git does not have as it was indexed has the time of its own. */
const Recent *recent_of(const Query *query, const Snapshot *snapshot, GError **error);

/* Of things that start with a File: the latest change first. Ties keep their order. */
bool files_sort_by_time(const Query *query, GArray *files, GError **error);
