/* includes and includers. An #include line is an occurrence of a symbol that is named after the included file. */
#include "common/includes.h"
#include "api/query/queries.h"
#include "api/read/shelf.h"

/* What a HeaderFinder takes for a path, besides its bytes. */
#define FINDER_BYTES_A_PATH 128

/* Breadth first over the files of one snapshot, each once. */
typedef struct {
    const Query *query;
    Selection *selection;
    const Snapshot *snapshot;
    bool *is_queued; /* for each document */
    GArray *next;    /* Files */
    const GArray *frontier;
    SymbolSet *files;
    const HeaderFinder *headers; /* NULL until it is needed */
    bool has_lines;
} FileWalk;

static FileWalk file_walk_new(const Query *query, Selection *selection, const Snapshot *snapshot)
{
    selection->edge_shape = EDGES_TO_SYMBOL;
    return (FileWalk){query,
                      selection,
                      snapshot,
                      arena_array(query->arena, bool, snapshot->manifest->document_count),
                      arena_new_array(query->arena, sizeof(File)),
                      .files = symbol_set_new(query->arena)};
}

static void queue_document(FileWalk *walk, uint32_t document)
{
    if (document == NO_DOCUMENT || walk->is_queued[document])
        return;
    walk->is_queued[document] = true;
    g_array_append_val(walk->next, ((File){walk->snapshot, document}));
}

static void advance(FileWalk *walk)
{
    walk->frontier = walk->next;
    walk->next = arena_new_array(walk->query->arena, sizeof(File));
}

/* `path` is the operand as written if the file is not the project's. */
static const Symbol *file_symbol(FileWalk *walk, const char *path)
{
    g_autofree char *name = g_strconcat(INCLUDE_PREFIX, path, NULL);
    bool is_own = manifest_find(walk->snapshot->manifest, path) != NO_DOCUMENT;
    return symbol_set_add_copy(walk->files, (Symbol){included_file_id(name), name, walk->snapshot->project, KIND_FILE,
                                                     is_own ? SYMBOL_PRIVATE : 0});
}

/* Returns whether the walk may go on along it. */
static bool add_line(FileWalk *walk, File includer, const char *included, Mark mark)
{
    mark.kind = KIND_FILE;
    mark.symbol = file_symbol(walk, included);
    mark.ends = symbols_prepend(walk->query->arena, NULL, file_symbol(walk, file_path(includer)));
    selection_add_mark(walk->selection, includer, mark);
    walk->has_lines = true;
    return !(mark.roles & ROLE_SPELLED && walk->selection->is_precise);
}

static void add_include(FileWalk *walk, File includer, const char *included, Mark mark)
{
    if (add_line(walk, includer, included, mark))
        queue_document(walk, manifest_find(walk->snapshot->manifest, included));
}

static const HeaderFinder *headers_of(FileWalk *walk)
{
    const Query *query = walk->query;
    const Manifest *manifest = walk->snapshot->manifest;
    CacheKey key = {CACHED_HEADERS, walk->snapshot->project, walk->snapshot->id, ""};
    if (walk->headers || (walk->headers = cache_get(query->cache, query->arena, key)))
        return walk->headers;
    HeaderFinder *headers = header_finder_new();
    for (uint32_t document = 0; document < manifest->document_count; document++)
        header_finder_add(headers, manifest_path(manifest, document));
    size_t bytes = manifest->path_bytes + (size_t)manifest->document_count * FINDER_BYTES_A_PATH;
    return walk->headers =
               cache_put(query->cache, query->arena, key, headers, bytes, (GDestroyNotify)header_finder_free);
}

static bool add_spelled_includes(FileWalk *walk, File file, const Facts *facts, GError **error)
{
    if (file_document(file)->content != CONTENT_TEXT || !language_is_c_or_cxx(file_document(file)->language))
        return true;
    const Source *source = source_read(walk->query, walk->query->scratch, file, error);
    if (!source)
        return false;
    g_autoptr(GArray) includes = includes_find_spelled(source->bytes.bytes, source->bytes.size, &source->lines, facts);
    for (guint i = 0; i < includes->len; i++) {
        SpelledInclude include = g_array_index(includes, SpelledInclude, i);
        g_autofree char *included =
            header_finder_guess(headers_of(walk), file_path(file), source->bytes.bytes, include);
        add_include(walk, file, included,
                    (Mark){include.at, FUNCTION_BY_POSITION, include.length, .roles = ROLE_REFERENCE | ROLE_SPELLED});
    }
    return true;
}

