/* OpenGrok's read-only API and links. A route ignores the parameters that it does not know, as OpenGrok does. */
#pragma once

#include "api/adapters/call.h"
#include "api/adapters/opengrok/lucene.h"

typedef struct {
    Exchange *exchange;
    const GArray *fields; /* of the query string */
    /* Of /PROJECT/PATH, in the URL or in `path`. NULL for the list of projects; the path is empty for a root. */
    const char *project, *path;
    const char *view; /* the page of the front-end that a link leads to */
} Visit;

/* Fills in the exchange's reply. */
typedef bool Route(const Visit *visit, GError **error);

Route opengrok_search, opengrok_suggest;
Route opengrok_projects, opengrok_ping, opengrok_index_time;
Route opengrok_content, opengrok_download, opengrok_genre, opengrok_definitions, opengrok_list;
Route opengrok_history, opengrok_annotation;
Route link_to_file, link_to_diff, link_to_feed, link_to_search;

/* A request in the visit's project. NULL if it names none. */
Request *visit_request(const Visit *visit, const char *endpoint, GError **error);
/* A whole number from 0; *number stays if the parameter is missing. */
bool visit_number(const Visit *visit, const char *name, uint32_t *number, GError **error);
/* Those that the parameters name, repeated or joined by commas. */
GPtrArray *visit_projects(const Visit *visit);
/* The search fields as a `q`, which is empty if they are. */
const char *visit_query(const Visit *visit, GError **error);
/* Our word for its `sort`; NULL for relevance. */
const char *visit_sort(const Visit *visit);

/* The `projects` that the caller may see, as the endpoint lists them. */
const json_t *visible_projects(Exchange *exchange, GError **error);
/* "/PROJECT/PATH". */
json_t *value_of_full_path(Arena *arena, const char *project, const char *path);
/* Milliseconds since 1970, of an ISO 8601 time; null for NULL. */
json_t *value_of_milliseconds(const char *time);
