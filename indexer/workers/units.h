/* Parses translation units, on shared headers where that pays and changes nothing. */
#pragma once

#include "indexer/workers/schedule.h"

/* Returns when each of the commands has been recalled or delivered as a unit. */
bool parse_units(Schedule *schedule, const GPtrArray *all, GError **error);
