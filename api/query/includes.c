/* includes and includers. An #include line is an occurrence of a symbol that is named after the included file. */
#include "api/query/queries.h"
#include "api/read/shelf.h"

/* Breadth first over the files of one snapshot, each once. */
typedef struct {
    const Query *query;
    Selection *selection;
    const Snapshot *snapshot;
    bool *is_queued; /* for each document */
    GArray *next;    /* Files */
    SymbolSet *included;
} FileWalk;

static FileWalk file_walk_new(const Query *query, Selection *selection, const Snapshot *snapshot)
{
    selection->edge_shape = EDGES_OF_FILES;
    return (FileWalk){query,
                      selection,
                      snapshot,
                      arena_array(query->arena, bool, snapshot->manifest->document_count),
                      arena_new_array(query->arena, sizeof(File)),
                      symbol_set_new(query->arena)};
}

static void queue_document(FileWalk *walk, uint32_t document)
{
    if (document == NO_DOCUMENT || walk->is_queued[document])
        return;
    walk->is_queued[document] = true;
    g_array_append_val(walk->next, ((File){walk->snapshot, document}));
}

static const GArray *take_frontier(FileWalk *walk)
{
    const GArray *frontier = walk->next;
    walk->next = arena_new_array(walk->query->arena, sizeof(File));
    return frontier;
}

typedef struct {
    FileWalk *walk;
    const GArray *frontier;
} IncludeSearch;

static bool add_includes(size_t index, const Facts *facts, void *data, GError **error G_GNUC_UNUSED)
{
    const IncludeSearch *search = data;
    FileWalk *walk = search->walk;
    for (uint32_t i = 0; i < facts->count.occurrences; i++) {
        const Occurrence *line = &facts->occurrences[i];
        if (facts->symbols[line->symbol].kind != KIND_FILE)
            continue;
        const Symbol *symbol =
            symbol_set_add_copy(walk->included, symbol_from_facts(facts, line->symbol, walk->snapshot->project));
        selection_add_mark(walk->selection, g_array_index(search->frontier, File, index),
                           (Mark){line->at, line->function, line->length, KIND_FILE, line->roles, symbol, NULL});
        queue_document(walk, manifest_find(walk->snapshot->manifest, symbol->name + strlen(INCLUDE_PREFIX)));
    }
    return true;
}

bool select_includes(const Query *query, Selection *selection, GError **error)
{
    File file;
    if (!query_find_file(query, query->request->file, &file, error))
        return false;
    FileWalk walk = file_walk_new(query, selection, file.snapshot);
    queue_document(&walk, file.document);
    for (uint32_t depth = 0; depth < query->request->depth && walk.next->len; depth++) {
        IncludeSearch search = {&walk, take_frontier(&walk)};
        if (!files_visit_facts(query, (const File *)search.frontier->data, search.frontier->len, sizeof(File),
                               NEED_FACTS, add_includes, &search, error))
            return false;
    }
    return true;
}

static void add_includers(FileWalk *walk, const Term *term)
{
    selection_add_term(walk->selection, walk->snapshot, term, (Want){.roles = ROLES_PRIMARY});
    for (uint32_t i = 0; i < term->part_count; i++)
        for (PostingsCursor cursor = postings_cursor(term->parts[i].postings); postings_next_document(&cursor);)
            queue_document(walk, cursor.document);
}

/* `names` are those of the first step's symbols. */
static bool walk_to_includers(FileWalk *walk, GPtrArray *names, GError **error)
{
    const Query *query = walk->query;
    Terms *terms = terms_new(query, query->arena);
    for (uint32_t depth = 0; depth < query->request->depth && names->len; depth++) {
        for (guint i = 0; i < names->len; i++)
            terms_want(terms, names->pdata[i]);
        if (!terms_fetch(terms, error))
            return false;
        for (guint i = 0; i < names->len; i++)
            add_includers(walk, terms_of(terms, names->pdata[i])[walk->snapshot - query->snapshots]);
        const GArray *frontier = take_frontier(walk);
        g_ptr_array_set_size(names, 0);
        for (guint i = 0; i < frontier->len && depth + 1 < query->request->depth; i++)
            g_ptr_array_add(
                names, arena_printf(query->arena, INCLUDE_PREFIX "%s", file_path(g_array_index(frontier, File, i))));
    }
    return true;
}

/* A header outside the projects is known by how it is written. */
static bool select_outside_includers(const Query *query, Selection *selection, bool *is_known, GError **error)
{
    const char *written = query->request->file;
    for (const Snapshot *snapshot = query->snapshots; snapshot < query->snapshots + query->snapshot_count; snapshot++) {
        FileWalk walk = file_walk_new(query, selection, snapshot);
        g_autoptr(GPtrArray) names = g_ptr_array_new();
        g_ptr_array_add(names, arena_printf(query->arena, INCLUDE_PREFIX "%s", written));
        g_ptr_array_add(names, arena_printf(query->arena, INCLUDE_PREFIX "<%s>", written));
        g_ptr_array_add(names, arena_printf(query->arena, INCLUDE_PREFIX "\"%s\"", written));
        if (!walk_to_includers(&walk, names, error))
            return false;
        *is_known |= memchr(walk.is_queued, true, snapshot->manifest->document_count) != NULL;
    }
    return true;
}

bool select_includers(const Query *query, Selection *selection, GError **error)
{
    File file;
    g_autoptr(GError) problem = NULL;
    if (!query_find_file(query, query->request->file, &file, &problem)) {
        bool is_known = false;
        if (problem->code == ERROR_NOT_FOUND && !select_outside_includers(query, selection, &is_known, error))
            return false;
        if (!is_known)
            g_propagate_error(error, g_steal_pointer(&problem));
        return is_known;
    }
    FileWalk walk = file_walk_new(query, selection, file.snapshot);
    walk.is_queued[file.document] = true;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_ptr_array_add(names, arena_printf(query->arena, INCLUDE_PREFIX "%s", file_path(file)));
    return walk_to_includers(&walk, names, error);
}
