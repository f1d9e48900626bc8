/* Finds the names in a dictionary that are like what someone typed. */
#pragma once

#include "api/read/sketch.h"
#include "api/request.h"

/* Best first. */
typedef enum {
    LIKE_EXACT,
    LIKE_OTHER_CASE,
    LIKE_PREFIX,
    LIKE_PREFIX_IN_OTHER_CASE,
    LIKE_INITIALS,
    LIKE_FIRST_INITIALS,
    LIKE_SUBSTRING,
    LIKE_ONE_TYPO,
    LIKE_TWO_TYPOS,
    LIKE_NOTHING,
} Likeness;

/* Those before LIKE_SUBSTRING, and those after it; else LIKE_NOTHING. */
Likeness likeness_of_start(Span sought, Span name);
Likeness likeness_by_typos(Span sought, Span name);
/* The best of all. */
Likeness likeness_of(Span sought, Span name);

typedef struct Seeker Seeker;

/* ERROR_INVALID for a malformed pattern. It lives in the arena. */
Seeker *seeker_new(Arena *arena, const char *text, MatchMode mode, GError **error);

typedef void NameVisitor(uint32_t name, Likeness likeness, void *data);
/* ERROR_INVALID if a pattern takes too long. */
bool seeker_scan(Seeker *seeker, const Dictionary *dictionary, const Sketch *sketch, NameVisitor *visit, void *data,
                 GError **error);
