/*
 * Starts the servers' processes.
 *
 * Under root they run as other users, who may be unable to walk to the state directory (/root is 0700). So a child is
 * handed its directories open, and names them /proc/self/fd/N. That also keeps the paths of sockets short.
 */
#pragma once

#include <gio/gio.h>
#include <stdbool.h>
#include <sys/types.h>

/* How a child names Child.descriptors. */
#define CHILD_FIRST "/proc/self/fd/3"
#define CHILD_SECOND "/proc/self/fd/4"

typedef struct {
    uid_t uid;
    gid_t gid;
} Account;

/* Under root the named user, or else nobody; for anyone else, themselves. */
Account account_unprivileged(const char *name);

typedef struct {
    const char *const *arguments;
    const char *const *environment; /* names and values in turn, added to the command's own; a NULL value removes */
    const char *directory;          /* "/" if NULL */
    Account account;
    int descriptors[2]; /* 0 for none, here and below */
    int input, output;  /* by default /dev/null, and the command's own */
    bool outlives_command;
} Child;

/* The child gets a session of its own, so that Ctrl-C reaches only the command, which ends things in order. */
GSubprocess *child_start(const Child *child, GError **error);
/* Runs it to its end. If it fails, the error is the first line that it printed. */
bool child_run(const Child *child, GError **error);
/* Asks it to end, and waits; kills it if that takes too long. */
void child_stop(GSubprocess *process);

/* A descriptor that closes with its scope. */
#define auto_close __attribute__((cleanup(close_descriptor)))
void close_descriptor(int *descriptor);

/* Makes a directory if it is missing, and opens it. -1 on error. */
int open_directory(const char *path, mode_t mode, GError **error);
/* The same, for one in which `guest` can add files, but cannot replace those of this process with links. */
int open_shared_directory(const char *path, Account guest, GError **error);
/* A listening Unix socket in a directory, for `owner` alone. -1 on error. */
int open_owned_socket(int directory, const char *name, Account owner, GError **error);
/* Replaces a file with one that only `owner` can read. */
bool write_owned_file(const char *directory, const char *name, const char *text, Account owner, GError **error);
/* The same, with the bytes of the file at `source`. */
bool copy_owned_file(const char *directory, const char *name, const char *source, Account owner, GError **error);
/* The directory of this program, which also has refdex-api and web/. */
char *program_directory(GError **error);
/* Sets *error to "WHAT PATH: " and the text of errno, and is false. */
bool raise_errno(GError **error, const char *what, const char *path);
