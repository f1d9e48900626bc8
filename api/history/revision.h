/* An indexed file as it was at some commit, and how two texts differ. */
#pragma once

#include "api/history/blob.h"

typedef struct {
    const char *commit; /* NULL for the indexed text, and for what precedes a first commit */
    const char *path;   /* its name then; NULL if it did not exist, and then the text is empty */
    Blob blob;
} Revision;

/* Follows renames if the commit has no file of today's name. With no commit, the file does not exist. */
bool revision_read(Git *git, File file, const char *commit, Revision *revision, GError **error);
/* Reads it again if the file then had another name. That takes a walk through all the commits since. */
bool revision_follow(Git *git, File file, Revision *revision, GError **error);
bool revision_read_indexed(const Query *query, File file, Revision *revision, GError **error);
/* ERROR_NOT_FOUND unless it is a text that the indexer would store. */
bool revision_check(const Revision *revision, GError **error);
/* All of that for a revision as a client names it, at which the file must exist. */
bool revision_find(Git *git, File file, const char *name, Revision *revision, GError **error);

/* Lines that replace others. An empty side stands before its first line. */
typedef struct {
    uint32_t old_line, old_count, new_line, new_count;
} Edit;

/* An array of Edit in the query's arena. Line ends and byte order marks make no difference. */
GArray *edits_between(Git *git, const Source *old, const Source *new, GError **error);
