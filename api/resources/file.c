/* file: a file's text, with where each name in it leads. */
#include "api/page/links.h"
#include "api/page/present.h"
#include "api/query/usage.h"
#include "api/read/summary.h"
#include "api/resources/places.h"
#include "api/resources/resources.h"
#include "api/resources/tokens.h"
#include "common/spelling.h"

/* The link classes of a name where it is defined, and anywhere else. */
typedef struct {
    const char *at_definition, *elsewhere;
} Links;

typedef struct {
    const Query *query;
    File file;
    const Source *source;
    const Facts *facts;
    const Repository *repositories;
    LineRange range;

    GArray *marks;
    SymbolSet *symbols;
    Terms *terms;
    const Summary *summaries;
    GHashTable *links_by_symbol, *links_by_spelling;
} View;

static bool is_in_range(const View *view, Position at)
{
    return view->range.first <= at.line && at.line <= view->range.last;
}

static const char *spelling_at(const View *view, const Mark *mark)
{
    uint32_t offset = source_offset(view->source, mark->at);
    return arena_copy(view->query->arena, view->source->bytes.bytes + offset,
                      MIN(mark->length, view->source->bytes.size - offset));
}

static int compare_positions(const void *left, const void *right)
{
    return position_compare(((const Mark *)left)->at, ((const Mark *)right)->at);
}

static void collect_marks(View *view)
{
    const Facts *facts = view->facts;
    bool wants_spelled = !view->query->request->precise;
    for (const Occurrence *use = facts->occurrences; use < facts->occurrences + facts->count.occurrences; use++) {
        Symbol symbol = symbol_from_facts(facts, use->symbol, view->file.snapshot->project);
        if (!is_in_range(view, use->at) || symbol.kind == KIND_FILE || (use->roles & ROLE_SPELLED && !wants_spelled))
            continue;
        Mark mark = {use->at,     use->function,
                     use->length, symbol.kind,
                     use->roles,  .symbol = symbol.id ? symbol_set_add_copy(view->symbols, symbol) : NULL};
        g_array_append_val(view->marks, mark);
    }
    const GArray *spelled =
        wants_spelled ? source_spellings(view->source, view->query->arena, view->file, facts) : NULL;
    for (guint i = 0; spelled && i < spelled->len; i++) {
        SpelledHit hit = g_array_index(spelled, SpelledHit, i);
        if (is_in_range(view, hit.at))
            g_array_append_val(view->marks, ((Mark){hit.at, 0, hit.length, hit.kind, .roles = hit.roles}));
    }
    g_array_sort(view->marks, compare_positions);
}

static Links *new_links(Arena *arena, bool is_used, uint32_t definitions, uint32_t declarations)
{
    Links *links = arena_allocate(arena, sizeof *links);
    links->at_definition = is_used ? "references" : "unreferenced";
    if (definitions)
        links->elsewhere = definitions == 1 ? "definition" : "definitions";
    else
        links->elsewhere = declarations ? "declaration" : "external";
    return links;
}

/* A hit by spelling may be any symbol of its name that is not a local. */
static Links *link_spelling(const View *view, const char *name)
{
    uint32_t definitions = 0, declarations = 0;
    bool is_used = false;
    for (const Term *const *term = terms_of(view->terms, name); *term; term++) {
        definitions += (*term)->spelled_definitions;
        is_used |= (*term)->spelled_references > 0;
        for (const Entry *entry = (*term)->entries; entry < (*term)->entries + (*term)->entry_count; entry++)
            if (!kind_is(entry->symbol.kind, KINDS_LOCAL)) {
                definitions += entry->definitions;
                declarations += entry->declarations;
                is_used |= entry->references > 0;
            }
    }
    return new_links(view->query->arena, is_used, definitions, declarations);
}

static bool classify_links(View *view, GError **error)
{
    const Query *query = view->query;
    const GPtrArray *symbols = view->symbols->list;
    g_autoptr(GPtrArray) defined = g_ptr_array_new();
    for (const Mark *mark = (Mark *)view->marks->data; mark < (Mark *)view->marks->data + view->marks->len; mark++) {
        if (!mark->symbol)
            terms_want(view->terms, spelling_at(view, mark));
        else if (mark->roles & ROLE_DEFINITION)
            g_ptr_array_add(defined, (Symbol *)mark->symbol);
    }
    view->summaries =
        summaries_load(query, view->terms, query->arena, (const Symbol *const *)symbols->pdata, symbols->len, error);
    const bool *is_used = view->summaries ? usage_check(query, view->terms, query->arena, defined, error) : NULL;
    if (!is_used)
        return false;

    g_autoptr(GHashTable) used = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < defined->len; i++)
        if (is_used[i])
            g_hash_table_add(used, defined->pdata[i]);
    for (guint i = 0; i < symbols->len; i++)
        g_hash_table_insert(view->links_by_symbol, symbols->pdata[i],
                            new_links(query->arena, g_hash_table_contains(used, symbols->pdata[i]),
                                      view->summaries[i].definitions, view->summaries[i].declarations));
    return true;
}

static const Links *links_of(const View *view, const Mark *mark)
{
    if (mark->symbol)
        return g_hash_table_lookup(view->links_by_symbol, mark->symbol);
    const char *name = spelling_at(view, mark);
    if (!g_hash_table_contains(view->links_by_spelling, name))
        g_hash_table_insert(view->links_by_spelling, (char *)name, link_spelling(view, name));
    return g_hash_table_lookup(view->links_by_spelling, name);
}

