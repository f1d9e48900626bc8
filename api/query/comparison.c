#include "api/query/comparison.h"

#include "api/read/shelf.h"

#define SYMBOLS_PER_BATCH 1024

/* One symbol's declarations in the documents that differ, the best location first. */
typedef struct {
    uint64_t id; /* first, as the key */
    Declaration *sides[SIDES];
} Sightings;

typedef struct {
    const Query *const *queries;
    Arena *arena;
    uint32_t kinds;
    GArray *files[SIDES];
    Side side; /* that is being read */
    GHashTable *by_id;
    GPtrArray *all; /* of Sightings, in order of first sight, so that every page pairs them alike */
    GArray *alterations;
} Comparison;

static void list_differing(Comparison *comparison)
{
    File old = {comparison->queries[OLD]->snapshots, 0}, new = {comparison->queries[NEW]->snapshots, 0};
    uint32_t old_count = old.snapshot->manifest->document_count, new_count = new.snapshot->manifest->document_count;
    while (old.document < old_count || new.document < new_count) {
        int order = old.document == old_count   ? 1
                    : new.document == new_count ? -1
                                                : strcmp(file_path(old), file_path(new));
        bool differs = order || memcmp(&file_document(old)->key, &file_document(new)->key, sizeof(Digest)) != 0;
        if (differs && order <= 0 && file_document(old)->has_facts)
            g_array_append_val(comparison->files[OLD], old);
        if (differs && order >= 0 && file_document(new)->has_facts)
            g_array_append_val(comparison->files[NEW], new);
        old.document += order <= 0;
        new.document += order >= 0;
    }
}

static const char *keep_string(Arena *arena, const Facts *facts, uint32_t offset)
{
    return arena_copy(arena, facts_string(facts, offset), strlen(facts_string(facts, offset)));
}

static void add_declaration(Comparison *comparison, File file, const Facts *facts, const Occurrence *occurrence)
{
    Arena *arena = comparison->arena;
    const SymbolRecord *record = &facts->symbols[occurrence->symbol];
    Sightings *sightings = g_hash_table_lookup(comparison->by_id, &record->id);
    if (!sightings) {
        sightings = arena_array(arena, Sightings, 1);
        sightings->id = record->id;
        g_hash_table_add(comparison->by_id, sightings);
        g_ptr_array_add(comparison->all, sightings);
    }
    Declaration *declaration = arena_allocate(arena, sizeof *declaration);
    *declaration = (Declaration){
        symbol_from_facts(facts, occurrence->symbol, file.snapshot->project),
        keep_string(arena, facts, record->qualified_name ? record->qualified_name : record->name),
        keep_string(arena, facts, record->signature),
        file_path(file),
        .site = {occurrence->at, file.document, occurrence->function, occurrence->length, occurrence->roles},
    };
    declaration->symbol.name = keep_string(arena, facts, record->name);

    const Manifest *manifest = file.snapshot->manifest;
    Declaration **place = &sightings->sides[comparison->side];
    if (*place && site_rank(manifest, (*place)->site) <= site_rank(manifest, declaration->site))
        place = &(*place)->next;
    declaration->next = *place;
    *place = declaration;
}

static bool read_declarations(size_t index, const Facts *facts, void *data, GError **error G_GNUC_UNUSED)
{
    Comparison *comparison = data;
    for (const Occurrence *next = facts->occurrences; next < facts->occurrences + facts->count.occurrences; next++) {
        const SymbolRecord *record = &facts->symbols[next->symbol];
        if (!(next->roles & ROLE_REFERENCE) && record->id && kind_is(record->kind, comparison->kinds))
            add_declaration(comparison, g_array_index(comparison->files[comparison->side], File, index), facts, next);
    }
    return true;
}

/* The best of the declarations whose signature none of the others has, or NULL. */
static const Declaration *find_unmatched(const Manifest *manifest, const Declaration *list, const Declaration *others)
{
    if (!list->next && !others->next)
        return *list->signature && !g_str_equal(list->signature, others->signature) ? list : NULL;
    g_autoptr(GHashTable) signatures = g_hash_table_new(g_str_hash, g_str_equal);
    for (; others; others = others->next)
        g_hash_table_add(signatures, (char *)others->signature);
    const Declaration *best = NULL;
    for (; list; list = list->next)
        if (*list->signature && !g_hash_table_contains(signatures, list->signature) &&
            (!best || site_rank(manifest, list->site) < site_rank(manifest, best->site)))
            best = list;
    return best;
}

/* One more prototype, or one fewer, is no change: a signature must have given way to another. */
static void settle_kept(Comparison *comparison, Sightings *sightings)
{
    Alteration alteration;
    for (Side side = 0; side < SIDES; side++)
        alteration.sides[side] = find_unmatched(comparison->queries[side]->snapshots->manifest, sightings->sides[side],
                                                sightings->sides[!side]);
    if (alteration.sides[OLD] && alteration.sides[NEW])
        g_array_append_val(comparison->alterations, alteration);
}

