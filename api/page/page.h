/* Writes the page of a selection that the request asks for, in its format, a few files at a time. */
#pragma once

#include "api/query/selection.h"
#include "api/reply.h"

#include <jansson.h>

/* Lines of one file, with their context, that one answer may hold. */
#define MAX_CONTEXT_LINES 1000000

bool page_write(const Selection *selection, Reply *reply, GError **error);

/* The part of `total` things that `offset` and `limit` pick. */
typedef struct {
    uint32_t first, end, total;
} Window;

Window page_window(const Request *request, uint32_t total);
/* NULL after the last page. */
const char *page_next_link(const Query *query, Window window);
/* `total` and `next`, for a list that has a shape of its own. */
json_t *page_head_value(const Query *query, Window window, const char *noun);
