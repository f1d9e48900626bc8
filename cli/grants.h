/* What `refdex up` needs to know of the grants. */
#pragma once

#include "common/database.h"

typedef struct {
    int64_t tokens, users; /* in force */
    bool is_closed;        /* there is a grant, or once was */
} GrantCounts;

/* Makes the schema if it is missing. */
bool grants_count(const char *connection, GrantCounts *counts, GError **error);
