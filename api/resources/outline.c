/* outline: a file's definitions, nested as they are written. */
#include "api/page/present.h"
#include "api/read/extents.h"
#include "api/resources/places.h"
#include "api/resources/resources.h"
#include "common/facts_builder.h"
#include "common/spelling.h"

#define KINDS_SCOPE (KINDS_RECORD | KIND_BIT(KIND_ENUM) | KIND_BIT(KIND_NAMESPACE) | KINDS_FUNCTION)

/* JSON is written and read by recursion, so what lies deeper is listed at this depth. */
#define MAX_NESTING 100

typedef struct {
    const Extent *extent;
    json_t *children;
} Scope;

static void add_definitions(const Facts *facts, const Extent *extents, uint32_t count, GPtrArray *definitions)
{
    for (const Extent *extent = extents; extent < extents + count; extent++) {
        uint32_t roles = extent_roles(facts, extent);
        if (roles & ROLE_DEFINITION && !(roles & ROLE_MACRO_BODY) &&
            !kind_is(facts->symbols[extent->symbol].kind, KINDS_LOCAL))
            g_ptr_array_add(definitions, (Extent *)extent);
    }
}

/* Outer before inner. One macro gives all that it defines the same extent, and then the qualified names tell. */
static int compare_extents(const void *left, const void *right, void *data)
{
    const Facts *facts = data;
    const Extent *a = *(Extent *const *)left, *b = *(Extent *const *)right;
    int order = position_compare(a->start, b->start);
    order = order ? order : position_compare(b->end, a->end);
    return order ? order
                 : strcmp(facts_string(facts, facts->symbols[a->symbol].qualified_name),
                          facts_string(facts, facts->symbols[b->symbol].qualified_name));
}

static bool holds(const Facts *facts, const Extent *outer, const Extent *inner)
{
    const SymbolRecord *holder = &facts->symbols[outer->symbol];
    int ends = position_compare(inner->end, outer->end);
    if (ends > 0)
        return false;
    if (holder->id && facts->symbols[inner->symbol].parent == holder->id)
        return true;
    return kind_is(holder->kind, KINDS_SCOPE) && (ends < 0 || position_compare(inner->start, outer->start) > 0);
}

static json_t *item_value(const Facts *facts, const Extent *extent, uint32_t column, json_t *children)
{
    const SymbolRecord *record = &facts->symbols[extent->symbol];
    json_t *value = json_object();
    put(value, "id", value_of_id(record->id));
    put(value, "name", value_of_string(facts_string(facts, record->name)));
    put(value, "qualified_name",
        value_of_string(facts_string(facts, record->qualified_name ? record->qualified_name : record->name)));
    put(value, "kind", value_of_string(kind_name(record->kind)));
    put(value, "signature", value_of_string(facts_string(facts, record->signature)));
    put(value, "line", json_integer(extent->name.line));
    put(value, "column", json_integer(column));
    put(value, "extent", value_of_range(extent->start.line, extent_last_line(extent)));
    put(value, "children", children);
    return value;
}

static Position position_of(const json_t *item)
{
    return (Position){json_integer_value(json_object_get(item, "line")),
                      json_integer_value(json_object_get(item, "column"))};
}

/* In `int a, b;` the extents start together, and the longer one comes first. */
static void insert_in_order(json_t *siblings, json_t *item)
{
    size_t index = json_array_size(siblings);
    while (index > 0 && position_compare(position_of(json_array_get(siblings, index - 1)), position_of(item)) > 0)
        index--;
    json_array_insert_new(siblings, index, item);
}

static void add_macro(FactsBuilder *builder, Arena *arena, const Source *source, SpelledHit hit)
{
    const char *name = arena_own(arena, g_utf8_make_valid(source->bytes.bytes + hit.offset, hit.length), g_free);
    uint32_t symbol = facts_builder_add_symbol(builder, &(SymbolDescription){.name = name, .kind = KIND_MACRO});
    uint32_t last = hit.at.line;
    Span line = source_line(source, last);
    while (last < source->lines.count && line.size && line.bytes[line.size - 1] == '\\')
        line = source_line(source, ++last);
    facts_builder_add_extent(builder, (Extent){hit.at, {last, line.size + 1}, hit.at, .symbol = symbol});
    facts_builder_add_occurrence(builder, (Occurrence){hit.at, symbol, 0, hit.length, hit.roles});
}

/* The facts of C that no parse read leave out its macros. NULL on failure. */
static const Facts *with_spelled_macros(const Query *query, File file, const Facts *facts, GError **error)
{
    const Source *source = source_read(query, query->arena, file, error);
    if (!source)
        return NULL;
    g_autoptr(FactsBuilder) builder = facts_builder_new(0);
    facts_builder_add_all(builder, facts, NULL, NULL);
    const GArray *hits = source_spellings(source, query->arena, file, facts);
    for (guint i = 0; i < hits->len; i++)
        if (g_array_index(hits, SpelledHit, i).kind == KIND_MACRO)
            add_macro(builder, query->arena, source, g_array_index(hits, SpelledHit, i));
    GBytes *stored = arena_own(query->arena, facts_builder_finish(builder, false), (GDestroyNotify)g_bytes_unref);
    Facts *all = arena_allocate(query->arena, sizeof *all);
    facts_open(all, g_bytes_get_data(stored, NULL), g_bytes_get_size(stored));
    return all;
}

bool serve_outline(const Query *query, Reply *reply, GError **error)
{
    File file;
    if (!query_find_file(query, query->request->file, &file, error))
        return false;
    Shelf *shelf = shelf_new(query, query->arena);
    Excerpt *excerpt = shelf_excerpt(shelf, file);
    excerpt_want_facts(excerpt);
    const Document *document = file_document(file);
    bool lacks_macros = document->content == CONTENT_TEXT && document->parsed == PARSED_SPELLED &&
                        language_is_c_or_cxx(document->language);
    if (document->has_facts || lacks_macros)
        excerpt_want_lines(excerpt, 1, UINT32_MAX);
    if (!shelf_fetch(shelf, error))
        return false;
    const Facts *facts = excerpt_facts(excerpt);
    if (lacks_macros && !(facts = with_spelled_macros(query, file, facts, error)))
        return false;
    g_autoptr(GPtrArray) definitions = g_ptr_array_new();
    add_definitions(facts, facts->functions, facts->count.functions, definitions);
    add_definitions(facts, facts->extents, facts->count.extents, definitions);
    g_ptr_array_sort_with_data(definitions, compare_extents, (void *)facts);

    json_t *outermost = json_array();
    g_autoptr(GArray) open = g_array_new(false, false, sizeof(Scope));
    Ruler ruler;
    for (guint i = 0, line = 0; i < definitions->len; i++) {
        Scope scope = {definitions->pdata[i], json_array()};
        while (open->len && !holds(facts, g_array_index(open, Scope, open->len - 1).extent, scope.extent))
            g_array_set_size(open, open->len - 1);
        if (i == 0 || scope.extent->name.line != line)
            ruler = (Ruler){.text = shelf_line(shelf, file, line = scope.extent->name.line)};
        uint32_t column = ruler_measure(&ruler, scope.extent->name.column, 0).column;
        insert_in_order(open->len ? g_array_index(open, Scope, open->len - 1).children : outermost,
                        item_value(facts, scope.extent, column, scope.children));
        if (open->len < MAX_NESTING)
            g_array_append_val(open, scope);
    }
    json_t *outline = value_of_place(file.snapshot, file_path(file));
    put(outline, "symbols", outermost);
    return value_reply(reply, outline);
}
