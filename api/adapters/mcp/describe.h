/* The answers with a shape of their own, as text that stays near MAX_TOOL_CHARACTERS and says what it left out. */
#pragma once

#include <glib.h>
#include <jansson.h>

void describe_symbols(GString *out, const json_t *answer);
void describe_file(GString *out, const json_t *answer);
void describe_outline(GString *out, const json_t *answer);
void describe_tree(GString *out, const json_t *answer);
void describe_projects(GString *out, const json_t *answer);
