/*
 * Tells whether parsing on shared headers gave what a plain parse would have given.
 *
 * A unit on a precompiled header sees all of it first, in the order of whichever unit it was modelled on. That is
 * harmless if the unit includes each of those files anyway, and if every name means the same at each place in both
 * orders: the same macro or none, and the same set of overloads.
 */
#pragma once

#include "indexer/sharing/trace.h"

/* A macro or function that the parse really used, and where it came from. */
typedef struct {
    Spot user, provider;
} Reliance;

/* A word in a shared header that meant nothing there, and that names a macro in the unit's own order. */
typedef struct {
    Spot at;
    const Trace *trace;
    const Definition *definition;
} Amendment;

/* Finds the crossings of a sorted trace that is about to be saved. */
void check_prepare(Trace *trace);

/* How many links of the unit's base, from the root, show no conflict: unit->depth if all is well. The unit's uses need
 * only be its conditions. `reason` gets a line about the conflict. */
uint32_t check_unit(const Trace *unit, const GArray *reliances, GArray *amendments, char **reason);

/* Whether a header that was parsed in a batch relied on a file that it does not include: for each file. */
bool *check_batch(const Trace *batch, const GArray *reliances);
