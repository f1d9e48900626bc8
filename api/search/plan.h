/* A clause made ready to run: its terms, the files that may satisfy it, and the test of each. */
#pragma once

#include "api/query/selection.h"
#include "api/search/candidates.h"

/* A bit for each term. */
typedef uint32_t TermSet;

typedef struct {
    const Clause *clause;
    const GSList *filters; /* of Filter; a hit must pass them all */
    bool is_shown;         /* false under a CLAUSE_NOT */

    /* One of these. */
    Pattern *pattern;
    const Selection *hits; /* of names, finished */

    Candidates *candidates; /* for each snapshot; those of names have no chunks */
} SearchTerm;

typedef struct {
    const Query *query;
    const Clause *root;
    SearchTerm terms[MAX_SEARCH_TERMS];
    uint32_t term_count, trait_count;
    /* By Clause: the Name of an `in:`, the FileType of a `type:`, or each snapshot's bits of a `file:` or `hist:`. */
    GHashTable *compiled;
    const char *gap; /* why a `hist:` could not see everything, or NULL */

    /* What the filters must know of a hit. */
    bool needs_regions, needs_symbols, needs_functions;
} Plan;

/* It lives in the query's arena. */
Plan *plan_new(const Query *query, Clause *root, Deadline *deadline, GError **error);

/* A bit for each document of the snapshot that may satisfy it. */
uint64_t *plan_documents(const Plan *plan, uint32_t snapshot);

/* `functions` may be NULL unless the plan needs them. */
bool plan_admits_hit(const Plan *plan, uint32_t term, const Mark *mark, const Facts *functions);
/* Given the terms that have a hit in the file. Adds to *shown those whose hits are the reason. */
bool plan_admits_file(const Plan *plan, File file, TermSet present, TermSet *shown);
