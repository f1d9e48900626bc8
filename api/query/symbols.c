/* symbols: ranks what the dictionaries have, and reads terms only for the page. */
#include "api/page/paging.h"
#include "api/query/hits.h"
#include "api/query/likeness.h"
#include "api/query/queries.h"
#include "api/read/names.h"
#include "api/read/summary.h"
#include "api/support/sorting.h"

#define SYMBOLS_PER_BATCH 1024
/* Some filters read the term of each match, so there must not be too many of those. */
#define MAX_FILTERED_SYMBOLS 200000

typedef struct {
    Symbol symbol;
    uint32_t uses;
    uint16_t size;
    uint8_t likeness : 4;
    uint8_t standing : 3;
    uint8_t is_overcounted : 1; /* `uses` is only a bound */
    uint8_t home;               /* how its location was parsed, or one of these: */
} Candidate;

enum { HOME_FILTERED_OUT = PARSED_SPELLED + 1, HOME_NONE };

typedef struct {
    const Query *query;
    const Names *names;
    uint32_t kinds;
    GArray *candidates;
} Search;

static uint8_t find_home(const Query *query, const Names *names, const DictionarySymbol *symbol, Standing standing)
{
    uint32_t home = names_find_home(query, names, symbol);
    if (home != NO_DOCUMENT)
        return names->parsed[home];
    return standing <= STANDING_DECLARED && (query->paths || query->excludes) ? HOME_FILTERED_OUT : HOME_NONE;
}

static void add_candidates(uint32_t name, Likeness likeness, void *data)
{
    Search *search = data;
    const Names *names = search->names;
    const DictionaryName *record = &names->dictionary->names[name];
    for (uint32_t i = record->first_symbol; i < record[1].first_symbol; i++) {
        const DictionarySymbol *symbol = &names->dictionary->symbols[i];
        if (!kind_is(symbol->kind, search->kinds) ||
            (symbol->flags & SYMBOL_SPELLED && search->query->request->precise))
            continue;
        Standing standing = names_standing(names, symbol);
        Candidate candidate = {names_symbol(names, name, symbol),
                               symbol->uses,
                               record[1].text - record->text,
                               likeness,
                               standing,
                               names_may_overcount(names, symbol),
                               find_home(search->query, names, symbol, standing)};
        if (standing != STANDING_ABSENT)
            g_array_append_val(search->candidates, candidate);
    }
}

static void merge_candidate(Candidate *sum, const Candidate *other)
{
    sum->uses += other->uses;
    sum->is_overcounted |= other->is_overcounted;
    /* Within a project, a definition hides the declarations. */
    if (sum->symbol.project != other->symbol.project || sum->standing == other->standing) {
        sum->home = MIN(sum->home, other->home);
    } else if (other->standing < sum->standing) {
        sum->home = other->home;
        sum->symbol = other->symbol;
    }
    sum->standing = MIN(sum->standing, other->standing);
}

/* Several segments and projects may have one symbol. Merges those from `first` on, of which the ones from `last` on are
 * distinct; so a large segment's need no place in the table. */
static void merge_repeats(GArray *candidates, guint first, guint last)
{
    if (first == last)
        return;
    g_autoptr(GHashTable) seen = g_hash_table_new(symbol_hash, symbol_equal);
    Candidate *all = (Candidate *)candidates->data;
    guint kept = first;
    for (guint i = first; i < candidates->len; i++) {
        Candidate *earlier = g_hash_table_lookup(seen, &all[i]);
        if (earlier) {
            merge_candidate(earlier, &all[i]);
            continue;
        }
        all[kept++] = all[i];
        if (i < last)
            g_hash_table_add(seen, &all[kept - 1]);
    }
    g_array_set_size(candidates, kept);
}

static bool gather_candidates(Search *search, Seeker *seeker, const GArray *all_names, GError **error)
{
    GArray *candidates = search->candidates;
    for (guint i = 0, of_snapshot = 0; i < all_names->len; i++) {
        guint of_segment = candidates->len;
        search->names = &g_array_index(all_names, Names, i);
        if (!seeker_scan(seeker, search->names->dictionary, search->names->sketch, add_candidates, search, error))
            return false;
        bool is_last = i + 1 == all_names->len;
        if (!is_last && search->names[1].snapshot == search->names->snapshot)
            continue;
        merge_repeats(candidates, of_snapshot, of_segment);
        if (is_last)
            merge_repeats(candidates, 0, of_snapshot);
        of_snapshot = candidates->len;
    }
    return true;
}

static bool is_doubtful(const Candidate *candidate)
{
    return candidate->standing == STANDING_DOUBTFUL;
}

static bool is_overcounted(const Candidate *candidate)
{
    return candidate->is_overcounted;
}

