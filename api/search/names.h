/* The hits of `defs:` and `refs:`. */
#pragma once

#include "api/query/selection.h"
#include "api/search/clause.h"
#include "api/search/deadline.h"

/* That one pattern may stand for. */
#define MAX_SEARCH_NAMES 100000

/* Finished, and not narrowed by the request. */
const Selection *names_select(const Query *query, const Clause *clause, Deadline *deadline, GError **error);
