/* /api/v1/search, whose answer is streamed as any other, and /api/v1/suggest. */
#include "api/adapters/opengrok/routes.h"
#include "api/render/renderer.h"
#include "api/render/values.h"

#define DEFAULT_RESULTS 125
#define MAX_SUGGESTIONS 10
#define SUGGESTION_CANDIDATES "100"

typedef struct {
    int64_t started;
    uint32_t start, most_files;
} Paging;

static void append_escaped(GString *out, const char *start, const char *end)
{
    for (; start < end; start++)
        if (*start == '<' || *start == '>' || *start == '&')
            g_string_append(out, *start == '<' ? "&lt;" : *start == '>' ? "&gt;" : "&amp;");
        else
            g_string_append_c(out, *start);
}

/* Moves through a line by columns. */
typedef struct {
    Span rest;
    size_t column;
} Cursor;

static void copy_until(GString *out, Cursor *cursor, size_t column)
{
    if (column <= cursor->column)
        return;
    size_t size = unicode_skip(cursor->rest, column - cursor->column);
    append_escaped(out, cursor->rest.bytes, cursor->rest.bytes + size);
    *cursor = (Cursor){{cursor->rest.bytes + size, cursor->rest.size - size}, column};
}

/* Of the lines from `first` up to `end`, which are one line that several functions share. */
static json_t *hit_value(const AnswerLine *first, const AnswerLine *end)
{
    g_autoptr(GString) html = g_string_new(NULL);
    Cursor cursor = {first->text, MAX(first->text_column, 1)};
    Kind defined = KIND_NONE;
    for (const AnswerLine *line = first; line < end; line++)
        for (const AnswerMatch *match = line->matches; match < line->matches + line->match_count; match++) {
            defined = !defined && match->defines ? match->kind : defined;
            copy_until(html, &cursor, match->column);
            if (cursor.rest.size == 0 || match->column + match->length <= cursor.column)
                continue;
            copy_until(g_string_append(html, "<b>"), &cursor, match->column + match->length);
            g_string_append(html, "</b>");
        }
    copy_until(html, &cursor, SIZE_MAX);
    return json_pack("{so so ss?}", "line", value_of_span((Span){html->str, html->len}), "lineNumber",
                     json_sprintf("%u", first->number), "tag", kind_name(defined));
}

static void begin(Sink *sink)
{
    const Paging *paging = sink->state;
    g_string_append(sink->out, "{\"results\":{");
    sink->is_full = paging->most_files == 0;
}

static void write_file(Sink *sink, const AnswerFile *file)
{
    json_t *hits = json_array();
    const AnswerLine *last = file->lines + file->line_count;
    for (const AnswerLine *line = file->lines, *next; line < last; line = next) {
        for (next = line; next < last && next->number == line->number;)
            next++;
        json_array_append_new(hits, hit_value(line, next));
    }
    if (file->line_count == 0)
        json_array_append_new(hits, json_pack("{ss ss sn}", "line", "...", "lineNumber", "", "tag"));
    if (sink->count++)
        g_string_append_c(sink->out, ',');
    value_write(sink->out, value_of_full_path(sink->arena, file->project, file->path));
    value_write(g_string_append_c(sink->out, ':'), hits);
}

static void end(Sink *sink)
{
    const Paging *paging = sink->state;
    g_string_append_printf(sink->out, "},\"time\":%u,\"resultCount\":%u,\"startDocument\":%u,\"endDocument\":%u}\n",
                           (unsigned)((g_get_monotonic_time() - paging->started) / 1000), sink->head->total.files,
                           paging->start, paging->start + (sink->count ? sink->count - 1 : 0));
}

static const Renderer results_renderer = {
    .content_type = TYPE_JSON,
    .is_unlimited = true,
    .hides_functions = true,
    .begin = begin,
    .file = write_file,
    .end = end,
};

