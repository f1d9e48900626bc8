/* A segment may describe a symbol by a document that a snapshot lacks. The documents that it has then decide. */
#pragma once

#include "api/read/term.h"

typedef enum {
    DOUBT_DESCRIPTION = 1 << 0, /* its signature, kind and names */
    DOUBT_KEPT = 1 << 1,
} Doubt;

/* Settles the doubts of the terms' entries, before the terms are shared. It reads nothing if there are none. */
bool terms_amend(const Query *query, const Snapshot *snapshot, Term *const *terms, size_t count, GError **error);
