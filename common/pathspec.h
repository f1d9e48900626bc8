/*
 * Git's pathspecs, relative to a project's root: a file, a directory, or a glob whose `*` also matches `/`.
 * "", "." and "/" are the whole tree. The magic words glob, icase, literal and top work too, as in `:(icase)readme`.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct Pathspec Pathspec;

/* Matches what any of the patterns does, less those marked `:!` or `:(exclude)`; with no patterns, nothing.
 * ERROR_INVALID for magic that it does not know. */
Pathspec *pathspec_new(const char *const *patterns, size_t count, GError **error);
void pathspec_free(Pathspec *pathspec);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pathspec, pathspec_free)

/* One pattern with no preparation, for a few paths or patterns. One that is not valid matches nothing. */
bool pathspec_matches_one(const char *pattern, const char *path);

/* Safe to call from several threads. */
bool pathspec_matches(const Pathspec *pathspec, const char *path);
