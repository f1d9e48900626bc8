#include "api/adapters/mcp/describe.h"

#include "api/adapters/call.h"
#include "api/adapters/mcp/tools.h"

#define MOST_CHARACTERS 1000 /* of one line, name or comment */
#define MOST_RELATIVES 12

static bool is_full(const GString *out)
{
    return out->len >= MAX_TOOL_CHARACTERS;
}

static void append_span(GString *out, Span text)
{
    size_t size = unicode_skip(text, MOST_CHARACTERS);
    unicode_append_printable(out, (Span){text.bytes, size});
    g_string_append(out, size < text.size ? "…" : "");
}

/* A string or a number after its label; nothing if the member is missing, null or empty. */
static void append_member(GString *out, const char *label, const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    if (json_is_integer(value))
        g_string_append_printf(out, "%s%" JSON_INTEGER_FORMAT, label, json_integer_value(value));
    else if (json_string_length(value))
        append_span(g_string_append(out, label), (Span){json_string_value(value), json_string_length(value)});
}

static void append_relations(GString *out, json_t *relations)
{
    for (void *member = json_object_iter(relations); member; member = json_object_iter_next(relations, member)) {
        const json_t *others = json_object_iter_value(member);
        size_t count = json_array_size(others), shown = 0;
        if (count)
            g_string_append_printf(out, "\n  %s:", json_object_iter_key(member));
        for (; shown < MIN(count, MOST_RELATIVES) && !is_full(out); shown++)
            append_member(out, shown ? ", " : " ", json_array_get(others, shown), "qualified_name");
        if (shown < count)
            g_string_append_printf(out, " and %zu more", count - shown);
    }
}

static void append_symbol(GString *out, const json_t *symbol)
{
    const json_t *location = json_object_get(symbol, "location"), *counts = json_object_get(symbol, "counts");
    append_member(out, "", symbol, "kind");
    append_member(out, " ", symbol, "qualified_name");
    append_member(out, " at ", location, "path");
    append_member(out, ":", location, "line");
    append_member(out, ":", location, "column");
    append_member(out, " in project ", symbol, "project");
    append_member(out, "\n  signature: ", symbol, "signature");
    append_member(out, "\n  type: ", symbol, "type");
    append_member(out, "\n  size in bytes: ", symbol, "size");
    append_member(out, "\n  offset in bytes: ", symbol, "offset");
    append_member(out, "\n  definitions: ", counts, "definitions");
    append_member(out, ", declarations: ", counts, "declarations");
    append_member(out, ", references: ", counts, "references");
    const char *doc = string_at(symbol, "doc");
    if (doc) {
        g_autofree char *line = g_strdelimit(g_strdup(doc), "\n", ' ');
        append_span(g_string_append(out, "\n  doc: "), span_of(line));
    }
    append_relations(out, json_object_get(symbol, "relations"));
    g_string_append_c(out, '\n');
}

void describe_symbols(GString *out, const json_t *answer)
{
    const json_t *symbols = json_object_get(answer, "symbols"), *near = json_object_get(answer, "suggestions");
    size_t shown = 0, total = integer_at(json_object_get(answer, "total"), "symbols");
    for (; shown < json_array_size(symbols) && !is_full(out); shown++)
        append_symbol(out, json_array_get(symbols, shown));
    if (total == 0)
        g_string_append(out, "No match");
    else if (shown < total)
        g_string_append_printf(out, "Showing %zu of %zu symbols. Narrow it, or add %zu to offset.", shown, total,
                               shown);
    for (size_t i = 0; i < json_array_size(near); i++)
        append_span(g_string_append(out, i ? ", " : "\nNear names: "),
                    span_of(json_string_value(json_array_get(near, i))));
}

