/* Asks the index of grams where a pattern may match. */
#pragma once

#include "api/read/query.h"
#include "api/search/pattern.h"
#include "common/grams.h"

/* Sets of bits, numbered as the snapshot's manifest numbers them. */
typedef struct {
    uint64_t *chunks, *documents;
} Candidates;

bool candidates_find(const Query *query, const Snapshot *snapshot, const Pattern *pattern, Candidates *candidates,
                     GError **error);
