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
} Contribution;

typedef struct {
    char *path; /* in the project; NULL if it has no place there */
    Position at;
    char *message; /* valid UTF-8 that quotes nothing from outside the project */
} Diagnostic;

typedef struct Unit Unit;
struct Unit {
    char *path; /* the main file in the project; NULL for shared headers or a batch of headers */
    Digest key; /* of the command, relative to the root; unique within a run */
    Parsed parsed;
    /* The shared headers that it was parsed on. Their contributions and errors count as its own, and count for nothing
     * unless some unit that is not `is_shared` stands on them. */
    const Unit *base;
    bool is_shared;
    GArray *contributions; /* of Contribution: each project file that it read or learned something about */
    GArray *diagnostics;   /* of Diagnostic: the first errors, without the base's */
    uint32_t errors;       /* all of them, with the base's */
    char *failure;         /* why there is no result: a crash, a limit, a command that clang refused */
};

Unit *unit_new(void);
void unit_free(Unit *unit);
