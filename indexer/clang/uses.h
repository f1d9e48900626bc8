/* Lists the identifiers that shared headers read, against which the units on them are checked. */
#pragma once

#include "indexer/clang/translation.h"

/* Adds to the trace every active identifier but those in macro bodies, which count where the macro is used. Comes after
 * the syntax tree's facts. */
void collect_uses(Translation *translation);
