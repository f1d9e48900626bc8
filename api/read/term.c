#include "api/read/term.h"

#include "api/read/amend.h"

/* Bounds the size of one statement and of its result. */
#define NAMES_PER_TRIP 1024

typedef struct {
    Term term;
    Manifest *manifest;
    GPtrArray *postings;
    Tie *ties;
    uint32_t *numbers; /* every part's entries */
    size_t bytes;
    char name[];
} OwnedTerm;

static void free_term(void *data)
{
    OwnedTerm *owned = data;
    g_free(owned->term.entries);
    g_free(owned->term.parts);
    g_clear_pointer(&owned->term.spelled_documents, g_array_unref);
    g_clear_pointer(&owned->term.amendments, g_string_chunk_free);
    g_ptr_array_unref(owned->postings);
    manifest_unref(owned->manifest);
    g_free(owned->ties);
    g_free(owned->numbers);
    g_free(owned);
}

static int compare_ids(const void *left, const void *right)
{
    uint64_t a = ((const Entry *)left)->symbol.id, b = ((const Entry *)right)->symbol.id;
    return (a > b) - (a < b);
}

static int compare_documents(const void *left, const void *right)
{
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

const Entry *term_find(const Term *term, uint64_t id)
{
    Entry key = {.symbol.id = id};
    return term->entry_count ? bsearch(&key, term->entries, term->entry_count, sizeof key, compare_ids) : NULL;
}

const Entry *term_find_symbol(const Term *term, const Symbol *symbol)
{
    const Entry *entry = term_find(term, symbol->id);
    return entry && symbol_equal(&entry->symbol, symbol) ? entry : NULL;
}

bool term_is_spelled_in(const Term *term, uint32_t document)
{
    return term->spelled_documents &&
           g_array_binary_search(term->spelled_documents, &document, compare_documents, NULL);
}

uint32_t site_rank(const Manifest *manifest, Site site)
{
    if (site.document == NO_DOCUMENT)
        return UINT32_MAX;
    return !(site.roles & ROLE_DEFINITION) << 3 | !!(site.roles & ROLE_MACRO_BODY) << 2 |
           manifest->documents[site.document].parsed;
}

/* A symbol as one segment has it, while the term is built. */
typedef struct {
    Entry entry;                                  /* first, so that tallies sort as entries do */
    uint32_t number;                              /* in OwnedTerm.numbers */
    uint32_t body_definitions, body_declarations; /* which only repeat what an expansion makes */
    uint32_t lacking[2]; /* of its definitions and its declarations, how many hits the snapshot lacks */
    uint32_t last_document;
    Position last;
} Tally;

static bool is_better(const Manifest *manifest, Site a, Site b)
{
    uint32_t rank = site_rank(manifest, a), other = site_rank(manifest, b);
    return rank < other || (rank == other && a.document < b.document);
}

static void count_hit(const Manifest *manifest, Tally *tally, Site site)
{
    Entry *entry = &tally->entry;
    entry->roles |= site.roles;
    if (site.roles & ROLE_REFERENCE)
        entry->uses++;
    else
        tally->lacking[!(site.roles & ROLE_DEFINITION)]--;
    entry->first_document = MIN(entry->first_document, site.document);
    if (!(site.roles & ROLE_REFERENCE) && is_better(manifest, site, entry->location))
        entry->location = site;
    if (tally->last_document == site.document && position_compare(tally->last, site.at) == 0)
        return;
    tally->last_document = site.document;
    tally->last = site.at;
    if (site.roles & ROLE_REFERENCE)
        entry->references++;
    else if (site.roles & ROLE_DEFINITION)
        ++*(site.roles & ROLE_MACRO_BODY ? &tally->body_definitions : &entry->definitions);
    else
        ++*(site.roles & ROLE_MACRO_BODY ? &tally->body_declarations : &entry->declarations);
}

static void count_spelled(Term *term, uint32_t document, const Shape *shape, uint32_t count)
{
    if (shape->roles & ROLE_DEFINITION) {
        term->spelled_definitions += count;
        return;
    }
    term->spelled_references += count;
    if (!term->spelled_documents)
        term->spelled_documents = g_array_new(false, false, sizeof document);
    GArray *documents = term->spelled_documents;
    if (documents->len == 0 || g_array_index(documents, uint32_t, documents->len - 1) != document)
        g_array_append_val(documents, document);
}

/* A segment describes a symbol by the best of its documents, and has the flags of them all. */
static uint32_t doubts_of(const Tally *tally)
{
    bool lacks_any = tally->lacking[0] || tally->lacking[1];
    bool may_lack_best = tally->entry.roles & ROLE_DEFINITION ? tally->lacking[0] : lacks_any;
    return (may_lack_best ? DOUBT_DESCRIPTION : 0) |
           (lacks_any && tally->entry.symbol.flags & SYMBOL_KEPT ? DOUBT_KEPT : 0);
}

static void tally_part(OwnedTerm *owned, const Postings *postings, Tally *tallies)
{
    for (const Shape *shape = postings->shapes; shape < postings->shapes + postings->shape_count; shape++)
        if (shape->symbol != NO_SYMBOL && !(shape->roles & ROLE_REFERENCE))
            tallies[shape->symbol].lacking[!(shape->roles & ROLE_DEFINITION)] += shape->count;
    for (PostingsCursor cursor = postings_cursor(postings); postings_next_document(&cursor);) {
        if (cursor.shape != SHAPE_MIXED && postings->shapes[cursor.shape].symbol == NO_SYMBOL) {
            count_spelled(&owned->term, cursor.document, &postings->shapes[cursor.shape], cursor.count);
            continue;
        }
        for (HitCursor hits = cursor.hits; hits_next(&hits);) {
            const Shape *shape = &postings->shapes[hits.hit.shape];
            if (shape->symbol == NO_SYMBOL)
                count_spelled(&owned->term, cursor.document, shape, 1);
            else
                count_hit(owned->manifest, &tallies[shape->symbol],
                          (Site){hits.hit.at, cursor.document, hits.hit.function, shape->length, shape->roles});
        }
    }
    for (uint32_t i = 0; i < postings->relation_count; i++) {
        Entry *entry = &tallies[postings->relations[i].symbol].entry;
        uint32_t document = postings->segment->documents[postings->relations[i].document];
        entry->first_document = MIN(entry->first_document, document);
    }
    for (uint32_t i = 0; i < postings->symbol_count; i++)
        tallies[i].entry.doubts = doubts_of(&tallies[i]);
}

/* The description that goes with the better location wins. */
static void merge_tally(const Manifest *manifest, Tally *sum, Tally other)
{
    if (is_better(manifest, other.entry.location, sum->entry.location)) {
        Tally better = other;
        other = *sum;
        *sum = better;
    }
    Entry *entry = &sum->entry;
    entry->symbol.flags |= other.entry.symbol.flags & ~SYMBOL_EXTERNAL;
    entry->doubts |= other.entry.doubts & (*entry->signature ? DOUBT_KEPT : DOUBT_KEPT | DOUBT_DESCRIPTION);
    entry->signature = *entry->signature ? entry->signature : other.entry.signature;
    entry->uses += other.entry.uses;
    entry->definitions += other.entry.definitions;
    entry->declarations += other.entry.declarations;
    entry->references += other.entry.references;
    entry->roles |= other.entry.roles;
    entry->first_document = MIN(entry->first_document, other.entry.first_document);
    sum->body_definitions += other.body_definitions;
    sum->body_declarations += other.body_declarations;
}

static void make_entries(OwnedTerm *owned, Tally *tallies, uint32_t count)
{
    Term *term = &owned->term;
    if (term->part_count > 1 && count)
        qsort(tallies, count, sizeof *tallies, compare_ids);
    term->entries = g_new(Entry, count);
    for (uint32_t i = 0; i < count;) {
        Tally sum = {.entry.first_document = NO_DOCUMENT};
        for (uint64_t id = tallies[i].entry.symbol.id; i < count && tallies[i].entry.symbol.id == id; i++) {
            bool is_live = tallies[i].entry.first_document != NO_DOCUMENT;
            owned->numbers[tallies[i].number] = is_live ? term->entry_count : NO_ENTRY;
            if (is_live && sum.entry.first_document == NO_DOCUMENT)
                sum = tallies[i];
            else if (is_live)
                merge_tally(owned->manifest, &sum, tallies[i]);
        }
        if (sum.entry.first_document == NO_DOCUMENT)
            continue;
        sum.entry.definitions = sum.entry.definitions ? sum.entry.definitions : sum.body_definitions;
        sum.entry.declarations = sum.entry.declarations ? sum.entry.declarations : sum.body_declarations;
        term->entries[term->entry_count++] = sum.entry;
    }
}

static int compare_ties(const void *left, const void *right)
{
    const Tie *a = left, *b = right;
    if (a->entry != b->entry)
        return a->entry < b->entry ? -1 : 1;
    if (a->kind != b->kind || a->is_incoming != b->is_incoming)
        return (int)(a->kind * 2 + a->is_incoming) - (int)(b->kind * 2 + b->is_incoming);
    return (a->other > b->other) - (a->other < b->other);
}

static void make_ties(OwnedTerm *owned, uint32_t most)
{
    Term *term = &owned->term;
    Tie *ties = owned->ties = g_new(Tie, most);
    uint32_t count = 0, kept = 0;
    for (const TermPart *part = term->parts; part < term->parts + term->part_count; part++)
        for (uint32_t i = 0; i < part->postings->relation_count; i++) {
            const PostedRelation *relation = &part->postings->relations[i];
            if (part->postings->segment->documents[relation->document] != NO_DOCUMENT)
                ties[count++] = (Tie){relation->kind, relation->is_incoming, part->entries[relation->symbol],
                                      relation->other, relation->other_name};
        }
    if (count)
        qsort(ties, count, sizeof *ties, compare_ties);
    for (uint32_t i = 0; i < count; i++) {
        if (kept && compare_ties(&ties[kept - 1], &ties[i]) == 0)
            continue;
        Entry *entry = &term->entries[ties[i].entry];
        if (entry->tie_count++ == 0)
            entry->ties = &ties[kept];
        ties[kept++] = ties[i];
    }
}

static OwnedTerm *build_term(const Manifest *manifest, const char *name, GPtrArray *postings)
{
    OwnedTerm *owned = g_malloc0(sizeof *owned + strlen(name) + 1);
    Term *term = &owned->term;
    term->name = memcpy(owned->name, name, strlen(name) + 1);
    owned->manifest = manifest_ref((Manifest *)manifest);
    owned->postings = g_ptr_array_ref(postings);

    uint32_t symbols = 0, relations = 0;
    owned->bytes = 2 * sizeof *owned;
    for (guint i = 0; i < postings->len; i++) {
        const Postings *part = postings->pdata[i];
        symbols += part->symbol_count;
        relations += part->relation_count;
        owned->bytes += sizeof *part + g_bytes_get_size(part->storage) + part->shape_count * sizeof(Shape) +
                        part->document_count * sizeof(uint32_t);
    }
    owned->bytes +=
        symbols * (sizeof(Entry) + sizeof(PostedSymbol)) + relations * (sizeof(Tie) + sizeof(PostedRelation));

    g_autofree Tally *tallies = g_new(Tally, symbols + 1);
    owned->numbers = g_new(uint32_t, symbols + 1);
    term->parts = g_new(TermPart, postings->len);
    for (uint32_t first = 0; term->part_count < postings->len; term->part_count++) {
        const Postings *part = postings->pdata[term->part_count];
        for (uint32_t i = 0; i < part->symbol_count; i++) {
            const PostedSymbol *posted = &part->symbols[i];
            tallies[first + i] = (Tally){
                .entry = {.symbol = {posted->id, term->name, manifest->project, posted->kind, posted->flags},
                          .parent = posted->parent,
                          .qualified_name = posted->qualified_name,
                          .signature = posted->signature,
                          .first_document = NO_DOCUMENT,
                          .location.document = NO_DOCUMENT},
                .number = first + i,
                .last_document = NO_DOCUMENT,
            };
        }
        tally_part(owned, part, tallies + first);
        term->parts[term->part_count] = (TermPart){part, owned->numbers + first};
        first += part->symbol_count;
    }
    if (term->part_count > 1 && term->spelled_documents)
        g_array_sort(term->spelled_documents, compare_documents);
    make_entries(owned, tallies, symbols);
    make_ties(owned, relations);
    return owned;
}

struct Terms {
    const Query *query;
    Arena *arena;
    Snapshot *snapshots;
    uint32_t snapshot_count;
    GHashTable *rows;   /* from a name to its terms */
    GPtrArray *pending; /* names */
};

static Terms *new_terms(const Query *query, Arena *arena, uint32_t first, uint32_t end)
{
    Terms *terms = arena_allocate(arena, sizeof *terms);
    *terms = (Terms){query,
                     arena,
                     query->snapshots + first,
                     end - first,
                     arena_new_table(arena, g_str_hash, g_str_equal),
                     arena_new_pointers(arena)};
    return terms;
}

Terms *terms_new(const Query *query, Arena *arena)
{
    return new_terms(query, arena, 0, query->snapshot_count);
}

Terms *terms_new_elsewhere(const Query *query, Arena *arena)
{
    return new_terms(query, arena, query->snapshot_count, query->visible_count);
}

void terms_want(Terms *terms, const char *name)
{
    if (g_hash_table_contains(terms->rows, name))
        return;
    char *copy = arena_copy(terms->arena, name, strlen(name));
    g_hash_table_insert(terms->rows, copy, arena_array(terms->arena, const Term *, terms->snapshot_count + 1));
    g_ptr_array_add(terms->pending, copy);
}

void terms_want_symbols(Terms *terms, const GPtrArray *symbols)
{
    for (guint i = 0; i < symbols->len; i++)
        terms_want(terms, ((const Symbol *)symbols->pdata[i])->name);
}

static const Term **slot_of(const Terms *terms, const char *name, uint32_t index)
{
    return (const Term **)g_hash_table_lookup(terms->rows, name) + index;
}

static CacheKey key_of(const Snapshot *snapshot, const char *name)
{
    return (CacheKey){CACHED_TERM, snapshot->project, snapshot->id, name};
}

static bool load_missing(Terms *terms, uint32_t index, const char *const *names, size_t count, GError **error)
{
    const Query *query = terms->query;
    const Snapshot *snapshot = &terms->snapshots[index];
    g_autoptr(GPtrArray) loaded = postings_load_many(query->database, snapshot->manifest, names, count, error);
    if (!loaded)
        return false;
    g_autoptr(GPtrArray) built = g_ptr_array_new_full(count, free_term);
    for (size_t i = 0; i < count; i++)
        g_ptr_array_add(built, build_term(snapshot->manifest, names[i], loaded->pdata[i]));
    if (!terms_amend(query, snapshot, (Term **)built->pdata, count, error))
        return false;
    g_ptr_array_set_free_func(built, NULL);
    for (size_t i = 0; i < count; i++) {
        OwnedTerm *owned = built->pdata[i];
        *slot_of(terms, names[i], index) =
            cache_put(query->cache, terms->arena, key_of(snapshot, names[i]), owned, owned->bytes, free_term);
    }
    return true;
}

bool terms_fetch(Terms *terms, GError **error)
{
    /* The time limit also holds for a query that the cache serves. */
    if (!database_may_go_on(terms->query->database, error))
        return false;
    for (uint32_t index = 0; index < terms->snapshot_count && terms->pending->len; index++) {
        Snapshot *snapshot = &terms->snapshots[index];
        if (!snapshot_open(terms->query, snapshot, error))
            return false;
        g_autoptr(GPtrArray) missing = g_ptr_array_new();
        for (guint i = 0; i < terms->pending->len; i++) {
            char *name = terms->pending->pdata[i];
            const Term **slot = slot_of(terms, name, index);
            *slot = cache_get(terms->query->cache, terms->arena, key_of(snapshot, name));
            if (!*slot)
                g_ptr_array_add(missing, name);
        }
        for (guint first = 0; first < missing->len; first += NAMES_PER_TRIP)
            if (!load_missing(terms, index, (const char *const *)missing->pdata + first,
                              MIN(missing->len - first, NAMES_PER_TRIP), error))
                return false;
    }
    g_ptr_array_set_size(terms->pending, 0);
    return true;
}

const Term *const *terms_of(const Terms *terms, const char *name)
{
    return slot_of(terms, name, 0);
}

const Term *const *terms_lookup(Terms *terms, const char *name, GError **error)
{
    terms_want(terms, name);
    return terms_fetch(terms, error) ? terms_of(terms, name) : NULL;
}