void describe_file(GString *out, const json_t *answer)
{
    const json_t *text = json_object_get(answer, "text");
    const char *next = json_string_value(text), *end = next + json_string_length(text);
    json_int_t number = integer_at(answer, "first_line"), total = integer_at(answer, "total_lines");
    append_member(out, "", answer, "path");
    append_member(out, ", lines: ", answer, "total_lines");
    for (const char *line_end; next < end && !is_full(out); next = line_end + 1, number++) {
        line_end = memchr(next, '\n', end - next);
        line_end = line_end ? line_end : end;
        g_string_append_printf(out, "\n%" JSON_INTEGER_FORMAT " ", number);
        append_span(out, (Span){next, line_end - next});
    }
    if (number <= total)
        g_string_append_printf(out, "\nGo on with first_line=%" JSON_INTEGER_FORMAT ".", number);
}

/* Returns how many did not fit. */
static size_t append_items(GString *out, const json_t *items, int depth, int most_depth)
{
    size_t missing = 0;
    for (size_t i = 0; i < json_array_size(items); i++) {
        const json_t *item = json_array_get(items, i), *extent = json_object_get(item, "extent");
        if (is_full(out) || depth > most_depth) {
            missing++;
        } else {
            g_string_append_printf(out, "\n%*s", 2 * depth, "");
            append_member(out, "", extent, "first_line");
            if (integer_at(extent, "last_line") > integer_at(extent, "first_line"))
                append_member(out, "-", extent, "last_line");
            append_member(out, " ", item, "kind");
            append_member(out, " ", item, "name");
        }
        missing += append_items(out, json_object_get(item, "children"), depth + 1, most_depth);
    }
    return missing;
}

/* An outline that is too long loses its inner levels before its end. */
void describe_outline(GString *out, const json_t *answer)
{
    static const int depths[] = {G_MAXINT, 2, 1};
    size_t missing = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(depths) && (i == 0 || is_full(out)); i++) {
        append_member(g_string_truncate(out, 0), "", answer, "path");
        missing = append_items(out, json_object_get(answer, "symbols"), 0, depths[i]);
    }
    if (missing)
        g_string_append_printf(out, "\n%zu more definitions are not shown; find_symbols takes a path.", missing);
    else if (json_array_size(json_object_get(answer, "symbols")) == 0)
        g_string_append(out, "\nNo definitions");
}

void describe_tree(GString *out, const json_t *answer)
{
    const json_t *entries = json_object_get(answer, "entries");
    append_member(out, "project ", answer, "project");
    append_member(out, ", directory ", answer, "path");
    size_t shown = 0;
    for (; shown < json_array_size(entries) && !is_full(out); shown++) {
        const json_t *entry = json_array_get(entries, shown);
        bool is_directory = g_strcmp0(string_at(entry, "type"), "directory") == 0;
        append_member(out, "\n", entry, "name");
        append_member(out, is_directory ? "/ files: " : " lines: ", entry, is_directory ? "files" : "lines");
    }
    if (shown < json_array_size(entries))
        g_string_append_printf(out, "\nShowing %zu of %zu entries; search_code finds files by path:NAME.", shown,
                               json_array_size(entries));
}

void describe_projects(GString *out, const json_t *answer)
{
    const json_t *projects = json_object_get(answer, "projects");
    size_t count = json_array_size(projects), shown = 0;
    g_string_append_printf(out, "%zu project%s", count, count == 1 ? "" : "s");
    for (; shown < count && !is_full(out); shown++) {
        const json_t *project = json_array_get(projects, shown), *versions = json_object_get(project, "versions");
        append_member(out, "\n", project, "name");
        for (size_t i = 0; i < json_array_size(versions) && !is_full(out); i++) {
            const json_t *version = json_array_get(versions, i);
            append_member(out,
                          json_is_true(json_object_get(version, "default")) ? "\n  default version " : "\n  version ",
                          version, "name");
            append_member(out, ", files: ", version, "files");
            append_member(out, ", commit ", version, "commit");
            append_member(out, ", indexed ", version, "indexed");
        }
    }
    if (is_full(out))
        g_string_append_printf(out, "\nThe list is cut here, after %zu projects.", shown);
}
