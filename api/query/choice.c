#include "api/query/choice.h"

#include "api/read/shelf.h"

#include <inttypes.h>

#define KINDS_TAG (KINDS_RECORD | KIND_BIT(KIND_ENUM))
#define KINDS_STRUCTOR (KIND_BIT(KIND_CONSTRUCTOR) | KIND_BIT(KIND_DESTRUCTOR))

Choice *choice_new(const Query *query)
{
    Choice *choice = arena_allocate(query->arena, sizeof *choice);
    *choice = (Choice){terms_new(query, query->arena), .symbols = symbol_set_new(query->arena)};
    return choice;
}

bool choice_add_id(const Query *query, Choice *choice, uint64_t id, GError **error)
{
    g_autofree char *name = NULL;
    for (uint32_t i = 0; i < query->snapshot_count && !name; i++)
        if (!postings_name_of(query->database, query->snapshots[i].manifest, id, &name, error))
            return false;
    if (!name)
        return true;
    const Term *const *row = terms_lookup(choice->terms, name, error);
    for (const Term *const *term = row; term && *term; term++) {
        const Entry *entry = term_find(*term, id);
        if (entry && entry->symbol.kind != KIND_FILE)
            symbol_set_add(choice->symbols, &entry->symbol);
    }
    return row != NULL;
}

static bool choose_known_id(const Query *query, Choice *choice, uint64_t id, GError **error)
{
    if (!choice_add_id(query, choice, id, error))
        return false;
    for (guint i = choice->symbols->list->len; i > 0; i--)
        if (((const Symbol *)choice->symbols->list->pdata[i - 1])->id == id)
            return true;
    return raise_error(error, ERROR_NOT_FOUND, "there is no symbol with the id %016" PRIx64, id);
}

static bool is_callable(const Entry *entry)
{
    if (kind_is(entry->symbol.kind, KINDS_FUNCTION | KIND_BIT(KIND_MACRO)))
        return true;
    for (uint32_t i = 0; i < entry->tie_count; i++)
        if (entry->ties[i].kind == RELATION_HOLDS)
            return true;
    return !kind_is(entry->symbol.kind, KINDS_TYPE) && entry->roles & ROLE_CALL;
}

/* Whether the name is that of an enumerator with its enum left out: `ns::Red` for `ns::Color::Red`. */
static bool skips_enum(Choice *choice, const Name *name, const Entry *entry, bool *matches, GError **error)
{
    const char *qualified = entry->qualified_name;
    const char *last = g_strrstr(qualified, "::");
    if (entry->symbol.kind != KIND_ENUMERATOR || !last)
        return true;
    const char *before = g_strrstr_len(qualified, last - qualified, "::");
    const char *start = before ? before + 2 : qualified;
    g_autofree char *shorter = g_strdup_printf("%.*s%s", (int)(start - qualified), qualified, last + 2);
    if (!name_matches(name, shorter))
        return true;

    /* The part left out is not the enum's if that has no name. */
    g_autofree char *scope = g_strndup(start, last - start);
    const Term *const *row = terms_lookup(choice->terms, scope, error);
    for (const Term *const *term = row; term && *term; term++) {
        const Entry *parent = term_find(*term, entry->parent);
        *matches |= parent && kind_is(parent->symbol.kind, KIND_BIT(KIND_ENUM) | KIND_BIT(KIND_TYPEDEF));
    }
    return row != NULL;
}

static bool choose_kinds(Choice *choice, const Name *name, uint32_t kinds, GError **error)
{
    for (const Term *const *term = terms_of(choice->terms, name->plain); *term; term++)
        for (const Entry *entry = (*term)->entries; entry < (*term)->entries + (*term)->entry_count; entry++) {
            if (!kind_is(entry->symbol.kind, kinds) || (name->wants == WANTS_CALLABLE && !is_callable(entry)))
                continue;
            bool matches = choice->is_unqualified || name_matches(name, entry->qualified_name);
            if (!matches && !skips_enum(choice, name, entry, &matches, error))
                return false;
            if (matches)
                symbol_set_add(choice->symbols, &entry->symbol);
        }
    return true;
}

static bool choose_name(Choice *choice, Name name, GError **error)
{
    choice->name = name.plain;
    choice->form = name.wants;
    choice->is_unqualified = !name_is_qualified(&name);
    if (!terms_lookup(choice->terms, name.plain, error))
        return false;
    if (name.wants != WANTS_TYPE)
        return choose_kinds(choice, &name, ~KIND_BIT(KIND_FILE), error);
    /* `struct foo` is not the `foo` of `typedef struct foo foo`, but it may be that of `typedef struct {...} foo`. */
    return choose_kinds(choice, &name, KINDS_TAG, error) &&
           (choice->symbols->list->len || choose_kinds(choice, &name, KINDS_TYPE, error));
}