/* A plugin's list may name projects that are gone, which are passed over. *has_any is false if all are. */
static bool set_projects(const Visit *visit, Request *request, bool *has_any, GError **error)
{
    GPtrArray *asked = visit_projects(visit);
    *has_any = asked->len == 0;
    const json_t *projects = asked->len ? visible_projects(visit->exchange, error) : json_array();
    for (size_t i = 0; i < json_array_size(projects); i++) {
        const char *name = string_at(json_array_get(projects, i), "name");
        if (!g_ptr_array_find_with_equal_func(asked, name, g_str_equal, NULL))
            continue;
        /* A plugin may list more projects than a request takes parameters, and no link is made from this one. */
        g_ptr_array_add(request->projects, (char *)name);
        *has_any = true;
    }
    return projects != NULL;
}

bool opengrok_search(const Visit *visit, GError **error)
{
    Exchange *exchange = visit->exchange;
    Request *request = call_new(exchange->arena, "search");
    Paging paging = {g_get_monotonic_time(), .most_files = DEFAULT_RESULTS};
    uint32_t most_hits = 0;
    bool has_projects;
    const char *q = visit_query(visit, error);
    if (q && !*q)
        return raise_error(error, ERROR_INVALID, "search needs one of full, def, symbol, path, hist and type");
    if (!q || !visit_number(visit, "start", &paging.start, error) ||
        !visit_number(visit, "maxresults", &paging.most_files, error) ||
        !visit_number(visit, "maxhitsperfile", &most_hits, error) ||
        !set_projects(visit, request, &has_projects, error) ||
        !call_set(request, error, "q", q, "sort", visit_sort(visit), "offset",
                  arena_printf(exchange->arena, "%u", paging.start), "limit",
                  arena_printf(exchange->arena, "%u", MAX(paging.most_files, 1)), "lines",
                  most_hits ? arena_printf(exchange->arena, "%u", most_hits) : NULL, NULL))
        return false;
    if (has_projects) {
        request->renderer = &results_renderer;
        request->renderer_state = &paging;
        return call_reply(exchange, request, error);
    }
    Sink sink = {exchange->arena, exchange->reply.body, &(AnswerHead){.next = NULL}, request, .state = &paging};
    exchange->reply.content_type = TYPE_JSON;
    begin(&sink);
    end(&sink);
    return true;
}

/* The word that the caret is in or after, as offsets into the text. */
static void find_word(Span text, uint32_t caret, const char *marks, size_t *start, size_t *end)
{
    g_autofree char *bytes = g_strconcat(G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, marks, NULL);
    *start = *end = unicode_skip(text, caret);
    while (*start > 0 && (text.bytes[*start - 1] & 0x80 || strchr(bytes, text.bytes[*start - 1])))
        --*start;
    while (*end < text.size && (text.bytes[*end] & 0x80 || strchr(bytes, text.bytes[*end])))
        ++*end;
}

/* `suggestions` is an object by phrase, which keeps their order. */
static void suggest(json_t *suggestions, const char *phrase, const char *project, json_int_t score)
{
    json_t *suggestion = json_object_get(suggestions, phrase);
    if (!suggestion && json_object_size(suggestions) == MAX_SUGGESTIONS)
        return;
    if (!suggestion)
        json_object_set_new(suggestions, phrase,
                            suggestion = json_pack("{ss s[] si}", "phrase", phrase, "projects", "score", 0));
    put(suggestion, "score", json_integer(integer_at(suggestion, "score") + score));
    json_t *projects = json_object_get(suggestion, "projects");
    size_t i = 0;
    while (i < json_array_size(projects) && g_strcmp0(json_string_value(json_array_get(projects, i)), project) != 0)
        i++;
    if (project && i == json_array_size(projects))
        json_array_append_new(projects, json_string(project));
}

static void suggest_names(json_t *suggestions, const json_t *symbols, const char *prefix)
{
    for (size_t i = 0; i < json_array_size(symbols); i++) {
        const json_t *symbol = json_array_get(symbols, i), *counts = json_object_get(symbol, "counts");
        if (g_ascii_strncasecmp(string_at(symbol, "name"), prefix, strlen(prefix)) == 0)
            suggest(suggestions, string_at(symbol, "name"), string_at(symbol, "project"),
                    integer_at(counts, "definitions") + integer_at(counts, "declarations") +
                        integer_at(counts, "references"));
    }
}

