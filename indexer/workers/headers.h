/* Parses the headers that no unit includes, many to a parse where they are guarded and alike. */
#pragma once

#include "indexer/workers/schedule.h"

/* `commands` has an inferred one for each header, in path order. Returns when all have been delivered. */
bool parse_headers(Schedule *schedule, const GPtrArray *commands, GError **error);
