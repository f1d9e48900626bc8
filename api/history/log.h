/* A page of the history of a file or a directory. */
#pragma once

#include "api/history/commit.h"

typedef struct {
    const Snapshot *snapshot;
    const char *path;  /* with no final slash; empty for the root */
    uint32_t document; /* NO_DOCUMENT for a directory */
} Subject;

/* In whichever project has it. */
bool subject_find(const Query *query, const char *path, Subject *subject, GError **error);

/* Commits are counted this far past the page, or for this long. */
#define LOG_COUNTED_COMMITS 10000
#define LOG_COUNTING_SECONDS 1

typedef struct {
    GPtrArray *commits; /* of Commit, newest first */
    uint32_t total;     /* the least that there are, unless it is exact */
    bool is_exact;
    bool is_shallow; /* the clone's history is cut short */
} Log;

/* It lives in the query's arena. */
const Log *log_read(const Query *query, Subject subject, uint32_t offset, uint32_t limit, GError **error);
