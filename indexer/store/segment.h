/* Merges runs into the blocks and dictionaries of a segment, a few megabytes of names at a time. */
#pragma once

#include "indexer/parallel.h"
#include "indexer/store/store.h"

/* `runs` holds finished Runs in path order. Sets *sample_name to a much-used name, or to NULL if there is none. */
bool segment_write(Store *store, int64_t id, const GPtrArray *runs, const Crew *crew, char **sample_name,
                   GError **error);
