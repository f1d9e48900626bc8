/* Projects, directories and files, in OpenGrok's shapes. */
#include "api/adapters/opengrok/routes.h"
#include "api/render/values.h"

#define MOST_TEXT_CHARACTERS 500

bool opengrok_projects(const Visit *visit, GError **error)
{
    const json_t *projects = visible_projects(visit->exchange, error);
    json_t *names = json_array();
    for (size_t i = 0; i < json_array_size(projects); i++)
        json_array_append(names, json_object_get(json_array_get(projects, i), "name"));
    return projects && value_reply(&visit->exchange->reply, names);
}

bool opengrok_ping(const Visit *visit, GError **error)
{
    return call_text(visit->exchange, call_new(visit->exchange->arena, "health"), error) != NULL;
}

/* That which queries use. */
static const json_t *default_version(const json_t *project)
{
    return json_array_get(json_object_get(project, "versions"), 0);
}

bool opengrok_index_time(const Visit *visit, GError **error)
{
    const json_t *projects = visible_projects(visit->exchange, error);
    const char *latest = NULL;
    for (size_t i = 0; i < json_array_size(projects); i++) {
        const char *indexed = string_at(default_version(json_array_get(projects, i)), "indexed");
        latest = g_strcmp0(indexed, latest) > 0 ? indexed : latest;
    }
    return projects && value_reply(&visit->exchange->reply, value_of_string(latest));
}

bool opengrok_content(const Visit *visit, GError **error)
{
    Request *request = visit_request(visit, "raw", error);
    return request && call_set(request, error, "revision", field_value(visit->fields, "r"), NULL) &&
           call_reply(visit->exchange, request, error);
}

bool opengrok_download(const Visit *visit, GError **error)
{
    visit->exchange->reply.is_attachment = true;
    return opengrok_content(visit, error);
}

static const json_t *read_entries(const Visit *visit, GError **error)
{
    Request *request = visit_request(visit, "tree", error);
    return request ? json_object_get(call_json(visit->exchange, request, error), "entries") : NULL;
}

bool opengrok_genre(const Visit *visit, GError **error)
{
    static const char *const images[] = {".bmp", ".gif", ".ico", ".jpeg", ".jpg", ".png", ".webp", NULL};
    g_autofree char *directory = g_path_get_dirname(visit->path), *name = g_path_get_basename(visit->path);
    Visit parent = *visit;
    parent.path = directory;
    const json_t *entries = read_entries(&parent, error);
    if (!entries)
        return false;
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *entry = json_array_get(entries, i);
        if (!g_str_equal(string_at(entry, "name"), name) || !string_at(entry, "content"))
            continue;
        g_autofree char *suffix = g_ascii_strdown(strrchr(name, '.') ? strrchr(name, '.') : "", -1);
        visit->exchange->reply.content_type = TYPE_TEXT;
        g_string_append(visit->exchange->reply.body, g_str_equal(string_at(entry, "content"), "text") ? "PLAIN"
                                                     : g_strv_contains(images, suffix)                ? "IMAGE"
                                                                                                      : "DATA");
        return true;
    }
    return raise_error(error, ERROR_NOT_FOUND, "there is no file '%s'", visit->path);
}

/* `lines` and `size` may be NULL. Lines of code are not counted apart from the rest. */
static json_t *entry_value(json_t *path, const char *date, bool is_directory, json_t *lines, json_t *size)
{
    return json_pack("{so sO? sn so sn ss sb sO?}", "path", path, "numLines", lines, "loc", "date",
                     value_of_milliseconds(date), "description", "pathDescription", "", "isDirectory", is_directory,
                     "size", is_directory ? NULL : size);
}

bool opengrok_list(const Visit *visit, GError **error)
{
    Arena *arena = visit->exchange->arena;
    const json_t *entries = visit->project ? read_entries(visit, error) : visible_projects(visit->exchange, error);
    json_t *list = json_array();
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *entry = json_array_get(entries, i);
        json_array_append_new(
            list, visit->project
                      ? entry_value(value_of_full_path(arena, visit->project, string_at(entry, "path")),
                                    string_at(entry, "modified"), g_str_equal(string_at(entry, "type"), "directory"),
                                    json_object_get(entry, "lines"), json_object_get(entry, "size"))
                      : entry_value(value_of_full_path(arena, string_at(entry, "name"), ""),
                                    string_at(default_version(entry), "indexed"), true, NULL, NULL));
    }
    return entries && value_reply(&visit->exchange->reply, list);
}

static bool is_definition(const json_t *occurrence)
{
    return g_strcmp0(json_string_value(json_array_get(json_object_get(occurrence, "roles"), 0)), "definition") == 0;
}

/* Columns count from 0 here. The signature is a function's parameters alone. `symbol` is NULL for a hit by spelling. */
static json_t *definition_value(const json_t *occurrence, const json_t *symbol, Span line)
{
    json_int_t start = integer_at(occurrence, "column") - 1, length = integer_at(occurrence, "length");
    const char *name = string_at(symbol, "name"), *qualified = string_at(symbol, "qualified_name");
    const char *kind = string_at(occurrence, "kind"), *signature = string_at(symbol, "signature");
    const char *at_name = name && signature ? strstr(signature, name) : NULL;
    bool is_function = kind && kind_is(kind_from_name(kind), KINDS_FUNCTION);
    size_t scope = name && g_str_has_suffix(qualified, name) ? strlen(qualified) - strlen(name) : 0;
    size_t offset = name ? 0 : unicode_skip(line, start);
    Span rest = {line.bytes + offset, line.size - offset};
    return json_pack("{ss? ss? so so so sO sI sI}", "type", kind, "signature",
                     is_function && at_name ? strchr(at_name + strlen(name), '(') : NULL, "text",
                     value_of_span((Span){line.bytes, unicode_skip(line, MOST_TEXT_CHARACTERS)}), "symbol",
                     value_of_span(name ? span_of(name) : (Span){rest.bytes, unicode_skip(rest, length)}), "namespace",
                     scope > strlen("::") ? value_of_span((Span){qualified, scope - strlen("::")}) : json_null(),
                     "line", json_object_get(occurrence, "line"), "lineStart", start, "lineEnd", start + length);
}

static Span first_line_of(const char *start, const char *end)
{
    const char *line_end = memchr(start, '\n', end - start);
    return (Span){start, (line_end ? line_end : end) - start};
}

bool opengrok_definitions(const Visit *visit, GError **error)
{
    Request *request = visit_request(visit, "file", error);
    const json_t *file = request ? call_json(visit->exchange, request, error) : NULL;
    if (!file)
        return false;
    const json_t *symbols = json_object_get(file, "symbols"), *occurrences = json_object_get(file, "occurrences");
    json_t *by_id = json_object(), *definitions = json_array();
    for (size_t i = 0; i < json_array_size(symbols); i++)
        json_object_set(by_id, string_at(json_array_get(symbols, i), "id"), json_array_get(symbols, i));

    const char *text = string_at(file, "text"), *end = text + json_string_length(json_object_get(file, "text"));
    Span line = first_line_of(text, end);
    for (size_t i = 0, number = 1; i < json_array_size(occurrences); i++) {
        const json_t *occurrence = json_array_get(occurrences, i);
        for (; number < (size_t)integer_at(occurrence, "line") && line.bytes + line.size < end; number++)
            line = first_line_of(line.bytes + line.size + 1, end);
        if (is_definition(occurrence))
            json_array_append_new(
                definitions,
                definition_value(occurrence, json_object_get(by_id, string_at(occurrence, "symbol")), line));
    }
    return value_reply(&visit->exchange->reply, definitions);
}
