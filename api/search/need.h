/* What a line must hold for a regular expression to match in it. It errs only toward asking too little. */
#pragma once

#include "api/support/arena.h"

typedef enum {
    NEED_STRING,    /* these bytes, though perhaps with ASCII letters in another case */
    NEED_NON_ASCII, /* some byte above 127 */
    NEED_ALL,
    NEED_ANY,
} TextNeedType;

/* NULL is the need that every line meets. */
typedef struct {
    TextNeedType type;
    const char *string;
    GPtrArray *parts; /* two or more */
} TextNeed;

/* The pattern must compile. `is_utf` is false if it matches bytes. Sets *ignores_case if any part of the pattern does;
 * then the need does not hold for a line with the Kelvin sign or the long s. */
const TextNeed *need_of_pattern(Arena *arena, const char *pattern, bool is_utf, bool *ignores_case);

/* Strings of which a line needs one, chosen to be rare; NULL if there are none. */
GPtrArray *need_clues(Arena *arena, const TextNeed *need);
/* Whether it always asks for three bytes in a row. */
bool need_is_narrow(const TextNeed *need);
