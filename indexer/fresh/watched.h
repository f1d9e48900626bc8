/* Where `--watch` listens. */
#pragma once

#include "indexer/fresh/disk.h"
#include "indexer/tree/tree.h"

/* The absolute paths of the directories in which a change could matter, given a run's Sightings. Some may be missing.
 */
GPtrArray *watched_directories(const Scope *scope, const Tree *tree, const GArray *sightings);
