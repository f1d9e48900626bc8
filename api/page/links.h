/* Where a file or an answer can be seen. */
#pragma once

#include "api/request.h"

/* Pages of the web front-end. They start with the request's public_url. */
const char *view_link(const Request *request, Arena *arena, const char *project, const char *version, const char *path);
/* The page that asks what the request does. */
const char *request_view_link(const Request *request);
