#include "api/query/usage.h"

#include "api/query/hits.h"
#include "api/read/extents.h"
#include "api/read/summary.h"
#include "api/read/ties.h"

static bool is_named(const Query *query, const Terms *terms, const Symbol *symbol)
{
    const Term *const *row = terms_of(terms, symbol->name);
    bool is_confined = false, is_spelled = false;
    for (uint32_t i = 0; row[i]; i++) {
        const Entry *entry = term_find_symbol(row[i], symbol);
        if (entry && (entry->references || entry->symbol.flags & SYMBOL_KEPT))
            return true;
        if (entry && entry_is_confined(query->snapshots[i].manifest, entry)) {
            is_confined = true;
            if (term_is_spelled_in(row[i], entry->location.document))
                return true;
        }
        is_spelled |= row[i]->spelled_references && (entry || !(symbol->flags & SYMBOL_PRIVATE));
    }
    return is_spelled && !is_confined;
}

/* A use of a method can reach its overrides, and needs what it overrides; so too a template and its specializations.
 * What a library declares, the library may use. */
static bool check_relatives(const Query *query, Terms *terms, const GPtrArray *symbols, Bond bond, bool *is_used,
                            GError **error)
{
    g_autoptr(GPtrArray) doubtful = g_ptr_array_new();
    for (guint i = 0; i < symbols->len; i++)
        if (!is_used[i])
            g_ptr_array_add(doubtful, symbols->pdata[i]);
    if (!ties_fetch(terms, doubtful, bond, REACH_ALL, error))
        return false;
    for (guint i = 0; i < symbols->len; i++) {
        g_autoptr(GPtrArray) relatives = is_used[i] ? NULL : ties_follow(terms, symbols->pdata[i], bond, REACH_ALL);
        for (guint k = 0; !is_used[i] && k < relatives->len; k++) {
            const Symbol *relative = relatives->pdata[k];
            is_used[i] = relative->flags & SYMBOL_EXTERNAL || is_named(query, terms, relative);
        }
    }
    return true;
}

/* A struct or enum can be in use though its name is not. */
typedef struct {
    File file;
    const Entry *entry;
    bool *is_used;
} Tag;

typedef struct {
    GArray *tags;
    SymbolSet *enumerators;
    GPtrArray *enum_verdicts; /* the `is_used` of each enumerator's enum */
} TagSearch;

/* As in `typedef struct node {...} node_t;` or `struct point {...} origin;`. */
static bool is_in_declarator(const Facts *facts, const Extent *extent)
{
    const uint32_t declarators = KIND_BIT(KIND_TYPEDEF) | KIND_BIT(KIND_VARIABLE) | KIND_BIT(KIND_FIELD);
    return extent->outer && kind_is(facts->symbols[facts->extents[extent->outer - 1].symbol].kind, declarators);
}

static bool inspect_tag(size_t index, const Facts *facts, void *data, GError **error G_GNUC_UNUSED)
{
    const TagSearch *search = data;
    Tag tag = g_array_index(search->tags, Tag, index);
    const Symbol *symbol = &tag.entry->symbol;
    const Extent *extent = extent_of_name(facts, tag.entry->location.at, symbol->id);
    *tag.is_used = extent && is_in_declarator(facts, extent);
    for (uint32_t i = 0; symbol->kind == KIND_ENUM && i < facts->count.symbols; i++) {
        Symbol member = symbol_from_facts(facts, i, symbol->project);
        if (facts->symbols[i].parent == symbol->id && !symbol_set_has(search->enumerators, &member)) {
            symbol_set_add_copy(search->enumerators, member);
            g_ptr_array_add(search->enum_verdicts, tag.is_used);
        }
    }
    return true;
}

static bool check_tags(const Query *query, Terms *terms, Arena *arena, const GPtrArray *symbols, bool *is_used,
                       GError **error)
{
    TagSearch search = {arena_new_array(arena, sizeof(Tag)), symbol_set_new(arena), arena_new_pointers(arena)};
    for (guint i = 0; i < symbols->len; i++) {
        const Symbol *symbol = symbols->pdata[i];
        if (is_used[i] || !kind_is(symbol->kind, KINDS_RECORD | KIND_BIT(KIND_ENUM)))
            continue;
        Summary summary = summary_of(query, terms, arena, symbol);
        if (summary.file.document != NO_DOCUMENT)
            g_array_append_val(search.tags, ((Tag){summary.file, summary.entry, &is_used[i]}));
    }
    if (!files_visit_facts(query, (const File *)search.tags->data, search.tags->len, sizeof(Tag), NEED_FACTS,
                           inspect_tag, &search, error))
        return false;
    const GPtrArray *enumerators = search.enumerators->list;
    terms_want_symbols(terms, enumerators);
    if (!terms_fetch(terms, error))
        return false;
    for (guint i = 0; i < enumerators->len; i++)
        *(bool *)search.enum_verdicts->pdata[i] |= is_named(query, terms, enumerators->pdata[i]);
    return true;
}

bool *usage_check(const Query *query, Terms *terms, Arena *arena, const GPtrArray *symbols, GError **error)
{
    terms_want_symbols(terms, symbols);
    if (!terms_fetch(terms, error))
        return NULL;
    bool *is_used = arena_array(arena, bool, symbols->len);
    for (guint i = 0; i < symbols->len; i++)
        is_used[i] = is_named(query, terms, symbols->pdata[i]);
    const Bond bonds[] = {BOND_OVERRIDDEN, BOND_OVERRIDES, BOND_TEMPLATES, BOND_SPECIALIZATIONS};
    for (size_t i = 0; i < G_N_ELEMENTS(bonds); i++)
        if (!check_relatives(query, terms, symbols, bonds[i], is_used, error))
            return NULL;
    return check_tags(query, terms, arena, symbols, is_used, error) ? is_used : NULL;
}
