#include "api/read/names.h"

typedef struct {
    Dictionary *dictionary;
    Sketch *sketch;
} Sketched;

static void free_sketched(void *data)
{
    Sketched *sketched = data;
    dictionary_unref(sketched->dictionary);
    g_free(sketched->sketch);
    g_free(sketched);
}

static const Sketched *get_dictionary(const Query *query, int32_t project, int64_t segment, DictionaryClass class,
                                      GError **error)
{
    CacheKey key = {CACHED_DICTIONARY, project, segment, class == DICTIONARY_LOCAL ? "local" : "global"};
    const Sketched *cached = cache_get(query->cache, query->arena, key);
    if (cached)
        return cached;
    /* A large one takes seconds to load, in which each keystroke of a search box would load its own. */
    static GMutex locks[64];
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&locks[(uint64_t)segment % G_N_ELEMENTS(locks)]);
    if ((cached = cache_get(query->cache, query->arena, key)))
        return cached;
    Dictionary *dictionary = dictionary_load(query->database, project, segment, class, error);
    if (!dictionary)
        return NULL;
    size_t bytes;
    Sketched *sketched = g_new(Sketched, 1);
    *sketched = (Sketched){dictionary, sketch_new(dictionary, &bytes)};
    return cache_put(query->cache, query->arena, key, sketched, bytes + g_bytes_get_size(dictionary->storage),
                     free_sketched);
}

static const uint8_t *get_parsed(const Query *query, const Manifest *manifest)
{
    CacheKey key = {CACHED_PARSED, manifest->project, manifest->snapshot, ""};
    const uint8_t *cached = cache_get(query->cache, query->arena, key);
    if (cached)
        return cached;
    uint8_t *parsed = g_malloc(manifest->document_count + 1);
    for (uint32_t i = 0; i < manifest->document_count; i++)
        parsed[i] = manifest->documents[i].parsed;
    return cache_put(query->cache, query->arena, key, parsed, manifest->document_count, g_free);
}

static int compare_names(const void *left, const void *right)
{
    const Names *a = left, *b = right;
    if (a->snapshot != b->snapshot)
        return a->snapshot < b->snapshot ? -1 : 1;
    return (a->dictionary->count.symbols > b->dictionary->count.symbols) -
           (a->dictionary->count.symbols < b->dictionary->count.symbols);
}

GArray *names_load(const Query *query, uint32_t kinds, GError **error)
{
    GArray *all = arena_new_array(query->arena, sizeof(Names));
    for (const Snapshot *snapshot = query->snapshots; snapshot < query->snapshots + query->snapshot_count; snapshot++)
        for (uint32_t i = 0; i < snapshot->manifest->segment_count; i++)
            for (DictionaryClass class = 0; class < DICTIONARY_CLASSES; class++) {
                if (!(kinds & (class == DICTIONARY_LOCAL ? KINDS_IN_LOCAL_DICTIONARY : ~KINDS_IN_LOCAL_DICTIONARY)))
                    continue;
                const Segment *segment = &snapshot->manifest->segments[i];
                const Sketched *found = get_dictionary(query, snapshot->project, segment->id, class, error);
                if (!found)
                    return NULL;
                Names names = {snapshot, segment, found->dictionary, found->sketch,
                               get_parsed(query, snapshot->manifest)};
                g_array_append_val(all, names);
            }
    g_array_sort(all, compare_names);
    return all;
}

static uint32_t document_at(const Names *names, uint32_t index)
{
    return names->segment->documents[names->dictionary->documents[index]];
}

static uint32_t end_of_documents(const DictionarySymbol *symbol)
{
    return symbol[1].first_document - symbol->has_user;
}

bool names_show_use(const Names *names, const DictionarySymbol *symbol)
{
    if (names->segment->is_whole)
        return symbol->uses > 0;
    return symbol->has_user && document_at(names, end_of_documents(symbol)) != NO_DOCUMENT;
}

Standing names_standing(const Names *names, const DictionarySymbol *symbol)
{
    uint32_t first = symbol->first_document, end = end_of_documents(symbol);
    while (!names->segment->is_whole && first < end && document_at(names, first) == NO_DOCUMENT)
        first++;
    if (first < symbol->first_document + symbol->definitions)
        return STANDING_DEFINED;
    if (first < end)
        return symbol->is_declared ? STANDING_DECLARED : STANDING_USED;
    return symbol->has_user ? STANDING_DOUBTFUL : STANDING_ABSENT;
}

uint32_t names_find_home(const Query *query, const Names *names, const DictionarySymbol *symbol)
{
    uint32_t home = NO_DOCUMENT, end = symbol->is_declared ? end_of_documents(symbol) : symbol->first_document;
    for (uint32_t i = symbol->first_document; i < end; i++) {
        uint32_t document = document_at(names, i);
        if (document == NO_DOCUMENT)
            continue;
        if (i < symbol->first_document + symbol->definitions)
            end = symbol->first_document + symbol->definitions;
        if ((home == NO_DOCUMENT || names->parsed[document] < names->parsed[home]) &&
            query_admits_file(query, (File){names->snapshot, document}))
            home = document;
    }
    return home;
}
