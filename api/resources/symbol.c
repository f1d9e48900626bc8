/* symbol: all that is known about each chosen symbol. */
#include "api/page/paging.h"
#include "api/query/hits.h"
#include "api/query/suggestions.h"
#include "api/read/extents.h"
#include "api/read/summary.h"
#include "api/read/ties.h"
#include "api/render/values.h"
#include "api/resources/comment.h"
#include "api/resources/resources.h"

/* A namespace may be opened in thousands of files. */
#define MAX_FILES_FOR_DOC 8

static const struct {
    const char *name;
    Bond bond;
} relations[] = {
    {"bases", {RELATION_DERIVES, false}},
    {"derived", {RELATION_DERIVES, true}},
    {"overrides", {RELATION_OVERRIDES, true}},
    {"overridden", {RELATION_OVERRIDES, false}},
    {"targets", {RELATION_HOLDS, false}},
    {"stored_in", {RELATION_HOLDS, true}},
    {"specializations", {RELATION_SPECIALIZES, true}},
    {"specializes", {RELATION_SPECIALIZES, false}},
};

static const char *find_doc_in(const Query *query, const Source *source, const Facts *facts, uint64_t id, uint32_t role)
{
    for (const Occurrence *name = facts->occurrences; name < facts->occurrences + facts->count.occurrences; name++) {
        if (facts->symbols[name->symbol].id != id || !(name->roles & role))
            continue;
        const Extent *extent = extent_of_name(facts, name->at, id);
        if (!extent)
            continue;
        const char *doc = comment_find(query->scratch, source->bytes, source_offset(source, extent->start),
                                       source_offset(source, extent->end));
        if (doc || facts->symbols[name->symbol].kind == KIND_NAMESPACE)
            return doc;
    }
    return NULL;
}

static bool read_doc(const Query *query, File file, const Facts *facts, uint64_t id, const char **doc, GError **error)
{
    const Source *source = source_read(query, query->scratch, file, error);
    if (!source)
        return false;
    *doc = find_doc_in(query, source, facts, id, ROLE_DEFINITION);
    *doc = *doc ? *doc : find_doc_in(query, source, facts, id, ROLE_DECLARATION);
    return true;
}

/* `facts` are those of the location, which is tried first. */
static bool find_doc(const Query *query, Terms *terms, const Summary *summary, const Facts *facts, const char **doc,
                     GError **error)
{
    const Symbol *symbol = &summary->entry->symbol;
    if (summary->file.document == NO_DOCUMENT || kind_is(symbol->kind, KINDS_LOCAL))
        return true;
    if (!read_doc(query, summary->file, facts, symbol->id, doc, error))
        return false;
    if (*doc || summary->definitions + summary->declarations == 1)
        return true;

    Hits *hits = hits_new(query, terms);
    Selection *places = selection_new_unfiltered(query, true);
    /* The comment above a forward declaration is seldom about the class. */
    hits_want(hits, symbol, ROLE_DEFINITION | (kind_is(symbol->kind, KINDS_RECORD) ? 0 : ROLE_DECLARATION), NULL);
    if (!hits_select(hits, places, error) || !selection_finish(places, error))
        return false;
    for (guint i = 0; i < MIN(places->found->len, MAX_FILES_FOR_DOC) && !*doc; i++) {
        File file = g_array_index(places->found, Found, i).file;
        if (file_equal(&file, &summary->file))
            continue;
        facts = file_read_facts(query, query->scratch, file, error);
        if (!facts || !read_doc(query, file, facts, symbol->id, doc, error))
            return false;
    }
    return true;
}

static json_t *relative_value(uint64_t id, const char *name, const char *qualified_name, Kind kind)
{
    json_t *value = json_object();
    put(value, "id", value_of_id(id));
    put(value, "name", value_of_string(name));
    put(value, "qualified_name", value_of_string(qualified_name));
    put(value, "kind", value_of_string(kind_name(kind)));
    return value;
}

static json_t *describe_relative(const Query *query, const Terms *terms, const Symbol *symbol)
{
    const Entry *entry = summary_of(query, terms, query->scratch, symbol).entry;
    return relative_value(symbol->id, symbol->name, entry->qualified_name, symbol->kind);
}

static json_t *load_parent(const Query *query, const Entry *entry, const Facts *facts, GError **error)
{
    const SymbolRecord *record = entry->parent ? facts_find_symbol(facts, entry->parent) : NULL;
    if (record)
        return relative_value(record->id, facts_string(facts, record->name),
                              facts_string(facts, record->qualified_name), record->kind);
    Choice *parents = choice_new(query);
    if (entry->parent && !choice_add_id(query, parents, entry->parent, error))
        return NULL;
    return parents->symbols->list->len ? describe_relative(query, parents->terms, parents->symbols->list->pdata[0])
                                       : json_null();
}

static int compare_relatives(const void *left, const void *right)
{
    const Entry *a = *(Entry *const *)left, *b = *(Entry *const *)right; /* each starts with its Symbol */
    return strcmp(a->qualified_name, b->qualified_name);
}