static void suggest_path_parts(json_t *suggestions, const json_t *files, const char *prefix)
{
    for (size_t i = 0; i < json_array_size(files); i++) {
        const json_t *file = json_array_get(files, i);
        g_auto(GStrv) parts = g_strsplit_set(string_at(file, "path"), "/. ", -1);
        for (char **part = parts; *part; part++)
            if (g_ascii_strncasecmp(*part, prefix, strlen(prefix)) == 0)
                suggest(suggestions, *part, string_at(file, "project"), 1);
    }
}

/* Names for the text and symbol fields, and the parts of paths for `path`. */
static bool find_suggestions(const Visit *visit, LuceneField field, const char *prefix, json_t *suggestions,
                             GError **error)
{
    Exchange *exchange = visit->exchange;
    if (!*prefix || field == LUCENE_HIST || field == LUCENE_TYPE)
        return true;
    const char *values[LUCENE_FIELDS] = {[LUCENE_PATH] = arena_printf(exchange->arena, "\\%s*", prefix)};
    const char *q = field == LUCENE_PATH ? lucene_translate(exchange->arena, values, error) : prefix;
    Request *request = call_new(exchange->arena, field == LUCENE_PATH ? "search" : "symbols");
    bool has_projects;
    if (!q || !set_projects(visit, request, &has_projects, error) ||
        !call_set(request, error, "q", q, "limit", SUGGESTION_CANDIDATES, "match",
                  field == LUCENE_DEFS || field == LUCENE_REFS ? "prefix" : NULL, NULL))
        return false;
    const json_t *answer = has_projects ? call_json(exchange, request, error) : json_object();
    if (field == LUCENE_PATH)
        suggest_path_parts(suggestions, json_object_get(answer, "files"), prefix);
    else
        suggest_names(suggestions, json_object_get(answer, "symbols"), prefix);
    return answer != NULL;
}

/* A client puts the phrase that was picked in the place of `identifier` in `queryText`. */
bool opengrok_suggest(const Visit *visit, GError **error)
{
    Arena *arena = visit->exchange->arena;
    int64_t started = g_get_monotonic_time();
    const char *name = field_value(visit->fields, "field");
    LuceneField field = name ? lucene_field(name) : LUCENE_FIELDS;
    if (field == LUCENE_FIELDS)
        return raise_error(error, ERROR_INVALID, "field must be one of full, defs, refs, path, hist and type");
    const char *value = field_value(visit->fields, name);
    Span text = span_of(value ? value : "");
    uint32_t caret = INT32_MAX;
    if (!visit_number(visit, "caret", &caret, error))
        return false;
    size_t start, end;
    find_word(text, caret, field == LUCENE_PATH ? "_-" : "_", &start, &end);
    json_t *by_phrase = json_object(), *suggestions = json_array();
    const char *prefix = arena_copy(arena, text.bytes + start, unicode_skip(text, caret) - start);
    if (!find_suggestions(visit, field, prefix, by_phrase, error))
        return false;
    for (void *member = json_object_iter(by_phrase); member; member = json_object_iter_next(by_phrase, member))
        json_array_append(suggestions, json_object_iter_value(member));

    const char *identifier = "identifier";
    while (strstr(text.bytes, identifier))
        identifier = arena_printf(arena, "identifier%u", g_random_int());
    return value_reply(&visit->exchange->reply,
                       json_pack("{sI so ss so sb}", "time", (json_int_t)(g_get_monotonic_time() - started) / 1000,
                                 "suggestions", suggestions, "identifier", identifier, "queryText",
                                 value_of_string(arena_printf(arena, "%.*s%s%s", (int)start, text.bytes, identifier,
                                                              text.bytes + end)),
                                 "partialResult", false));
}
