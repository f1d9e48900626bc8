/* What a source view colours: comments, strings, numbers, keywords and directives. */
#pragma once

#include "api/read/shelf.h"

#include <jansson.h>

/* For each of those, a flat array of line, column and length, with a triple for each line that a token spans. */
json_t *tokens_value(const Source *source, Language language, LineRange range);
