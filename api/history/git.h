/* A request's turn at git. Only a few have one at a time, and none for long, so that processors are left for the rest.
 */
#pragma once

#include "api/history/repository.h"
#include "common/git_runner.h"
#include "common/scope.h"

/* Once, before any request: the socket of a runner, or -1 for one in this process. */
void git_connect(int socket, const char *connection);

typedef struct Job Job;

typedef struct {
    const Query *query;
    const Snapshot *snapshot;
    const Repository *repositories;
    Scope scope;      /* its excludes and encoding alone */
    int64_t deadline; /* on the monotonic clock */
    bool is_late;     /* something failed for that */

    /* Set by git_enter(). */
    const Repository *repository;
    const char *subdirectory; /* what precedes the prefix's place in the work tree */
    bool is_shallow;

    Job *blobs; /* for api/history/blob.c */
} Git;

/* ERROR_BUSY if too many wait for a turn. */
Git *git_open(const Query *query, const Snapshot *snapshot, GError **error);
void git_close(Git *git);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Git, git_close)

/* Later commands run there. ERROR_NOT_FOUND says why it cannot be reached. */
bool git_enter(Git *git, const Repository *repository, GError **error);
/* Opens, and enters the repository that holds a path. ERROR_NOT_FOUND if none does. */
Git *git_open_at(const Query *query, const Snapshot *snapshot, const char *path, GError **error);

/* A project's path as commands take it. */
const char *git_path(const Git *git, const char *path);
/* The id of a revision that the indexed commit reaches. HEAD is that commit. */
const char *git_resolve(Git *git, const char *revision, GError **error);

#define GIT_ARGUMENTS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* `arguments` may be NULL. `file` is a descriptor or -1. */
Job *job_start(Git *git, GitCommand command, const char *const *arguments, int file, GError **error);
/* Ends the command if it still runs. */
void job_free(Job *job);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Job, job_free)

/* A failure to write or read shows as the end of the output, and job_status() then explains it. */
void job_write(Job *job, Span bytes);
void job_end_input(Job *job);
/* The output up to the next delimiter, valid until the next read. NULL at the end. */
char *job_read(Job *job, char delimiter);
/* So many bytes, likewise. */
const char *job_read_bytes(Job *job, size_t size);
/* Makes the last job_read() come again. */
void job_unread(Job *job, char delimiter);

/* Waits for the exit status; -1 on error. */
int job_status(Job *job, GError **error);
/* The same, and any status but 0 is ERROR_NOT_FOUND. */
bool job_finish(Job *job, GError **error);
/* Of a command with no output. */
int git_ask(Git *git, GitCommand command, const char *argument, GError **error);
