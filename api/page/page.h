/* Writes the page of a selection that the request asks for, in its format, a few files at a time. */
#pragma once

#include "api/query/selection.h"
#include "api/reply.h"

/* Lines of one file, with their context, that one answer may hold. */
#define MAX_CONTEXT_LINES 1000000

bool page_write(const Selection *selection, Reply *reply, GError **error);

/* The part of `total` things that `offset` and `limit` pick. */
typedef struct {
    uint32_t first, end, total;
} Window;

Window page_window(const Request *request, uint32_t total);
/* The URL that repeats `request` for what follows the window, in the same snapshots; NULL if nothing does. */
const char *page_next(const Query *query, const Request *request, Window window);

/* The URL of `file` or `raw` for a file. */
const char *page_file_link(Arena *arena, const char *endpoint, File file);
