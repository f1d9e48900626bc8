/*
 * Macros that are named where clang keeps no record: in other macros' bodies, in #undef, and in a test before their
 * definition.
 *
 * Such a word refers to the macro of that name in its own file, or else to each one in the unit's headers. It refers to
 * a source file's macro only if the unit expands something that leads to the word. The rule does not depend on order,
 * so shared headers and the unit on top can each apply their part of it.
 */
#pragma once

#include "indexer/clang/translation.h"

/* Adds the mentions and the #undefs to the trace. `for_sharing` adds those outside the project; without it, the uses in
 * the project's conditions are added, which is all of a unit's own uses that its check needs. */
void collect_mentions(Translation *translation, bool for_sharing);

/* A reference to the macro that `home` defines. */
void record_mention(Translation *translation, File *file, Span span, const Trace *home, const Definition *definition);

/* Records the references. Needs a sorted trace, and comes after the syntax tree's facts. */
void record_mentions(Translation *translation);
