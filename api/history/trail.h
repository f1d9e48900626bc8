/*
 * The commits of a file or a directory, newest first, with only the changes that may be shown.
 *
 * Those are changes to indexed paths, to the names that they had before, and to C and C++ files that are gone. A name
 * that the index leaves out, or would, ends a file's trail: there the file counts as added.
 */
#pragma once

#include "api/history/commit.h"

typedef struct Trail Trail;

/* From `start` back; less the commits that `since` reaches, unless that is NULL. */
Trail *trail_of_file(Git *git, const char *path, uint32_t document, const char *start, const char *since);
/* `prefix` ends in a slash, or is empty. */
Trail *trail_of_directory(Git *git, const char *prefix);
/* Of the whole repository, among its latest GIT_RECENT_COMMITS. */
Trail *trail_of_recent(Git *git);
void trail_free(Trail *trail);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Trail, trail_free)

/* Sets *commit, which the caller frees, to NULL at the end. */
bool trail_next(Trail *trail, Commit **commit, GError **error);
