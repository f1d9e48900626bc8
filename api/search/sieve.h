/* A field's regular expression, tried on many names or paths within the search's limits. */
#pragma once

#include "api/search/pattern.h"

typedef struct Sieve Sieve;

/* It lives in the arena. With `is_whole`, it must match all of a name. */
Sieve *sieve_new(Arena *arena, const Clause *clause, bool is_whole, Deadline *deadline, GError **error);
bool sieve_passes(Sieve *sieve, const char *name);
/* ERROR_INVALID if it gave up on any name. */
bool sieve_check(const Sieve *sieve, GError **error);
