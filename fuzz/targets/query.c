/* Three lines: an endpoint, its query string, and a name or path to match against the values. */
#include "api/endpoints.h"
#include "api/http/form.h"
#include "api/query/likeness.h"
#include "api/query/name.h"
#include "api/search/clause.h"
#include "fuzz/targets.h"

static Request *parse(Arena *arena, const Endpoint *endpoint, const char *query)
{
    GError *error = NULL;
    Request *request = endpoint_new_request(endpoint, arena);
    return settle(query_string_parse(query, request, &error), &error) ? request : NULL;
}

/* `next` and `more` are such links, so one must ask what its request did. */
static void check_link(const Endpoint *endpoint, const Request *request)
{
    const char *link = request_link(request, 0)->str, *query = strchr(link, '?');
    for (const char *byte = link; *byte; byte++)
        require(g_ascii_isgraph(*byte) && !strchr("\"<>#", *byte));
    const Request *again = parse(request->arena, endpoint, query ? query + 1 : "");
    require(again && again->given == request->given && g_str_equal(request_link(again, 0)->str, link));
}

static void check_name(Arena *arena, const char *text, const char *subject)
{
    Name name = name_parse(arena, text);
    touch_string(name.plain);
    require(g_str_has_suffix(name.qualified, name.plain));
    name_matches(&name, subject);
    likeness_of_start(span_of(text), span_of(subject));
    likeness_by_typos(span_of(text), span_of(subject));
}

static void check_paths(const GPtrArray *patterns, const char *path)
{
    if (!patterns || patterns->len == 0)
        return;
    GError *error = NULL;
    g_autoptr(Pathspec) pathspec = pathspec_new((const char *const *)patterns->pdata, patterns->len, &error);
    bool matches = settle(pathspec, &error) && pathspec_matches(pathspec, path);
    if (patterns->len == 1 && ((const char *)patterns->pdata[0])[0] != ':')
        require(matches == pathspec_matches_one(patterns->pdata[0], path));
}

void fuzz_query(Span input)
{
    g_autoptr(Arena) arena = arena_new();
    const Endpoint *endpoint = endpoint_find(take_line(arena, &input));
    endpoint = endpoint ? endpoint : &endpoints[0];
    const Request *request = parse(arena, endpoint, take_line(arena, &input));
    if (!request)
        return;
    check_link(endpoint, request);

    const char *subject = take_line(arena, &input);
    const char *names[] = {request->name, request->in, request->from, request->to};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (names[i])
            check_name(arena, names[i], subject);
    check_paths(request->paths, subject);
    check_paths(request->excludes, subject);
    GError *error = NULL;
    if (request->q || request->text || request->regex)
        settle(clause_of_request(request, &error), &error);
}
