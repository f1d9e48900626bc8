/* A literal, a whole word or a regular expression, and the finding of it in the lines of a chunk. */
#pragma once

#include "api/search/clause.h"
#include "api/search/deadline.h"
#include "api/search/need.h"

/* What a pattern may spend on the lines of one chunk where it backtracks: so many steps, and more for each byte. */
#define PATTERN_STEPS 2000000
#define PATTERN_STEPS_A_BYTE 32

/* Threads may share one. */
typedef struct Pattern Pattern;

/* It lives in the arena. ERROR_INVALID says where a regular expression is wrong. */
Pattern *pattern_new(Arena *arena, const Clause *clause, GError **error);
const TextNeed *pattern_need(const Pattern *pattern);
bool pattern_ignores_case(const Pattern *pattern);

/* One thread's means to run patterns. */
typedef struct Finder Finder;

Finder *finder_new(Deadline *deadline);
void finder_free(Finder *finder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Finder, finder_free)

typedef struct {
    uint32_t lines_before; /* in the text that was given */
    Span line;             /* without its line end */
    Span match;            /* empty only if the line has no other */
} Sighting;

typedef enum { SEEK_MORE, SEEK_NEXT_LINE, SEEK_NO_MORE } Seek;
typedef Seek SightingVisitor(const Sighting *sighting, void *data);

/* Visits the matches in some whole lines, in order. False if it ran out of steps or time; *lines_before then says
 * where. */
bool finder_run(Finder *finder, Pattern *pattern, Span text, char line_end, SightingVisitor *visit, void *data,
                uint32_t *lines_before);
