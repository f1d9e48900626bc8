/* /source: the table of OpenGrok's routes, and what they share. */
#include "api/adapters/adapters.h"
#include "api/adapters/opengrok/routes.h"
#include "api/http/session.h"
#include "api/render/values.h"

typedef enum { PLACE_NONE, PLACE_IN_URL, PLACE_IN_PARAMETER } PlaceSource;

typedef struct {
    const char *path;
    Route *route;
    PlaceSource place;
    bool is_link;
    const char *view;
} Row;

static const Row rows[] = {
    {"/api/v1/search", opengrok_search, .place = PLACE_NONE},
    {"/api/v1/suggest", opengrok_suggest, .place = PLACE_NONE},
    {"/api/v1/projects", opengrok_projects, .place = PLACE_NONE},
    {"/api/v1/projects/indexed", opengrok_projects, .place = PLACE_NONE},
    {"/api/v1/system/ping", opengrok_ping, .place = PLACE_NONE},
    {"/api/v1/system/indextime", opengrok_index_time, .place = PLACE_NONE},
    {"/api/v1/file/content", opengrok_content, .place = PLACE_IN_PARAMETER},
    {"/api/v1/file/genre", opengrok_genre, .place = PLACE_IN_PARAMETER},
    {"/api/v1/file/defs", opengrok_definitions, .place = PLACE_IN_PARAMETER},
    {"/api/v1/list", opengrok_list, .place = PLACE_IN_PARAMETER},
    {"/api/v1/history", opengrok_history, .place = PLACE_IN_PARAMETER},
    {"/api/v1/annotation", opengrok_annotation, .place = PLACE_IN_PARAMETER},
    {"/raw", opengrok_content, .place = PLACE_IN_URL},
    {"/download", opengrok_download, .place = PLACE_IN_URL},
    {"/xref", link_to_file, PLACE_IN_URL, .is_link = true, .view = "file"},
    {"/history", link_to_file, PLACE_IN_URL, .is_link = true, .view = "history"},
    {"/diff", link_to_diff, PLACE_IN_URL, .is_link = true, .view = "diff"},
    {"/rss", link_to_feed, .place = PLACE_IN_URL},
    {"/more", link_to_search, PLACE_IN_URL, .is_link = true},
    {"/search", link_to_search, PLACE_NONE, .is_link = true},
    {"/s", link_to_search, PLACE_NONE, .is_link = true},
    {"", link_to_search, PLACE_NONE, .is_link = true},
};

static void set_place(Visit *visit, const char *place)
{
    Arena *arena = visit->exchange->arena;
    place += strspn(place, "/");
    size_t size = strcspn(place, "/");
    visit->project = size ? arena_copy(arena, place, size) : NULL;
    place += size + strspn(place + size, "/");
    for (size = strlen(place); size && place[size - 1] == '/';)
        size--;
    visit->path = arena_copy(arena, place, size);
}

/* Sets *rest to what follows the row's path. */
static const Row *find_row(const char *path, const char **rest)
{
    for (const Row *row = rows; row < rows + G_N_ELEMENTS(rows); row++) {
        size_t size = strlen(row->path);
        if (strncmp(path, row->path, size) != 0)
            continue;
        *rest = path + size;
        if (!path[size] || (path[size] == '/' && (!path[size + 1] || row->place == PLACE_IN_URL)))
            return row;
    }
    return NULL;
}

/* A link only rewrites its URL. A browser that has not signed in yet follows it, to be asked for a token there. */
static bool admit(Exchange *exchange, const Row *row, GError **error)
{
    const char *accepted = exchange_header(exchange, "Accept");
    if (row && row->is_link && accepted && strstr(accepted, "text/html"))
        return true;
    exchange->caller = exchange_identify(exchange);
    return query_admit(exchange->worker, &exchange->caller, error);
}

