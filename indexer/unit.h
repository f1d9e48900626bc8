/* What parsing one translation unit, or one set of shared headers, leaves to be stored. */
#pragma once

#include "common/hash.h"
#include "common/kinds.h"
#include "common/lines.h"

typedef struct {
    char *path;    /* in the project */
    Digest text;   /* of the bytes that were parsed */
    Digest digest; /* of the facts */
    GBytes *facts;
    bool is_whole; /* as FACTS_WHOLE */
} Contribution;

typedef struct {
    char *path; /* in the project; NULL if it has no place there */
    Position at;
    char *message; /* valid UTF-8 that quotes nothing from outside the project */
} Diagnostic;

typedef struct Unit Unit;
struct Unit {
    char *path;     /* the main file in the project; NULL for shared headers or a batch of headers */
    Digest command; /* of the parser and the command, relative to the root; unique within a run */
    Parsed parsed;
    /* The shared headers that it was parsed on. Their contributions and errors count as its own, and count for nothing
     * unless some unit that is not `is_shared` stands on them. */
    const Unit *base;
    bool is_shared;
    GArray *contributions; /* of Contribution: each project file that it read or learned something about */
    GArray *diagnostics;   /* of Diagnostic: the first errors, without the base's */
    uint32_t errors;       /* all of them, with the base's */
    char *failure;         /* why there is no result: a crash, a limit, a command that clang refused */
    uint64_t limits;       /* if it passed one, limits_hash() */
    /* The headers of a batch that must be parsed alone. A batch that leaves only such is `is_shared`. */
    GStrv loners;

    GBytes *log; /* of what the worker looked at, until inputs_record(); NULL if it cannot be relied on */
    GBytes *inputs;
    Digest state; /* of the inputs; zero if it is not known */

    Digest key, base_key; /* of the stored rows */
    bool is_new;          /* this run parsed it */
};

Unit *unit_new(void);
void unit_free(Unit *unit);
