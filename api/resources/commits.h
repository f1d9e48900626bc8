/* What the answers from git share. */
#pragma once

#include "api/history/commit.h"
#include "api/resources/places.h"

json_t *value_of_commit(const Commit *commit);
/* "ID DATE AUTHOR", in columns. The commit may be NULL. */
void append_commit(GString *out, const Commit *commit);
