/* Runs the patterns of a plan over chunks of text, on several threads. */
#pragma once

#include "api/search/match.h"
#include "api/search/plan.h"
#include "api/support/helpers.h"

/* Past this, a line's further matches are not listed, unless a filter may need them. */
#define MAX_MATCHES_A_LINE 1000
/* How many chunks a search gives up on before it stops. */
#define MAX_CHUNKS_GIVEN_UP 4

typedef struct {
    File file;
    uint32_t chunk; /* within the file */
    TermSet terms;

    /* The outcome. */
    bool is_done;           /* false if time ran out, or the chunks before it cost too much */
    uint32_t given_up_line; /* where a pattern ran out of steps, or 0 */
    uint32_t cost;          /* its matches, and a large share of the limit if it was given up */
    uint32_t count;
    Match *matches; /* a term at a time */
} Job;

typedef struct {
    const Plan *plan;
    Deadline *deadline;
    uint32_t most_cost;             /* of the whole search */
    bool marks_regions;             /* else every match is code */
    Arena *arenas[MAX_HELPERS + 1]; /* that hold the matches; made on demand */
} Scan;

void scan_release(Scan *scan);

/* Does the jobs in order, at least until they cost more than the search may. */
bool scan_run(Scan *scan, Job *jobs, size_t count, GError **error);
