#include "api/search/sieve.h"

struct Sieve {
    const Clause *clause;
    Pattern *pattern;
    Finder *finder;
    bool has_given_up;
};

Sieve *sieve_new(Arena *arena, const Clause *clause, bool is_whole, Deadline *deadline, GError **error)
{
    Clause regex = *clause;
    regex.type = CLAUSE_REGEX;
    /* Alone first, so that a mistake is reported at its own place. */
    Pattern *pattern = pattern_new(arena, &regex, error);
    regex.text = arena_printf(arena, "^(?:%s)$", clause->text);
    if (!pattern || (is_whole && !(pattern = pattern_new(arena, &regex, error))))
        return NULL;
    Sieve *sieve = arena_allocate(arena, sizeof *sieve);
    *sieve = (Sieve){clause, pattern, arena_own(arena, finder_new(deadline), (GDestroyNotify)finder_free), false};
    return sieve;
}

static Seek note_sighting(const Sighting *sighting G_GNUC_UNUSED, void *is_seen)
{
    *(bool *)is_seen = true;
    return SEEK_NO_MORE;
}

bool sieve_passes(Sieve *sieve, const char *name)
{
    bool is_seen = false;
    sieve->has_given_up = sieve->has_given_up || !finder_run(sieve->finder, sieve->pattern, span_of(name), '\n',
                                                             note_sighting, &is_seen, &(uint32_t){0});
    return is_seen;
}

bool sieve_check(const Sieve *sieve, GError **error)
{
    return !sieve->has_given_up || clause_refuse(sieve->clause, 0, error, "this pattern backtracks too much");
}
