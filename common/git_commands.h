/* The command lines behind common/git_runner.h. */
#pragma once

#include "common/git_runner.h"

/* NULL unless the arguments, which end with NULL, are what the command takes. `commit` is the one that was indexed. */
GStrv git_command_line(GitCommand command, const char *commit, const char *const *arguments);
/* All that a command gets. */
GStrv git_environment(void);
