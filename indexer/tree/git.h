/* What the index needs of git. No program that a repository configures is run, so any user's repository is safe. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Whether the directory or one above it has a .git. */
bool git_may_govern(const char *directory);

/* The untracked files and directories below `directory` that git ignores, relative to it. Empty outside a work tree,
 * and where git ignores the directory itself. */
GPtrArray *git_list_ignored(const char *directory, GError **error);

/* The commit that is checked out; NULL if there is none, or if it lacks the directory. */
char *git_head(const char *directory);

/* Where git keeps that HEAD, which is not .git for a submodule or an added work tree; NULL if there is none. */
char *git_directory(const char *directory);
