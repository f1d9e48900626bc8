/* Where a file or an answer can be seen. All these URLs start with the request's public_url. */
#pragma once

#include "api/history/repository.h"
#include "api/render/answer.h"

/* Pages of the web front-end. The version may be NULL. */
const char *view_link(const Request *request, Arena *arena, const char *project, const char *version, const char *path);
/* The page that asks what the request does. */
const char *request_view_link(const Request *request);

/* `repositories` are those of the snapshot. The links live in the query's scratch. */
AnswerLinks file_links(const Query *query, const Repository *repositories, File file);
/* Only `view` and `history`. `prefix` ends in a slash, or is empty. */
AnswerLinks directory_links(const Query *query, const Repository *repositories, const Snapshot *snapshot,
                            const char *prefix);
/* To what a commit did to a file: on the front-end, or else in the API. */
const char *diff_link(const Query *query, File file, const char *commit, bool is_view);