static bool covers(Position start, uint32_t length, Position at)
{
    return start.line == at.line && start.column <= at.column && at.column < start.column + MAX(length, 1);
}

/* Adds the symbols of some kinds that stand at a position, but not with these roles. True if there are any. */
static bool choose_occurrences(Choice *choice, File file, const Facts *facts, Position at, uint32_t kinds,
                               uint32_t without)
{
    for (uint32_t i = 0; i < facts->count.occurrences; i++) {
        const Occurrence *occurrence = &facts->occurrences[i];
        if (!covers(occurrence->at, occurrence->length, at) || occurrence->roles & (without | ROLE_SPELLED))
            continue;
        Symbol symbol = symbol_from_facts(facts, occurrence->symbol, file.snapshot->project);
        if (kind_is(symbol.kind, kinds & ~KIND_BIT(KIND_FILE)))
            symbol_set_add_copy(choice->symbols, symbol);
    }
    return choice->symbols->list->len > 0;
}

static bool is_spelled_at(const Term *term, uint32_t document, Position at)
{
    for (const TermPart *part = term->parts; part < term->parts + term->part_count; part++)
        for (PostingsCursor cursor = postings_cursor(part->postings); postings_next_document(&cursor);)
            for (HitCursor hits = cursor.hits; cursor.document == document && hits_next(&hits);) {
                const Shape *shape = &part->postings->shapes[hits.hit.shape];
                if (shape->symbol == NO_SYMBOL && covers(hits.hit.at, shape->length, at))
                    return true;
            }
    return false;
}

/* Chooses the name at a position if it is a hit by spelling. */
static bool choose_spelling(const Query *query, Choice *choice, File file, Span line, Position at, GError **error)
{
    size_t start = at.column - 1, end = start;
    while (end < line.size && name_has_byte(line.bytes[end]))
        end++;
    if (end == start)
        return true;
    while (start > 0 && name_has_byte(line.bytes[start - 1]))
        start--;
    const char *word = arena_copy(query->arena, line.bytes + start, end - start);
    const Term *const *row = terms_lookup(choice->terms, word, error);
    if (!row)
        return false;
    return !is_spelled_at(row[file.snapshot - query->snapshots], file.document, at) ||
           choose_name(choice, (Name){.plain = word, .qualified = word}, error);
}

static bool choose_place(const Query *query, Choice *choice, Place place, GError **error)
{
    File file;
    if (!query_find_file(query, place.path, &file, error))
        return false;
    Shelf *shelf = shelf_new(query, query->arena);
    Excerpt *excerpt = shelf_excerpt(shelf, file);
    excerpt_want_facts(excerpt);
    excerpt_want_lines(excerpt, place.line, place.line);
    if (!shelf_fetch(shelf, error))
        return false;

    const Facts *facts = excerpt_facts(excerpt);
    Span line = shelf_line(shelf, file, place.line);
    Position at = {place.line, unicode_skip(line, place.column - 1) + 1};
    uint32_t unwritten = ROLE_EXPANDED | ROLE_IMPLICIT;
    if (!choose_occurrences(choice, file, facts, at, KINDS_STRUCTOR, unwritten) &&
        !choose_occurrences(choice, file, facts, at, UINT32_MAX, unwritten)) {
        if (!choose_spelling(query, choice, file, line, at, error))
            return false;
        if (!choice->name)
            choose_occurrences(choice, file, facts, at, UINT32_MAX, 0);
    }
    terms_want_symbols(choice->terms, choice->symbols->list);
    return terms_fetch(choice->terms, error);
}

Choice *choice_of_name(const Query *query, const char *text, GError **error)
{
    Choice *choice = choice_new(query);
    return choose_name(choice, name_parse(query->arena, text), error) ? choice : NULL;
}

Choice *choice_of_request(const Query *query, GError **error)
{
    const Request *request = query->request;
    if (request->name)
        return choice_of_name(query, request->name, error);
    Choice *choice = choice_new(query);
    if (request->at.path)
        return choose_place(query, choice, request->at, error) ? choice : NULL;
    for (guint i = 0; i < request->ids->len; i++)
        if (!choose_known_id(query, choice, g_array_index(request->ids, uint64_t, i), error))
            return NULL;
    return choice;
}

Choice *choice_of_text(const Query *query, const char *text, GError **error)
{
    Choice *choice = choice_new(query);
    uint64_t id;
    bool is_chosen = symbol_id_parse(text, &id) ? choose_known_id(query, choice, id, error)
                                                : choose_name(choice, name_parse(query->arena, text), error);
    return is_chosen ? choice : NULL;
}
