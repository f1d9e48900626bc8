#include "api/search/candidates.h"

#include "common/terms.h"

/* More would narrow a search less than they cost to fetch. */
#define MAX_GRAMS_A_STRING 24
#define MAX_GRAMS 512

/* The grams of one pattern in one segment. */
typedef struct {
    const Query *query;
    const Manifest *manifest;
    const Segment *segment;
    GHashTable *entries; /* by gram: a GBytes, or NULL until it is fetched */
    uint32_t chunk_count;
    size_t words;
} Lookup;

/* Returns how many it wrote: all of a short string's, and some from all over a long one. */
static size_t list_grams(const TextNeed *need, Gram grams[MAX_GRAMS_A_STRING])
{
    if (need->type == NEED_NON_ASCII) {
        grams[0] = GRAM_NON_ASCII;
        return 1;
    }
    size_t size = strlen(need->string), places = size < 3 ? 1 : size - 2, count = MIN(places, MAX_GRAMS_A_STRING);
    for (size_t i = 0; i < count; i++) {
        const char *start = need->string + (count > 1 ? i * (places - 1) / (count - 1) : 0);
        grams[i] = GRAM(gram_symbol(start[0]), size > 1 ? gram_symbol(start[1]) : SYMBOL_ANY,
                        size > 2 ? gram_symbol(start[2]) : SYMBOL_ANY);
    }
    return count;
}

static void want_grams(const Lookup *lookup, const TextNeed *need)
{
    for (guint i = 0; need->parts && i < need->parts->len; i++)
        want_grams(lookup, need->parts->pdata[i]);
    Gram grams[MAX_GRAMS_A_STRING];
    for (size_t i = need->parts ? 0 : list_grams(need, grams);
         i-- > 0 && g_hash_table_size(lookup->entries) < MAX_GRAMS;)
        g_hash_table_insert(lookup->entries, GUINT_TO_POINTER(grams[i]), NULL);
}

static CacheKey key_of(const Lookup *lookup, Gram gram)
{
    return (CacheKey){CACHED_GRAM, lookup->manifest->project, lookup->segment->id,
                      arena_printf(lookup->query->scratch, "%x", gram)};
}

/* Turns each document's count of chunks into the number of its first, and adds the number of all. */
static GBytes *sum_chunk_counts(const Segment *segment, GBytes *entry)
{
    Reader reader = reader_of(g_bytes_get_data(entry, NULL), g_bytes_get_size(entry));
    uint32_t *firsts = g_new0(uint32_t, segment->document_count + 1);
    for (uint32_t i = 0; i < segment->document_count; i++)
        firsts[i + 1] = firsts[i] + read_varint(&reader);
    return g_bytes_new_take(firsts, (segment->document_count + 1) * sizeof *firsts);
}

static bool fetch_grams(const Lookup *lookup, GError **error)
{
    const Query *query = lookup->query;
    g_autoptr(GPtrArray) terms = g_ptr_array_new_with_free_func((GDestroyNotify)g_byte_array_unref);
    g_autoptr(GPtrArray) missing = g_ptr_array_new();
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, lookup->entries);
    for (void *gram; g_hash_table_iter_next(&iterator, &gram, NULL);) {
        const void *cached = cache_get(query->cache, query->scratch, key_of(lookup, GPOINTER_TO_UINT(gram)));
        g_hash_table_iter_replace(&iterator, (void *)cached);
        if (!cached) {
            g_ptr_array_add(missing, gram);
            g_ptr_array_add(terms, term_set_gram(g_byte_array_new(), GPOINTER_TO_UINT(gram)));
        }
    }
    if (terms->len == 0)
        return true;

    Manifest alone = {.project = lookup->manifest->project, .segment_count = 1, .segments = (Segment *)lookup->segment};
    g_autoptr(GPtrArray) loaded = terms_load(query->database, &alone, terms, error);
    for (guint i = 0; loaded && i < loaded->len; i++) {
        Gram gram = GPOINTER_TO_UINT(missing->pdata[i]);
        GBytes *entry = loaded->pdata[i];
        if (gram == GRAM_CHUNK_COUNTS && !entry)
            return raise_damaged(error);
        entry = gram == GRAM_CHUNK_COUNTS ? sum_chunk_counts(lookup->segment, entry)
                : entry                   ? g_bytes_ref(entry)
                                          : g_bytes_new(NULL, 0);
        g_hash_table_insert(lookup->entries, missing->pdata[i],
                            (void *)cache_put(query->cache, query->scratch, key_of(lookup, gram), entry,
                                              g_bytes_get_size(entry), (GDestroyNotify)g_bytes_unref));
    }
    return loaded != NULL;
}