static bool route(Exchange *exchange, GError **error)
{
    const char *place = NULL;
    const Row *row = find_row(exchange->path + strlen(OPENGROK_ROOT), &place);
    if (!admit(exchange, row, error))
        return false;
    if (!row)
        return raise_error(error, ERROR_NOT_FOUND, "%s is not among the parts of OpenGrok that are served",
                           exchange->path);
    Visit visit = {exchange, form_parse(exchange->arena, exchange->query, error), .view = row->view};
    if (!visit.fields)
        return false;
    if (row->place == PLACE_IN_PARAMETER && !(place = field_value(visit.fields, "path")))
        return raise_error(error, ERROR_INVALID, "%s needs path=/PROJECT/PATH", exchange->path);
    set_place(&visit, place);
    return row->route(&visit, error);
}

void serve_opengrok(Exchange *exchange)
{
    g_autoptr(GError) error = NULL;
    if (route(exchange, &error))
        exchange_finish(exchange);
    else
        exchange_fail_with(exchange, error);
}

Request *visit_request(const Visit *visit, const char *endpoint, GError **error)
{
    if (!visit->project) {
        g_set_error(error, REFDEX_ERROR, ERROR_NOT_FOUND, "a path must start with the name of a project");
        return NULL;
    }
    Request *request = call_new(visit->exchange->arena, endpoint);
    const char *file = *visit->path ? visit->path : ".";
    return call_set(request, error, "project", visit->project, request->accepted & TAKES(FILE) ? "file" : "path", file,
                    NULL)
               ? request
               : NULL;
}

bool visit_number(const Visit *visit, const char *name, uint32_t *number, GError **error)
{
    const char *text = field_value(visit->fields, name);
    guint64 value = *number;
    if (text && !g_ascii_string_to_unsigned(text, 10, 0, INT32_MAX, &value, NULL))
        return raise_error(error, ERROR_INVALID, "%s must be a whole number from 0, not '%s'", name, text);
    *number = (uint32_t)value;
    return true;
}

GPtrArray *visit_projects(const Visit *visit)
{
    static const char *const names[] = {"projects", "projects[]", "project", NULL};
    Arena *arena = visit->exchange->arena;
    GPtrArray *projects = arena_new_pointers(arena);
    for (guint i = 0; i < visit->fields->len; i++) {
        Field field = g_array_index(visit->fields, Field, i);
        char *rest = g_strv_contains(names, field.name) ? arena_printf(arena, "%s", field.value) : NULL;
        for (char *project; (project = strsep(&rest, ","));)
            if (*g_strstrip(project))
                g_ptr_array_add(projects, project);
    }
    return projects;
}

const char *visit_query(const Visit *visit, GError **error)
{
    const char *values[LUCENE_FIELDS] = {0};
    for (guint i = 0; i < visit->fields->len; i++) {
        Field field = g_array_index(visit->fields, Field, i);
        LuceneField which = lucene_field(field.name);
        if (which != LUCENE_FIELDS && !values[which] && *field.value)
            values[which] = field.value;
    }
    return lucene_translate(visit->exchange->arena, values, error);
}

const char *visit_sort(const Visit *visit)
{
    const char *order = field_value(visit->fields, "sort");
    return g_strcmp0(order, "fullpath") == 0 ? "path" : g_strcmp0(order, "lastmodtime") == 0 ? "modified" : NULL;
}

const json_t *visible_projects(Exchange *exchange, GError **error)
{
    return json_object_get(call_json(exchange, call_new(exchange->arena, "projects"), error), "projects");
}

json_t *value_of_full_path(Arena *arena, const char *project, const char *path)
{
    return value_of_string(arena_printf(arena, "/%s%s%s", project, *path ? "/" : "", path));
}

json_t *value_of_milliseconds(const char *time)
{
    g_autoptr(GDateTime) parsed = time ? g_date_time_new_from_iso8601(time, NULL) : NULL;
    return parsed ? json_integer(g_date_time_to_unix(parsed) * 1000) : json_null();
}
