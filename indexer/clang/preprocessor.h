/* What the preprocessor did: the files that it entered, what it skipped and included, and the macros that it defined
 * and expanded. */
#pragma once

#include "indexer/clang/translation.h"

/* Fills the trace and, with `has_facts`, records the facts. Comes before any other recording. */
void read_preprocessor(Translation *translation, bool has_facts);