static json_t *text_value(const View *view)
{
    const Lines *lines = &view->source->lines;
    g_autoptr(GString) text = g_string_new(NULL);
    for (uint32_t number = view->range.first; number <= view->range.last; number++) {
        Span line = source_line(view->source, number);
        g_string_append_len(text, line.bytes, (gssize)line.size);
        if (number < lines->count || !lines->is_last_open)
            g_string_append_c(text, '\n');
    }
    return value_of_span((Span){text->str, text->len});
}

static json_t *inactive_value(const View *view)
{
    json_t *ranges = json_array();
    for (uint32_t i = 0; i < view->facts->count.inactive; i++) {
        LineRange range = view->facts->inactive[i];
        if (range.first <= view->range.last && range.last >= view->range.first)
            json_array_append_new(ranges, value_of_range(range.first, range.last));
    }
    return ranges;
}

static json_t *includes_value(const View *view)
{
    const Facts *facts = view->facts;
    json_t *includes = json_array();
    for (const Occurrence *use = facts->occurrences; use < facts->occurrences + facts->count.occurrences; use++) {
        if (facts->symbols[use->symbol].kind != KIND_FILE || !is_in_range(view, use->at))
            continue;
        const char *path = facts_string(facts, facts->symbols[use->symbol].name) + strlen(INCLUDE_PREFIX);
        Ruler ruler = {.text = source_line(view->source, use->at.line)};
        AnswerMatch match = ruler_measure(&ruler, use->at.column, use->length);
        json_t *value = json_object();
        put(value, "line", json_integer(use->at.line));
        put(value, "column", json_integer(match.column));
        put(value, "length", json_integer(match.length));
        put(value, "path",
            value_of_string(manifest_find(view->file.snapshot->manifest, path) == NO_DOCUMENT ? NULL : path));
        json_array_append_new(includes, value);
    }
    return includes;
}

static json_t *head_value(const View *view)
{
    json_t *head = value_of_place(view->file.snapshot, file_path(view->file));
    put(head, "parsed", value_of_string(parsed_name(file_document(view->file)->parsed)));
    put(head, "errors", json_integer(file_document(view->file)->errors));
    put(head, "total_lines", json_integer(view->source->lines.count));
    json_object_update(head, value_of_range(view->range.first, view->range.last));
    put(head, "text", text_value(view));
    put(head, "inactive", inactive_value(view));
    put(head, "includes", includes_value(view));
    if (view->query->request->tokens)
        put(head, "tokens", tokens_value(view->source, file_document(view->file)->language, view->range));
    return head;
}

static bool write_occurrences(const View *view, ListWriter *list, GError **error)
{
    Ruler ruler;
    for (guint index = 0, line = 0; index < view->marks->len;) {
        ArenaMark memory = arena_mark(view->query->scratch);
        const Mark *mark = &g_array_index(view->marks, Mark, index);
        if (mark->at.line != line)
            ruler = (Ruler){.text = source_line(view->source, line = mark->at.line)};
        AnswerMatch match = present_match(&ruler, view->marks, &index);
        const Links *links = links_of(view, mark);
        write_begin_object(list->writer);
        write_match_members(list->writer, &match);
        write_number(member(list->writer, "line"), line);
        write_string(member(list->writer, "link"),
                     match.roles & ROLE_DEFINITION ? links->at_definition : links->elsewhere);
        if (!list_end_element(list, error))
            return false;
        arena_rewind(view->query->scratch, memory);
    }
    return true;
}

static bool write_symbols(const View *view, ListWriter *list, GError **error)
{
    const Query *query = view->query;
    for (guint first = 0, end; first < view->symbols->list->len; first = end) {
        ArenaMark memory = arena_mark(query->scratch);
        Shelf *shelf = shelf_new(query, query->scratch);
        end = MIN(first + SYMBOLS_PER_TRIP, view->symbols->list->len);
        const AnswerSymbol *symbols =
            summaries_describe(view->summaries + first, end - first, shelf, query->scratch, error);
        for (guint i = 0; symbols && i < end - first; i++) {
            write_begin_object(list->writer);
            write_symbol_members(list->writer, &symbols[i]);
            if (!list_end_element(list, error))
                return false;
        }
        if (!symbols)
            return false;
        arena_rewind(query->scratch, memory);
    }
    return true;
}

bool serve_file(const Query *query, Reply *reply, GError **error)
{
    View view = {
        .query = query,
        .marks = arena_new_array(query->arena, sizeof(Mark)),
        .symbols = symbol_set_new(query->arena),
        .terms = terms_new(query, query->arena),
        .links_by_symbol = arena_new_table(query->arena, NULL, NULL),
        .links_by_spelling = arena_new_table(query->arena, g_str_hash, g_str_equal),
    };
    if (!query_find_file(query, query->request->file, &view.file, error) ||
        !(view.source = source_read(query, query->arena, view.file, error)) ||
        !(view.repositories = repositories_of(query, view.file.snapshot, error)) ||
        !(view.facts = file_read_facts(query, query->arena, view.file, error)))
        return false;
    view.range = (LineRange){query->request->first_line, MIN(query->request->last_line, view.source->lines.count)};
    collect_marks(&view);
    if (!classify_links(&view, error))
        return false;

    ListWriter list = list_begin_head(reply, head_value(&view));
    write_links(member(list.writer, "links"), file_links(query, view.repositories, view.file));
    list_open(&list, "occurrences");
    if (!write_occurrences(&view, &list, error))
        return false;
    list_next(&list, "symbols");
    return write_symbols(&view, &list, error) && list_end(&list);
}
