/*
 * Finds the files that satisfy a plan, in order of path, until a limit stops it. What it covers is a stretch. Files are
 * numbered through all the query's snapshots, and `start` and `stop` hold later pages to a stretch.
 */
#pragma once

#include "api/search/scan.h"

/* Of one stretch: for an answer in pages, and for `limit=all` or one file. */
#define MAX_PAGED_MATCHES 250000
#define MAX_MATCHES 1000000

typedef struct {
    File file;
    uint32_t first_match, match_count; /* in the stretch */
    uint32_t lines, rank;
} Result;

typedef struct {
    GArray *results;
    GPtrArray *matches;
    uint32_t omitted;    /* lines that `precise` hides */
    const char *stopped; /* why it is not the whole answer, or NULL */
    uint32_t stop;       /* the number of the file after it if it was cut short, or else 0 */
    bool has_sequel;     /* there are files from there on */
} Stretch;

/* It lives in the query's arena. */
Stretch *stretch_find(const Plan *plan, Deadline *deadline, GError **error);
