/* Finds files by the messages of the commits that changed them. */
#pragma once

#include "api/read/query.h"

/* A bit for each document of the snapshot. If a repository cannot be read, its files have none and *gap says why. */
const uint64_t *messages_find(const Query *query, const Snapshot *snapshot, const char *text, bool ignores_case,
                              const char **gap, GError **error);