/* A gram that was not fetched may be anywhere. */
static bool read_gram(const Lookup *lookup, Gram gram, uint64_t *chunks)
{
    GBytes *entry = g_hash_table_lookup(lookup->entries, GUINT_TO_POINTER(gram));
    if (entry)
        return gram_entry_decode(g_bytes_get_data(entry, NULL), g_bytes_get_size(entry), chunks, lookup->chunk_count);
    memset(chunks, 0xFF, lookup->words * sizeof *chunks);
    return true;
}

/* Overwrites `chunks`. False if an entry is malformed. */
static bool evaluate(const Lookup *lookup, const TextNeed *need, uint64_t *chunks)
{
    bool is_any = need && need->type == NEED_ANY;
    memset(chunks, is_any ? 0 : 0xFF, lookup->words * sizeof *chunks);
    Gram grams[MAX_GRAMS_A_STRING];
    size_t count = !need ? 0 : need->parts ? need->parts->len : list_grams(need, grams);
    g_autofree uint64_t *part = g_new(uint64_t, lookup->words);
    for (size_t i = 0; i < count; i++) {
        if (!(need->parts ? evaluate(lookup, need->parts->pdata[i], part) : read_gram(lookup, grams[i], part)))
            return false;
        for (size_t k = 0; k < lookup->words; k++)
            chunks[k] = is_any ? chunks[k] | part[k] : chunks[k] & part[k];
    }
    return true;
}

static bool renumber(const Lookup *lookup, const uint32_t *firsts, const uint64_t *chunks, const Candidates *candidates)
{
    uint32_t count = lookup->chunk_count;
    for (uint32_t chunk = 0, number = 0; (chunk = bits_next(chunks, chunk, count)) < count; chunk++) {
        while (firsts[number + 1] <= chunk)
            number++;
        uint32_t document = lookup->segment->documents[number];
        if (document == NO_DOCUMENT)
            continue;
        if (chunk - firsts[number] >= lookup->manifest->documents[document].chunk_count)
            return false;
        bits_add(candidates->documents, document);
        bits_add(candidates->chunks, lookup->manifest->documents[document].first_chunk + chunk - firsts[number]);
    }
    return true;
}

static bool add_segment(Lookup *lookup, const Pattern *pattern, const Candidates *candidates, GError **error)
{
    g_hash_table_insert(lookup->entries, GUINT_TO_POINTER(GRAM_CHUNK_COUNTS), NULL);
    if (pattern_ignores_case(pattern))
        g_hash_table_insert(lookup->entries, GUINT_TO_POINTER(GRAM_ODD_CASE), NULL);
    if (pattern_need(pattern))
        want_grams(lookup, pattern_need(pattern));
    if (!fetch_grams(lookup, error))
        return false;

    const uint32_t *firsts =
        g_bytes_get_data(g_hash_table_lookup(lookup->entries, GUINT_TO_POINTER(GRAM_CHUNK_COUNTS)), NULL);
    lookup->chunk_count = firsts[lookup->segment->document_count];
    lookup->words = bits_words(lookup->chunk_count);
    uint64_t *chunks = arena_array(lookup->query->scratch, uint64_t, 2 * lookup->words), *odd = chunks + lookup->words;
    if (!evaluate(lookup, pattern_need(pattern), chunks) ||
        (pattern_ignores_case(pattern) && !read_gram(lookup, GRAM_ODD_CASE, odd)))
        return raise_damaged(error);
    for (size_t i = 0; i < lookup->words; i++)
        chunks[i] |= odd[i];
    return renumber(lookup, firsts, chunks, candidates) || raise_damaged(error);
}

bool candidates_find(const Query *query, const Snapshot *snapshot, const Pattern *pattern, Candidates *candidates,
                     GError **error)
{
    const Manifest *manifest = snapshot->manifest;
    *candidates = (Candidates){arena_array(query->arena, uint64_t, bits_words(manifest->chunk_count)),
                               arena_array(query->arena, uint64_t, bits_words(manifest->document_count))};
    for (uint32_t i = 0; i < manifest->segment_count; i++) {
        ArenaMark mark = arena_mark(query->scratch);
        Lookup lookup = {query, manifest, &manifest->segments[i],
                         .entries = arena_new_table(query->scratch, NULL, NULL)};
        if (!add_segment(&lookup, pattern, candidates, error))
            return false;
        arena_rewind(query->scratch, mark);
    }
    return true;
}
