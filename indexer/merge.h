/* Turns the contributions to one file into its document's facts. */
#pragma once

#include "common/facts.h"

typedef struct {
    Facts facts;
    Parsed parsed; /* the best of the units that contributed it */
} MergeInput;

/* The union, whatever the order of the inputs. A line is inactive only if every parse skipped it. Where a real command
 * resolved a position, guesses from inferred commands are dropped. Safe to call from several threads. */
GBytes *merge_contributions(const MergeInput *inputs, size_t count);
