/* Compares two versions of project(). */
#pragma once

#include "tests/support/sql.h"

/* They have the same documents, and give the same answer to each of `questions`, such as "references?name=x". */
void assert_versions_equal(const char *version, const char *other, const char *const *questions);

/* The version `current` is what a full run on scratch_path("tree") gives. */
void assert_as_full(const char *const *questions);

/* What a run says of its work: "1 of 3", or "nothing" if it found nothing changed. */
const char *units_parsed(Run run);
