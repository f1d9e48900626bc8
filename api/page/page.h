/* Writes the page of a selection that the request asks for, in its format, a few files at a time. */
#pragma once

#include "api/query/selection.h"
#include "api/reply.h"

/* Lines of one file, with their context, that one answer may hold. */
#define MAX_CONTEXT_LINES 1000000

bool page_write(const Selection *selection, Reply *reply, GError **error);
