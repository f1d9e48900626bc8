/* A function-like macro that is passed by name, as in `LIST(DECLARE)`. Clang keeps no record of its expansion. */
#pragma once

#include "indexer/clang/translation.h"

/* Records those that the receiving macro calls. Needs a sorted trace, and comes after the syntax tree's facts. */
void record_passed_macros(Translation *translation);
