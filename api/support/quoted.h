#pragma once

#include "api/support/arena.h"

/* A copy of a path as git prints it: bare, or in quotes with C's escapes. */
const char *unquote_path(Arena *arena, const char *path);
