/*
 * Starts the servers' processes.
 *
 * Under root they run as other users, who may be unable to walk to the state directory (/root is 0700). So a child is
 * handed its directories open, and names them /proc/self/fd/N. That also keeps the paths of sockets short.
 */
#pragma once

#include "cli/account.h"

/* How a child names Child.descriptors. */
#define CHILD_FIRST "/proc/self/fd/3"
#define CHILD_SECOND "/proc/self/fd/4"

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

/* The directory of this program, which also has refdex-api and web/. */
char *program_directory(GError **error);