/* Asks the terms how much some of the first `count` are used.  */
static bool settle(const Query *query, GArray *candidates, guint count, bool (*needs_it)(const Candidate *),
                   GError **error)
{
    Candidate *all = (Candidate *)candidates->data;
    for (guint next = 0; next < count;) {
        ArenaMark mark = arena_mark(query->scratch);
        g_autoptr(GPtrArray) batch = g_ptr_array_new();
        for (; next < count && batch->len < SYMBOLS_PER_BATCH; next++)
            if (needs_it(&all[next]))
                g_ptr_array_add(batch, &all[next]);
        Terms *terms = terms_new(query, query->scratch);
        terms_want_symbols(terms, batch);
        if (!terms_fetch(terms, error))
            return false;
        for (guint i = 0; i < batch->len; i++) {
            Candidate *candidate = batch->pdata[i];
            candidate->uses = candidate->is_overcounted = 0;
            for (const Term *const *term = terms_of(terms, candidate->symbol.name); *term; term++) {
                const Entry *entry = term_find_symbol(*term, &candidate->symbol);
                candidate->uses += entry ? entry->uses : 0;
                candidate->standing = entry ? MIN(candidate->standing, STANDING_USED) : candidate->standing;
            }
        }
        arena_rewind(query->scratch, mark);
    }
    return true;
}

/* Drops those that turned out to be gone, and those that `path` and `exclude` hide. */
static void filter_by_place(const Query *query, GArray *candidates)
{
    Candidate *all = (Candidate *)candidates->data;
    guint kept = 0;
    for (guint i = 0; i < candidates->len; i++)
        if (!is_doubtful(&all[i]) && (all[i].home < HOME_FILTERED_OUT || (all[i].home == HOME_NONE && !query->paths)))
            all[kept++] = all[i];
    g_array_set_size(candidates, kept);
}

/* Whether the scope that comes before a symbol's name is the one in `q`, and the function in `in`. */
static bool is_in_scope(const Query *query, const Name *sought, const Name *function, const Entry *entry)
{
    Name name = *sought;
    name.qualified = arena_printf(query->scratch, "%.*s%s", (int)(strlen(sought->qualified) - strlen(sought->plain)),
                                  sought->qualified, entry->symbol.name);
    size_t size = strlen(entry->qualified_name), tail = strlen("::") + strlen(entry->symbol.name);
    return name_matches(&name, entry->qualified_name) &&
           (!function ||
            (size > tail && name_matches(function, arena_copy(query->scratch, entry->qualified_name, size - tail))));
}

static bool is_kept(const Query *query, const Name *sought, const Name *function, const Entry *entry)
{
    uint32_t roles = query->request->roles;
    return (!roles || entry->location.roles & roles) && is_in_scope(query, sought, function, entry);
}

/* Applies the filters that need more than the dictionary knows. */
static bool filter_by_terms(const Query *query, const Name *sought, GArray *candidates, GError **error)
{
    if (candidates->len > MAX_FILTERED_SYMBOLS)
        return raise_error(error, ERROR_INVALID,
                           "over %d symbols match q before its scope, in or role applies; type more of the name",
                           MAX_FILTERED_SYMBOLS);
    Name function = name_parse(query->arena, query->request->in ? query->request->in : "");
    Candidate *all = (Candidate *)candidates->data;
    guint kept = 0;
    for (guint first = 0, end; first < candidates->len; first = end) {
        ArenaMark mark = arena_mark(query->scratch);
        Terms *terms = terms_new(query, query->scratch);
        end = MIN(first + SYMBOLS_PER_BATCH, candidates->len);
        for (guint i = first; i < end; i++)
            terms_want(terms, all[i].symbol.name);
        if (!terms_fetch(terms, error))
            return false;
        for (guint i = first; i < end; i++)
            if (is_kept(query, sought, query->request->in ? &function : NULL,
                        summary_of(query, terms, query->scratch, &all[i].symbol).entry))
                all[kept++] = all[i];
        arena_rewind(query->scratch, mark);
    }
    g_array_set_size(candidates, kept);
    return true;
}

static int compare_candidates(const void *left, const void *right)
{
    const Candidate *a = left, *b = right;
    ORDER_BY(a->likeness, b->likeness);
    ORDER_BY(kind_is(a->symbol.kind, KINDS_LOCAL), kind_is(b->symbol.kind, KINDS_LOCAL));
    ORDER_BY(b->uses, a->uses);
    ORDER_BY(a->home, b->home);
    ORDER_BY(a->size, b->size);
    if (a->symbol.name != b->symbol.name && strcmp(a->symbol.name, b->symbol.name) != 0)
        return strcmp(a->symbol.name, b->symbol.name);
    ORDER_BY(a->symbol.kind, b->symbol.kind);
    ORDER_BY(a->symbol.id, b->symbol.id);
    return a->symbol.project - b->symbol.project;
}

