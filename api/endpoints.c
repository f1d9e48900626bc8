#include "api/endpoints.h"

#include "api/http/metrics.h"
#include "api/page/page.h"
#include "api/query/order.h"
#include "api/render/renderer.h"

#define CHOOSING (TAKES(NAME) | TAKES(ID) | TAKES(AT))
#define PROJECTS (TAKES(PROJECT) | TAKES(VERSION) | TAKES(SNAPSHOT))
#define PATHS (TAKES(PATH) | TAKES(EXCLUDE))
#define PAGING (TAKES(LIMIT) | TAKES(OFFSET))
#define LISTING                                                                                                        \
    (PROJECTS | PATHS | PAGING | TAKES(KIND) | TAKES(ROLE) | TAKES(IN) | TAKES(PRECISE) | TAKES(LINES) |               \
     TAKES(CONTEXT) | TAKES(SORT) | TAKES(FORMAT) | TAKES(MAX_CHARS) | TAKES(ONLY))
#define RELATING (LISTING | TAKES(DEPTH))

const Endpoint endpoints[] = {
    {"definitions", LISTING | TAKES(BODY), .one_of = CHOOSING, .select = select_definitions, .sort = SORT_RELEVANCE},
    {"references", LISTING, .one_of = CHOOSING, .select = select_references},
    {"symbols", LISTING | TAKES(MATCH), TAKES(Q), .select = select_symbols, .sort = SORT_RELEVANCE},
    {"search", LISTING | TAKES(CASE) | TAKES(START) | TAKES(STOP), .one_of = TAKES(Q) | TAKES(TEXT) | TAKES(REGEX),
     .select = select_search, .sort = SORT_RELEVANCE},
    {"unreferenced", LISTING, .select = select_unreferenced},
    {"callers", RELATING, .one_of = CHOOSING, .select = select_callers, .has_edges = true},
    {"callees", RELATING, .one_of = CHOOSING, .select = select_callees, .has_edges = true},
    {"bases", RELATING, .one_of = CHOOSING, .select = select_bases, .has_edges = true},
    {"derived", RELATING, .one_of = CHOOSING, .select = select_derived, .has_edges = true},
    {"overrides", RELATING, .one_of = CHOOSING, .select = select_overrides, .has_edges = true},
    {"overridden", RELATING, .one_of = CHOOSING, .select = select_overridden, .has_edges = true},
    {"targets", RELATING, .one_of = CHOOSING, .select = select_targets, .has_edges = true},
    {"members", RELATING, .one_of = CHOOSING, .select = select_members, .has_edges = true},
    {"specializations", RELATING, .one_of = CHOOSING, .select = select_specializations, .has_edges = true},
    {"call-path", RELATING, TAKES(FROM) | TAKES(TO), .select = select_call_path, .has_edges = true},
    {"includes", RELATING, TAKES(FILE), .select = select_includes, .has_edges = true},
    {"includers", RELATING, TAKES(FILE), .select = select_includers, .has_edges = true},
    {"impact", RELATING, .select = select_impact, .has_edges = true, .takes_content = true},
    {"changes", (LISTING & ~(TAKES(VERSION) | TAKES(ONLY))) | TAKES(CHANGE) | TAKES(OLD_SNAPSHOT),
     TAKES(OLD) | TAKES(NEW), .select = select_changes, .is_live = true},
    {"symbol", TAKES(FORMAT) | PROJECTS | PATHS | PAGING | TAKES(KIND), .one_of = CHOOSING, .serve = serve_symbol},
    {"file", TAKES(FORMAT) | PROJECTS | TAKES(FIRST_LINE) | TAKES(LAST_LINE) | TAKES(PRECISE) | TAKES(TOKENS),
     TAKES(FILE), .serve = serve_file},
    {"outline", TAKES(FORMAT) | PROJECTS, TAKES(FILE), .serve = serve_outline},
    {"tree", TAKES(FORMAT) | PROJECTS | TAKES(PATH), .serve = serve_tree},
    {"raw", PROJECTS | TAKES(REVISION), TAKES(FILE), .serve = serve_raw, .is_live = true},
    {"history", TAKES(FORMAT) | PROJECTS | PAGING | TAKES(FILE), .serve = serve_history, .is_live = true,
     .formats = 1 << FORMAT_TEXT | 1 << FORMAT_ATOM},
    {"annotate", TAKES(FORMAT) | PROJECTS | TAKES(REVISION) | TAKES(FIRST_LINE) | TAKES(LAST_LINE), TAKES(FILE),
     .serve = serve_annotate, .is_live = true, .formats = 1 << FORMAT_TEXT},
    {"diff", TAKES(FORMAT) | PROJECTS | TAKES(OLD) | TAKES(NEW) | TAKES(CONTEXT), TAKES(FILE), .serve = serve_diff,
     .is_live = true, .formats = 1 << FORMAT_TEXT},
    {"projects", TAKES(FORMAT) | TAKES(PROJECT), .serve = serve_projects, .is_live = true},
    {"diagnostics", TAKES(FORMAT) | PROJECTS | PATHS | PAGING, .serve = serve_diagnostics},
    {"health", .serve = serve_health, .is_open = true, .is_live = true},
    {"metrics", .serve = serve_metrics, .is_live = true},
    {"openapi.yaml", .serve = serve_specification, .needs_no_database = true, .is_open = true},
    {"openapi.json", .serve = serve_specification_as_json, .needs_no_database = true, .is_open = true},
    {0},
};

