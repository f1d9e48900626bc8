/* Where a page is cut, and the links to what it leaves out. They hold to the query's snapshots. */
#pragma once

#include "api/query/selection.h"

#include <jansson.h>

/* The part of `total` things that `offset` and `limit` pick. */
typedef struct {
    uint32_t first, end, total;
} Window;

Window page_window(const Request *request, uint32_t total);
/* NULL after the last page. */
const char *page_next_link(const Query *query, Window window);
/* `total` and `next`, for a list that has a shape of its own. */
json_t *page_head_value(const Query *query, Window window, const char *noun);

/* As page_next_link(); but after the last page of a search that stopped early, it goes on from there. */
const char *page_sequel_link(const Selection *selection, Window window);
/* To every line of one file. */
const char *page_more_link(const Selection *selection, File file);