/* Sorts the best `count` by true uses. Those are never more than the bound, so only who could be among the best is
 * looked up. */
static bool rank_best(const Query *query, GArray *candidates, guint count, GError **error)
{
    for (guint considered = count;; considered = MIN(2 * considered, candidates->len)) {
        SORT_BEST(candidates, Candidate, considered, compare_candidates);
        guint sure = 0;
        while (sure < count && !g_array_index(candidates, Candidate, sure).is_overcounted)
            sure++;
        if (sure == count)
            return true;
        if (!settle(query, candidates, considered, is_overcounted, error))
            return false;
    }
}

/* A symbol whose location a filter hides stands at the definitions that the filter lets through. */
static bool add_hidden_locations(const Query *query, Selection *selection, const GPtrArray *symbols, GError **error)
{
    Terms *terms = terms_new(query, query->arena);
    terms_want_symbols(terms, symbols);
    if (!terms_fetch(terms, error))
        return false;
    Hits *hits = hits_new(query, terms);
    for (guint i = 0; i < symbols->len; i++) {
        bool is_defined = summary_of(query, terms, query->arena, symbols->pdata[i]).definitions;
        hits_want(hits, symbols->pdata[i], is_defined ? ROLE_DEFINITION : ROLE_DECLARATION, NULL);
    }
    return hits_select(hits, selection, error);
}

static bool add_locations(const Query *query, Selection *selection, GError **error)
{
    const GPtrArray *symbols = selection->subjects;
    GPtrArray *hidden = arena_new_pointers(query->arena);
    for (guint first = 0, end; first < symbols->len; first = end) {
        ArenaMark mark = arena_mark(query->scratch);
        Terms *terms = terms_new(query, query->scratch);
        end = MIN(first + SYMBOLS_PER_BATCH, symbols->len);
        for (guint i = first; i < end; i++)
            terms_want(terms, ((const Symbol *)symbols->pdata[i])->name);
        if (!terms_fetch(terms, error))
            return false;
        for (guint i = first; i < end; i++) {
            Summary summary = summary_of(query, terms, query->scratch, symbols->pdata[i]);
            if (summary.file.document == NO_DOCUMENT)
                continue;
            if (query_admits_file(query, summary.file))
                selection_add_site(selection, summary.file.snapshot, summary.entry->location, symbols->pdata[i], NULL);
            else
                g_ptr_array_add(hidden, symbols->pdata[i]);
        }
        arena_rewind(query->scratch, mark);
    }
    return add_hidden_locations(query, selection, hidden, error);
}

static uint32_t kinds_sought(const Request *request, const Name *name)
{
    uint32_t kinds = request->kinds ? request->kinds : ~KINDS_IN_LOCAL_DICTIONARY;
    if (name->wants == WANTS_TYPE)
        return kinds & KINDS_TYPE;
    return name->wants == WANTS_CALLABLE ? kinds & (KINDS_FUNCTION | KIND_BIT(KIND_MACRO)) : kinds;
}

bool select_symbols(const Query *query, Selection *selection, GError **error)
{
    const Request *request = query->request;
    Name name = {request->q, .qualified = request->q};
    if (request->match != MATCH_REGEX)
        name = name_parse(query->arena, request->q);
    selection_default_to_spelling(selection);
    selection->sought = request->match == MATCH_REGEX ? NULL : request->q;
    Search search = {query, NULL, kinds_sought(request, &name), arena_new_array(query->arena, sizeof(Candidate))};
    Seeker *seeker = seeker_new(query->arena, name.plain, request->match, error);
    const GArray *all_names = seeker ? names_load(query, search.kinds, error) : NULL;
    if (!all_names)
        return false;
    if (((*name.plain || name_is_qualified(&name)) && !gather_candidates(&search, seeker, all_names, error)) ||
        !settle(query, search.candidates, search.candidates->len, is_doubtful, error))
        return false;
    filter_by_place(query, search.candidates);
    if ((name_is_qualified(&name) || request_has(request, TAKES(IN) | TAKES(ROLE))) &&
        !filter_by_terms(query, &name, search.candidates, error))
        return false;

    Window window = page_window(request, search.candidates->len);
    if (!rank_best(query, search.candidates, window.end, error))
        return false;
    for (uint32_t i = window.first; i < window.end; i++)
        g_ptr_array_add(selection->subjects, &g_array_index(search.candidates, Candidate, i).symbol);
    selection->is_ranked = true;
    selection->total_symbols = window.total;
    return add_locations(query, selection, error);
}
