/* Decides whether anything uses a symbol, and errs toward yes. */
#pragma once

#include "api/read/term.h"

/* An answer for each symbol, in the arena, which must be that of the terms and not the query's scratch. */
bool *usage_check(const Query *query, Terms *terms, Arena *arena, const GPtrArray *symbols, GError **error);