const Endpoint *endpoint_find(const char *name)
{
    for (const Endpoint *endpoint = endpoints; endpoint->name; endpoint++)
        if (g_str_equal(endpoint->name, name))
            return endpoint;
    return NULL;
}

Request *endpoint_new_request(const Endpoint *endpoint, Arena *arena)
{
    Request *request = request_new(arena, endpoint->name, endpoint->optional | endpoint->required | endpoint->one_of);
    request->sort = endpoint->sort;
    return request;
}

static bool check_request(const Endpoint *endpoint, const Request *request, GError **error)
{
    Parameters missing = endpoint->required & ~request->given;
    if (missing)
        return raise_error(error, ERROR_INVALID, "%s needs %s", endpoint->name,
                           parameter_list(request->arena, missing, "and"));
    if (endpoint->one_of && __builtin_popcountll(endpoint->one_of & request->given) != 1)
        return raise_error(error, ERROR_INVALID, "%s needs exactly one of %s", endpoint->name,
                           parameter_list(request->arena, endpoint->one_of, "or"));
    if (request->format != FORMAT_JSON &&
        (endpoint->serve ? !(endpoint->formats >> request->format & 1) : request->format == FORMAT_ATOM))
        return raise_error(error, ERROR_INVALID, "%s has no format=%s", endpoint->name, format_name(request->format));
    if (request_has(request, TAKES(MAX_CHARS)) && request->format != FORMAT_MARKDOWN)
        return raise_error(error, ERROR_INVALID, "max_chars is for format=markdown");
    if (request->format == FORMAT_DOT && !endpoint->has_edges)
        return raise_error(error, ERROR_INVALID, "format=dot is for answers with edges, and %s has none",
                           endpoint->name);
    if (request->first_line > request->last_line)
        return raise_error(error, ERROR_INVALID, "first_line comes after last_line");
    return true;
}

bool endpoint_answer(const Endpoint *endpoint, Worker *worker, Request *request, Reply *reply, GError **error)
{
    if (!check_request(endpoint, request, error))
        return false;
    if (!endpoint->serve && renderer_for(request)->is_unlimited) {
        request->limit = request_has(request, TAKES(LIMIT)) ? request->limit : UNLIMITED;
        request->lines = request_has(request, TAKES(LINES)) ? request->lines : UNLIMITED;
    }
    if (endpoint->select == select_changes)
        request->version = request->new;
    if (endpoint->serve && endpoint->needs_no_database)
        return endpoint->serve(NULL, reply, error);

    const Query *query = query_open(worker, request, error);
    if (!query)
        return false;
    if (!endpoint->is_live && !endpoint->takes_content && reply_is_known(reply, query_fingerprint(query)))
        return true;
    if (endpoint->serve)
        return endpoint->serve(query, reply, error);
    Selection *selection = selection_new(query);
    return endpoint->select(query, selection, error) && selection_finish(selection, error) &&
           selection_order(selection, error) && page_write(selection, reply, error);
}
