/* The one traversal behind all relations between symbols: breadth first, and each symbol once, so that cycles end. */
#pragma once

#include "api/query/choice.h"
#include "api/query/selection.h"
#include "api/read/ties.h"

/* What a walk may reach before it is refused. */
#define MAX_WALK_SYMBOLS 100000
#define MAX_WALK_LINKS 2000000

typedef struct {
    const Symbol *near; /* in the frontier */
    const Symbol *far;  /* NULL for a call by spelling */
    File file;          /* these two only for a call */
    Mark mark;
} Link;

typedef struct Walk Walk;

/* Adds the links that lead on from the frontier. */
typedef bool Step(Walk *walk, GError **error);

struct Walk {
    const Query *query;
    Step *step;
    Bond bond;       /* for step_along_bond() */
    bool is_precise; /* for the steps of calls, like the next */
    bool finds_spellings;

    const Choice *start;
    Terms *terms;
    SymbolSet *known; /* holds what steps find in facts */
    SymbolSet *reached, *frontier;
    GArray *links;
    uint32_t depth; /* how many steps it has taken */
};

Walk *walk_new(const Query *query, const Choice *start, Step *step);
/* Steps until it is that deep or nothing is left. */
bool walk_to(Walk *walk, uint32_t depth, GError **error);

/* The files where the frontier stands with one of the roles. */
Selection *walk_find_frontier(Walk *walk, uint32_t roles, GError **error);

Step step_along_bond, step_to_members, step_to_callers, step_to_callees;
