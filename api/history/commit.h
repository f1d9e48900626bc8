/* A commit as git's log gives it. */
#pragma once

#include "api/history/git.h"

typedef enum { FILE_ADDED, FILE_MODIFIED, FILE_REMOVED, FILE_RENAMED } ChangeKind;

/* Paths are the project's. */
typedef struct {
    ChangeKind kind;
    const char *path;
    const char *old_path; /* NULL unless it was renamed */
    const char *old_blob;
    uint32_t document; /* the file that it is today, or NO_DOCUMENT; a trail sets it */
} FileChange;

typedef struct {
    const char *id;
    GStrv parents;
    const char *author, *email, *subject, *message;
    int64_t time, commit_time; /* in seconds since the epoch; the first is the author's */
    GArray *changes;           /* of FileChange; a merge has those that differ from every parent */
    GStringChunk *strings;
} Commit;

/* NULL at the end of the job's output, which job_finish() must then confirm. */
Commit *commit_read(const Git *git, Job *job);
void commit_free(Commit *commit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Commit, commit_free)

/* An array of FileChange, whose strings are the commit's. A merge has none. */
GArray *commit_find_renames(Git *git, Commit *commit, GError **error);
