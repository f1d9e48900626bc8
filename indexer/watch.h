/* Follows a tree, and indexes it again whenever it changes. */
#pragma once

#include "indexer/index.h"

/* Comes after an index_run() with these options, and may be on a thread of its own. A run that fails is reported and
 * tried again. True once it is cancelled; false if it cannot watch at all. */
bool watch_run(const IndexOptions *options, const char *database, GCancellable *cancellable, GError **error);
