/* Near names for one that finds nothing. */
#pragma once

#include "api/read/query.h"

/* Strings in the query's arena, best first. There are none if the name is known, and only a filter or the lack of a
 * relation left the answer empty. `text` is read as the parameter `name` is. */
GPtrArray *suggestions_for(const Query *query, const char *text, GError **error);

/* The same for each name that the request chooses symbols by, and for `word` unless it is NULL. */
GPtrArray *suggestions_for_request(const Query *query, const char *word, GError **error);