static json_t *load_relations(const Query *query, Terms *terms, const Symbol *symbol, GError **error)
{
    g_autoptr(GPtrArray) itself = g_ptr_array_new();
    g_ptr_array_add(itself, (Symbol *)symbol);
    json_t *value = json_object();
    for (size_t i = 0; i < G_N_ELEMENTS(relations); i++) {
        if (!ties_fetch(terms, itself, relations[i].bond, REACH_DIRECT, error))
            return NULL;
        g_autoptr(GPtrArray) others = ties_follow(terms, symbol, relations[i].bond, REACH_DIRECT);
        g_ptr_array_sort(others, compare_relatives);
        json_t *list = json_array();
        for (guint k = 0; k < others->len; k++)
            json_array_append_new(list, describe_relative(query, terms, others->pdata[k]));
        json_object_set_new_nocheck(value, relations[i].name, list);
    }
    return value;
}

static json_t *number_or_null(int64_t number)
{
    return number < 0 ? json_null() : json_integer(number);
}

static void put_layout(json_t *value, const Facts *facts, uint64_t id)
{
    static const SymbolRecord unknown = {.size = -1, .offset = -1};
    const SymbolRecord *record = facts_find_symbol(facts, id);
    record = record ? record : &unknown;
    put(value, "type", value_of_string(record->type ? facts_string(facts, record->type) : NULL));
    put(value, "size", number_or_null(record->size));
    put(value, "offset", number_or_null(record->offset < 0 ? -1 : record->offset / 8));
    put(value, "bit_offset", number_or_null(record->offset));
}

static bool add_details(ListWriter *list, const Query *query, Terms *terms, const Symbol *symbol, GError **error)
{
    const Summary *summary = summaries_load(query, terms, query->arena, &symbol, 1, error);
    if (!summary)
        return false;
    /* What is declared outside the project is described by every file that uses it. */
    File home = summary->file;
    home.document = home.document == NO_DOCUMENT ? summary->entry->first_document : home.document;
    Shelf *shelf = shelf_new(query, query->scratch);
    Excerpt *excerpt = home.document == NO_DOCUMENT ? NULL : shelf_excerpt(shelf, home);
    if (excerpt)
        excerpt_want_facts(excerpt);
    const AnswerSymbol *description = summaries_describe(summary, 1, shelf, query->scratch, error);
    static const Facts no_facts;
    const Facts *facts = excerpt ? excerpt_facts(excerpt) : &no_facts;
    const char *doc = NULL;
    if (!description || !find_doc(query, terms, summary, facts, &doc, error))
        return false;
    json_t *parent = load_parent(query, summary->entry, facts, error);
    json_t *related = parent ? load_relations(query, terms, symbol, error) : NULL;
    if (!related)
        return false;

    json_t *value = json_object();
    put(value, "doc", value_of_string(doc));
    put_layout(value, facts, symbol->id);
    put(value, "parent", parent);
    put(value, "relations", related);
    write_begin_object(list->writer);
    write_symbol_members(list->writer, description);
    write_members(list->writer, value);
    return list_end_element(list, error);
}

/* Locals last; then by location, built before inferred. */
static int compare_summaries(const void *left, const void *right)
{
    const Summary *a = left, *b = right;
    int order = kind_is(a->entry->symbol.kind, KINDS_LOCAL) - kind_is(b->entry->symbol.kind, KINDS_LOCAL);
    uint32_t rank = site_rank(a->file.snapshot->manifest, a->entry->location);
    uint32_t other = site_rank(b->file.snapshot->manifest, b->entry->location);
    order = order ? order : (rank > other) - (rank < other);
    order = order ? order : file_compare(&a->file, &b->file);
    return order ? order : position_compare(a->entry->location.at, b->entry->location.at);
}

bool serve_symbol(const Query *query, Reply *reply, GError **error)
{
    const Request *request = query->request;
    const Choice *choice = choice_of_request(query, error);
    if (!choice)
        return false;
    GArray *chosen = arena_new_array(query->arena, sizeof(Summary));
    for (guint i = 0; i < choice->symbols->list->len; i++) {
        Summary summary = summary_of(query, choice->terms, query->arena, choice->symbols->list->pdata[i]);
        bool is_admitted =
            summary.file.document == NO_DOCUMENT ? !query->paths : query_admits_file(query, summary.file);
        if (is_admitted && (!request->kinds || kind_is(summary.entry->symbol.kind, request->kinds)))
            g_array_append_val(chosen, summary);
    }
    g_array_sort(chosen, compare_summaries);

    Window window = page_window(request, chosen->len);
    json_t *head = page_head_value(query, window, "symbols");
    if (chosen->len == 0) {
        const GPtrArray *suggestions = suggestions_for_request(query, NULL, error);
        if (!suggestions)
            return false;
        put(head, "suggestions", value_of_strings(suggestions));
    }
    ListWriter list = list_begin(reply, head, "symbols");
    for (uint32_t i = window.first; i < window.end; i++) {
        ArenaMark mark = arena_mark(query->scratch);
        if (!add_details(&list, query, choice->terms, &g_array_index(chosen, Summary, i).entry->symbol, error))
            return false;
        arena_rewind(query->scratch, mark);
    }
    return list_end(&list);
}