/* Of those seen on one side alone, leaves the ones that the other version does not declare in a shared document. */
static GPtrArray *list_unique(const Comparison *comparison, Side side, GError **error)
{
    const Query *other = comparison->queries[!side];
    GPtrArray *unique = arena_new_pointers(comparison->arena);
    for (guint i = 0; i < comparison->all->len; i++) {
        const Sightings *sightings = comparison->all->pdata[i];
        if (!sightings->sides[!side])
            g_ptr_array_add(unique, sightings->sides[side]);
    }
    Declaration **all = (Declaration **)unique->pdata;
    guint kept = 0;
    for (guint first = 0, end; first < unique->len; first = end) {
        ArenaMark mark = arena_mark(other->scratch);
        Terms *terms = terms_new(other, other->scratch);
        end = MIN(first + SYMBOLS_PER_BATCH, unique->len);
        for (guint i = first; i < end; i++)
            terms_want(terms, all[i]->symbol.name);
        if (!terms_fetch(terms, error))
            return NULL;
        for (guint i = first; i < end; i++) {
            const Entry *entry = term_find(terms_of(terms, all[i]->symbol.name)[0], all[i]->symbol.id);
            if (!entry || entry->location.document == NO_DOCUMENT)
                all[kept++] = all[i];
        }
        arena_rewind(other->scratch, mark);
    }
    g_ptr_array_set_size(unique, (int)kept);
    return unique;
}

/*
 * An id depends on the file of a static and on the parameters of an overload, so a move or a new signature can look
 * like a removal and an addition. These are the ways in which two such can be one symbol, the surest first.
 */
typedef enum { SAME_IN_PLACE, MOVED, CHANGED_IN_PLACE, CHANGED_ELSEWHERE, KINSHIP_COUNT } Kinship;

static char *kinship_key(const Declaration *declaration, Kinship kinship)
{
    bool is_in_place = kinship == SAME_IN_PLACE || kinship == CHANGED_IN_PLACE ||
                       (kinship == CHANGED_ELSEWHERE && declaration->symbol.flags & SYMBOL_PRIVATE);
    return g_strdup_printf("%d\n%s\n%s\n%s", declaration->symbol.kind, declaration->qualified_name,
                           kinship <= MOVED ? declaration->signature : "", is_in_place ? declaration->path : "");
}

typedef struct {
    GArray *indexes[SIDES];
} Namesakes;

static void namesakes_free(void *data)
{
    Namesakes *namesakes = data;
    for (Side side = 0; side < SIDES; side++)
        g_array_unref(namesakes->indexes[side]);
    g_free(namesakes);
}

/* Takes the pairs out of the lists, leaving NULL. A change of signature is taken only where it is the one reading. */
static void pair_off(Comparison *comparison, GPtrArray *const unique[SIDES], Kinship kinship)
{
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, namesakes_free);
    for (Side side = 0; side < SIDES; side++)
        for (guint i = 0; i < unique[side]->len; i++) {
            g_autofree char *key = unique[side]->pdata[i] ? kinship_key(unique[side]->pdata[i], kinship) : NULL;
            Namesakes *namesakes = key ? g_hash_table_lookup(by_key, key) : NULL;
            if (key && !namesakes && side == OLD) {
                namesakes = g_new(Namesakes, 1);
                *namesakes = (Namesakes){{g_array_new(false, false, sizeof i), g_array_new(false, false, sizeof i)}};
                g_hash_table_insert(by_key, g_steal_pointer(&key), namesakes);
            }
            if (namesakes)
                g_array_append_val(namesakes->indexes[side], i);
        }

    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, by_key);
    for (Namesakes *namesakes; g_hash_table_iter_next(&iterator, NULL, (void **)&namesakes);) {
        guint old_count = namesakes->indexes[OLD]->len, new_count = namesakes->indexes[NEW]->len;
        guint pairs = kinship <= MOVED ? MIN(old_count, new_count) : old_count == 1 && new_count == 1;
        for (guint i = 0; i < pairs; i++) {
            Alteration alteration;
            for (Side side = 0; side < SIDES; side++)
                alteration.sides[side] =
                    g_steal_pointer(&unique[side]->pdata[g_array_index(namesakes->indexes[side], guint, i)]);
            if (kinship > MOVED)
                g_array_append_val(comparison->alterations, alteration);
        }
    }
}

GArray *comparison_run(const Query *const queries[SIDES], uint32_t kinds, GError **error)
{
    Arena *arena = queries[NEW]->arena;
    Comparison comparison = {queries,
                             arena,
                             kinds,
                             {arena_new_array(arena, sizeof(File)), arena_new_array(arena, sizeof(File))},
                             .by_id = arena_new_table(arena, g_int64_hash, g_int64_equal),
                             .all = arena_new_pointers(arena),
                             .alterations = arena_new_array(arena, sizeof(Alteration))};
    list_differing(&comparison);
    for (; comparison.side < SIDES; comparison.side++) {
        const GArray *files = comparison.files[comparison.side];
        if (!files_visit_facts(queries[comparison.side], (const File *)files->data, files->len, sizeof(File),
                               NEED_FACTS, read_declarations, &comparison, error))
            return NULL;
    }
    for (guint i = 0; i < comparison.all->len; i++) {
        Sightings *sightings = comparison.all->pdata[i];
        if (sightings->sides[OLD] && sightings->sides[NEW])
            settle_kept(&comparison, sightings);
    }

    GPtrArray *unique[SIDES];
    for (Side side = 0; side < SIDES; side++)
        if (!(unique[side] = list_unique(&comparison, side, error)))
            return NULL;
    for (Kinship kinship = 0; kinship < KINSHIP_COUNT; kinship++)
        pair_off(&comparison, unique, kinship);
    for (Side side = 0; side < SIDES; side++)
        for (guint i = 0; i < unique[side]->len; i++) {
            Alteration alteration = {0};
            alteration.sides[side] = unique[side]->pdata[i];
            if (alteration.sides[side])
                g_array_append_val(comparison.alterations, alteration);
        }
    return comparison.alterations;
}
