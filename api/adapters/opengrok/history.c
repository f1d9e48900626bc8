/* Git's log and blame, in OpenGrok's shapes. */
#include "api/adapters/opengrok/routes.h"
#include "api/render/values.h"

#define DEFAULT_ENTRIES 1000

static json_t *author_value(const json_t *commit)
{
    return json_sprintf("%s <%s>", string_at(commit, "author"), string_at(commit, "email"));
}

static json_t *entry_value(const Visit *visit, const json_t *commit, bool has_files)
{
    const json_t *changes = has_files ? json_object_get(commit, "files") : NULL;
    json_t *files = json_array();
    for (size_t i = 0; i < json_array_size(changes); i++)
        json_array_append_new(files, value_of_full_path(visit->exchange->arena, visit->project,
                                                        string_at(json_array_get(changes, i), "path")));
    return json_pack("{ss so so sn sO so}", "revision", string_at(commit, "id"), "date",
                     value_of_milliseconds(string_at(commit, "date")), "author", author_value(commit), "tags",
                     "message", json_object_get(commit, "message"), "files", files);
}

bool opengrok_history(const Visit *visit, GError **error)
{
    Exchange *exchange = visit->exchange;
    uint32_t start = 0, most = DEFAULT_ENTRIES;
    Request *request = visit_request(visit, "history", error);
    if (!request || !visit_number(visit, "start", &start, error) || !visit_number(visit, "max", &most, error) ||
        !call_set(request, error, "offset", arena_printf(exchange->arena, "%u", start), "limit",
                  arena_printf(exchange->arena, "%u", MAX(most, 1)), NULL))
        return false;
    const json_t *history = call_json(exchange, request, error), *commits = json_object_get(history, "commits");
    const char *with_files = field_value(visit->fields, "withFiles");
    json_t *entries = json_array();
    for (size_t i = 0; i < MIN(json_array_size(commits), most); i++)
        json_array_append_new(entries, entry_value(visit, json_array_get(commits, i),
                                                   with_files && g_ascii_strcasecmp(with_files, "true") == 0));
    return history &&
           value_reply(&exchange->reply, json_pack("{so sI sI sI}", "entries", entries, "start", (json_int_t)start,
                                                   "count", (json_int_t)json_array_size(entries), "total",
                                                   integer_at(json_object_get(history, "total"), "commits")));
}

static int compare_dates(const void *left, const void *right)
{
    return strcmp(string_at(*(json_t *const *)left, "date"), string_at(*(json_t *const *)right, "date"));
}

/* What a line of each commit shows, by the commit's id. `version` counts those that have lines, from the oldest. */
static json_t *notes_by_commit(const json_t *commits)
{
    g_autoptr(GPtrArray) oldest_first = g_ptr_array_new();
    for (size_t i = json_array_size(commits); i-- > 0;)
        g_ptr_array_add(oldest_first, json_array_get(commits, i));
    g_ptr_array_sort(oldest_first, compare_dates);
    json_t *notes = json_object();
    for (guint i = 0; i < oldest_first->len; i++) {
        const json_t *commit = oldest_first->pdata[i];
        json_t *description = json_sprintf("changeset: %s\nsummary: %s\nuser: %s\ndate: %s", string_at(commit, "id"),
                                           string_at(commit, "subject"), json_string_value(author_value(commit)),
                                           string_at(commit, "date"));
        json_object_set_new(notes, string_at(commit, "id"),
                            json_pack("{ss ss so so}", "revision", string_at(commit, "id"), "author",
                                      string_at(commit, "author"), "description", description, "version",
                                      json_sprintf("%u/%u", i + 1, oldest_first->len)));
    }
    return notes;
}

bool opengrok_annotation(const Visit *visit, GError **error)
{
    Request *request = visit_request(visit, "annotate", error);
    if (!request || !call_set(request, error, "revision", field_value(visit->fields, "revision"), NULL))
        return false;
    const json_t *annotation = call_json(visit->exchange, request, error);
    if (!annotation)
        return false;
    const json_t *lines = json_object_get(annotation, "lines");
    json_t *notes = notes_by_commit(json_object_get(annotation, "commits")), *list = json_array();
    json_t *uncommitted = json_pack("{ss ss ss so}", "revision", "", "author", "", "description", "not committed",
                                    "version", json_sprintf("0/%zu", json_object_size(notes)));
    for (size_t i = 0; i < json_array_size(lines); i++) {
        json_t *note = json_object_get(notes, string_at(json_array_get(lines, i), "commit"));
        json_array_append(list, note ? note : uncommitted);
    }
    return value_reply(&visit->exchange->reply, list);
}
