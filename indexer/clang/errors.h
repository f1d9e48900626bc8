/* A translation's compile errors. */
#pragma once

#include "indexer/clang/translation.h"
#include "indexer/unit.h"

/* Counts the errors and keeps the first ones, but for those in the skipped files (by number). */
void collect_errors(Translation *translation, const bool *skipped, Unit *unit);

/* Sets the flag of each file that has an error in it. */
void mark_files_with_errors(Translation *translation, bool *has_errors, uint32_t file_count);

/* A set with a key for the place of each error, comparable between translations. */
GHashTable *error_places(Translation *translation);
