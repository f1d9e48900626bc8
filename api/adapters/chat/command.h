/* What a person types after the slash command, as a request. */
#pragma once

#include "api/request.h"

/* Sets *request, to NULL if the text asks for help. */
bool command_parse(Arena *arena, const char *text, Request **request, GError **error);

/* The lines of the help, each to follow the name of the slash command. The list ends with NULL. */
extern const char *const command_help[];
