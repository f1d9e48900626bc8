/* Passes connections on to a Unix socket, whose server then takes them for this process's user. */
#pragma once

#include <glib.h>

/* Takes over a listening socket, and serves it on threads of its own until the process ends. A target that starts
 * with @ is in the abstract namespace. */
void relay_start(int listening, const char *target);
