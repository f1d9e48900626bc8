/*
 * Runs git for the API, which may be a user who cannot read the repositories.
 *
 * It runs only the commands below, and only in work trees that a snapshot lists. They read commits, trees and blobs,
 * and never a program that the repository configures.
 *
 * An order is one message on a SOCK_SEQPACKET socket: a GitOrder, the work tree's path in the project, and the
 * command's arguments, each string ending in NUL. It carries the sockets and the file of GitDescriptor.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define GIT_MOST_SECONDS 20
#define GIT_ORDER_BYTES 16384
#define GIT_RECENT_COMMITS 5000

/* Paths are relative to the part of the work tree that was indexed; but those of changes and blame start at its top. */
typedef enum {
    GIT_LOCATE,     /* lines: whether the clone is shallow, that part's path in it, and the indexed commit */
    GIT_RESOLVE,    /* REVISION: its commit */
    GIT_IS_INDEXED, /* COMMIT: succeeds if the indexed commit reaches it */
    GIT_LOG,        /* COMMIT PATH: commits with their changes; api/history/commit.c reads these */
    GIT_LOG_SINCE,  /* COMMIT COMMIT PATH: less those that the second reaches */
    GIT_LOG_RECENT, /* the latest GIT_RECENT_COMMITS */
    GIT_GREP,       /* TEXT: those with that in their message */
    GIT_GREP_ANY_CASE,
    GIT_DESCRIBE, /* the commits on the lines of its input, without their changes */
    GIT_RENAMES,  /* COMMIT */
    GIT_EXACT_RENAMES,
    GIT_LIST,       /* COMMIT PATH: as ls-tree */
    GIT_LIST_NOW,   /* PATH: the same, of what is checked out now */
    GIT_BLOBS,      /* as cat-file --batch-command */
    GIT_BLAME,      /* COMMIT PATH */
    GIT_COMPARE,    /* how the order's file differs from the input: the first line and the count on each side */
    GIT_IS_ON_DISK, /* PATH: succeeds if it is a regular file now */
    GIT_COMMAND_COUNT,
} GitCommand;

typedef struct {
    int64_t snapshot;
    int32_t project;
    uint32_t command;
} GitOrder;

typedef enum {
    GIT_CONTROL, /* gets an int32_t at the end: the exit status, or minus an errno; closing it ends the command */
    GIT_STREAM,  /* the command's input and output */
    GIT_FILE,    /* only for GIT_COMPARE */
    GIT_DESCRIPTOR_COUNT,
} GitDescriptor;

/* A name or id of a commit, perhaps with `~N` and `^N`, and none of git's other syntax. */
bool git_is_plain_revision(const char *text);

typedef struct GitRunner GitRunner;

/* Serves the orders that come on the socket, which it takes over, in threads of its own. */
GitRunner *git_runner_start(int socket, const char *connection);
/* Ends the commands that are running, and frees it. */
void git_runner_stop(GitRunner *runner);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GitRunner, git_runner_stop)