static bool add_includes(size_t index, const Facts *facts, void *data, GError **error)
{
    FileWalk *walk = data;
    File file = g_array_index(walk->frontier, File, index);
    for (const Occurrence *line = facts->occurrences; line < facts->occurrences + facts->count.occurrences; line++) {
        const SymbolRecord *included = &facts->symbols[line->symbol];
        if (included->kind == KIND_FILE)
            add_include(walk, file, facts_string(facts, included->name) + strlen(INCLUDE_PREFIX),
                        (Mark){line->at, line->function, line->length, .roles = line->roles});
    }
    return add_spelled_includes(walk, file, facts, error);
}

bool select_includes(const Query *query, Selection *selection, GError **error)
{
    File file;
    if (!query_find_file(query, query->request->file, &file, error))
        return false;
    FileWalk walk = file_walk_new(query, selection, file.snapshot);
    queue_document(&walk, file.document);
    for (uint32_t depth = 0; depth < query->request->depth && walk.next->len; depth++) {
        advance(&walk);
        if (!files_visit_facts(query, (const File *)walk.frontier->data, walk.frontier->len, sizeof(File), NEED_FACTS,
                               add_includes, &walk, error))
            return false;
    }
    return true;
}

static void add_includers(FileWalk *walk, const char *included, const Term *term)
{
    for (const TermPart *part = term->parts; part < term->parts + term->part_count; part++)
        for (PostingsCursor cursor = postings_cursor(part->postings); postings_next_document(&cursor);)
            for (HitCursor hits = cursor.hits; hits_next(&hits);) {
                const Shape *shape = &part->postings->shapes[hits.hit.shape];
                if (add_line(walk, (File){walk->snapshot, cursor.document}, included,
                             (Mark){hits.hit.at, hits.hit.function, shape->length, .roles = shape->roles}))
                    queue_document(walk, cursor.document);
            }
}

/* `paths` are those of the first step. */
static bool walk_to_includers(FileWalk *walk, GPtrArray *paths, GError **error)
{
    static const char *const prefixes[] = {INCLUDE_PREFIX, SPELLED_INCLUDE_PREFIX};
    const size_t ways = G_N_ELEMENTS(prefixes);
    const Query *query = walk->query;
    Terms *terms = terms_new(query, query->arena);
    for (uint32_t depth = 0; depth < query->request->depth && paths->len; depth++) {
        const char **names = arena_array(query->arena, const char *, paths->len *ways);
        for (size_t i = 0; i < paths->len * ways; i++) {
            names[i] = arena_printf(query->arena, "%s%s", prefixes[i % ways], (char *)paths->pdata[i / ways]);
            terms_want(terms, names[i]);
        }
        if (!terms_fetch(terms, error))
            return false;
        for (size_t i = 0; i < paths->len * ways; i++)
            add_includers(walk, paths->pdata[i / ways], terms_of(terms, names[i])[walk->snapshot - query->snapshots]);
        advance(walk);
        g_ptr_array_set_size(paths, 0);
        for (guint i = 0; i < walk->frontier->len; i++)
            g_ptr_array_add(paths, (char *)file_path(g_array_index(walk->frontier, File, i)));
    }
    return true;
}

/* A header outside the projects is known by how it is written. */
static bool select_outside_includers(const Query *query, Selection *selection, bool *is_known, GError **error)
{
    const char *written = query->request->file;
    for (const Snapshot *snapshot = query->snapshots; snapshot < query->snapshots + query->snapshot_count; snapshot++) {
        FileWalk walk = file_walk_new(query, selection, snapshot);
        g_autoptr(GPtrArray) paths = g_ptr_array_new();
        if (*written != '/')
            g_ptr_array_add(paths, (char *)written);
        g_ptr_array_add(paths, arena_printf(query->arena, "<%s>", written));
        g_ptr_array_add(paths, arena_printf(query->arena, "\"%s\"", written));
        if (!walk_to_includers(&walk, paths, error))
            return false;
        *is_known |= walk.has_lines;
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
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    g_ptr_array_add(paths, (char *)file_path(file));
    return walk_to_includers(&walk, paths, error);
}
