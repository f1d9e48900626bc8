#include "api/read/query.h"

#include "api/access/caller.h"
#include "common/schema.h"

#include <inttypes.h>

/* For each project, the version asked for or else its default; and whether it is the one asked for. */
#define PUBLISHED                                                                                                      \
    "SELECT d.project, coalesce(a.snapshot, d.snapshot), d.project_name, coalesce(a.name, d.version),"                 \
    " $1::text IS NULL OR a.name IS NOT NULL FROM refdex.defaults d LEFT JOIN LATERAL"                                 \
    " (SELECT name, snapshot FROM refdex.versions WHERE project = d.project AND name = $1::text LIMIT 1) a ON true"

/* The caller is checked by the statement that finds the snapshots, so a revocation holds at once and costs no trip. */
static const Statement published_snapshots = {"api_published_snapshots", PUBLISHED};

/* A row of nulls says that there is a grant, or once was. */
static const Statement unguarded_snapshots = {
    "api_unguarded_snapshots",
    PUBLISHED " UNION ALL (SELECT NULL, NULL, NULL, NULL, NULL FROM refdex.grants LIMIT 1)",
};

/* The grant with key $2, or failing that $3. No row if it is missing or revoked; nulls if it reaches no project. */
static const Statement granted_snapshots = {
    "api_granted_snapshots",
    "SELECT p.*, g.name FROM (SELECT name, projects, revoked FROM refdex.grants WHERE key IN ($2::bytea, $3::bytea)"
    "                         ORDER BY key = $2::bytea DESC LIMIT 1) g"
    " LEFT JOIN (" PUBLISHED ") p ON g.projects IS NULL OR p.project_name = ANY (g.projects) WHERE g.revoked IS NULL",
};

static const Statement has_snapshots = {
    "api_has_snapshots",
    "SELECT count(*) = cardinality($1::bigint[]) FROM refdex.projects p"
    " JOIN refdex.snapshots s ON s.project = p.id AND s.id = ANY ($1::bigint[])",
};

static const Statement held_snapshots = {
    "api_held_snapshots",
    "SELECT p.id, s.id, p.name, s.version, true FROM refdex.projects p"
    " JOIN refdex.snapshots s ON s.project = p.id AND s.id = ANY ($1::bigint[])"
    " WHERE s.retired IS NULL OR s.retired > now() - interval '11 minutes'",
};

static const Statement live_ids = {
    "api_live_ids",
    "SELECT unnest(s.segments || s.id) FROM refdex.versions v"
    " JOIN refdex.snapshots s ON s.project = v.project AND s.id = v.snapshot WHERE v.project = $1::integer",
};

typedef struct {
    Snapshot snapshot;
    bool is_asked_for;
} Candidate;

/* Keeps one candidate a project: the last that is asked for. */
static void add_candidate(Arena *arena, const Rows *rows, int row, bool may_be_asked_for, GHashTable *by_name)
{
    Candidate *candidate = arena_array(arena, Candidate, 1);
    candidate->snapshot = (Snapshot){
        .project = (int32_t)rows_integer(rows, row, 0),
        .id = rows_integer(rows, row, 1),
        .name = rows_string(rows, row, 2),
        .version = rows_string(rows, row, 3),
    };
    candidate->is_asked_for = may_be_asked_for && rows_boolean(rows, row, 4);
    if (candidate->is_asked_for || !g_hash_table_contains(by_name, candidate->snapshot.name))
        g_hash_table_insert(by_name, (char *)candidate->snapshot.name, candidate);
}

static bool refuse(const Caller *caller, GError **error)
{
    if (caller && caller->kind == CALLER_USER)
        return raise_error(error, ERROR_FORBIDDEN, "the user '%s' has not been granted access", caller->name);
    if (caller && caller->kind == CALLER_TOKEN)
        return raise_error(error, ERROR_UNAUTHORIZED, "the token is unknown or has been revoked");
    return raise_error(error, ERROR_UNAUTHORIZED, "this server needs a token: send Authorization: Bearer TOKEN");
}

/* Whatever is wrong with the schema, it is not the client's fault. */
static bool raise_schema_problem(const GError *problem, GError **error)
{
    return raise_error(error, problem->code == ERROR_BUSY ? ERROR_BUSY : ERROR_UNAVAILABLE, "%s", problem->message);
}

static bool needs_grant(const Caller *caller)
{
    return caller->kind == CALLER_TOKEN || caller->kind == CALLER_USER;
}

static Rows *read_published(Database *database, const Caller *caller, const char *version, GError **error)
{
    if (!needs_grant(caller))
        return database_query(database, caller->kind == CALLER_LOCAL ? &unguarded_snapshots : &published_snapshots,
                              VALUES(value_string(version)), error);
    GrantKey fallback = caller->kind == CALLER_USER ? grant_key(GRANT_USER, ANY_USER) : caller->key;
    return database_query(database, &granted_snapshots,
                          VALUES(value_string(version), value_bytes(&caller->key, sizeof caller->key),
                                 value_bytes(&fallback, sizeof fallback)),
                          error);
}

/* Adds the projects that the caller may see, and no others. */
static bool add_published(Worker *worker, const Request *request, GHashTable *by_name, GError **error)
{
    const Caller *caller = request->caller;
    if (!caller || caller->kind == CALLER_STRANGER)
        return refuse(caller, error);
    database_expect(worker->database, NULL, NULL);
    if (!worker->has_schema) {
        g_autoptr(GError) problem = NULL;
        worker->has_schema = schema_check(worker->database, &problem);
        if (g_error_matches(problem, REFDEX_ERROR, ERROR_NOT_FOUND))
            return !needs_grant(caller) || refuse(caller, error);
        if (problem)
            return raise_schema_problem(problem, error);
    }
    g_autofree char *version = request->version ? g_utf8_make_valid(request->version, -1) : NULL;
    Rows *rows = read_published(worker->database, caller, version, error);
    worker->has_schema = arena_own(worker->arena, rows, (GDestroyNotify)rows_free) != NULL;
    if (!rows)
        return false;
    if (needs_grant(caller)) {
        if (rows_count(rows) == 0)
            return refuse(caller, error);
        worker->grant = rows_string(rows, 0, 5);
    }
    for (int row = 0; row < rows_count(rows); row++) {
        const char *project = rows_string(rows, row, 2);
        if (!project && caller->kind == CALLER_LOCAL)
            return refuse(caller, error);
        if (project && (!caller->projects || g_strv_contains(caller->projects, project)))
            add_candidate(worker->arena, rows, row, !request->snapshot, by_name);
    }
    return true;
}

bool query_admit(Worker *worker, const Caller *caller, GError **error)
{
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    return add_published(worker, &(Request){.caller = caller}, by_name, error);
}

static bool add_held(Worker *worker, const char *token, GHashTable *by_name, GError **error)
{
    g_auto(GStrv) words = g_strsplit(token, ",", -1);
    g_autoptr(GByteArray) ids = array_new(ELEMENT_INT64);
    for (char **word = words; *word; word++) {
        guint64 id;
        if (!g_ascii_string_to_unsigned(*word, 16, 0, INT64_MAX, &id, NULL))
            return raise_error(error, ERROR_INVALID, "snapshot must come from a next or more link, not '%s'", token);
        array_add(ids, value_int64((int64_t)id));
    }
    Rows *rows = NULL;
    if (worker->has_schema) {
        rows = database_query(worker->database, &held_snapshots, VALUES(value_array(ids)), error);
        if (!arena_own(worker->arena, rows, (GDestroyNotify)rows_free))
            return false;
    }
    /* A snapshot of a hidden project is like one that never was. */
    guint found = 0;
    for (int row = 0; rows && row < rows_count(rows); row++) {
        if (g_hash_table_contains(by_name, rows_string(rows, row, 2))) {
            add_candidate(worker->arena, rows, row, true, by_name);
            found++;
        }
    }
    return found == g_strv_length(words) ||
           raise_error(error, ERROR_GONE, "this link's snapshot has been replaced or dropped; ask again without it");
}

static int compare_candidates(const void *left, const void *right)
{
    const Candidate *a = *(Candidate *const *)left, *b = *(Candidate *const *)right;
    return a->is_asked_for != b->is_asked_for ? b->is_asked_for - a->is_asked_for
                                              : strcmp(a->snapshot.name, b->snapshot.name);
}

static bool choose_snapshots(Worker *worker, Query *query, GError **error)
{
    const Request *request = query->request;
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    if (!add_published(worker, request, by_name, error) ||
        (request->snapshot && !add_held(worker, request->snapshot, by_name, error)))
        return false;
    for (guint i = 0; i < request->projects->len; i++)
        if (!g_hash_table_contains(by_name, request->projects->pdata[i]))
            return raise_error(error, ERROR_NOT_FOUND, "there is no project '%s'", (char *)request->projects->pdata[i]);

    g_autoptr(GPtrArray) candidates = g_ptr_array_new();
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, by_name);
    for (Candidate *candidate; g_hash_table_iter_next(&iterator, NULL, (void **)&candidate);) {
        if (request->projects->len &&
            !g_ptr_array_find_with_equal_func(request->projects, candidate->snapshot.name, g_str_equal, NULL))
            candidate->is_asked_for = false;
        query->snapshot_count += candidate->is_asked_for;
        g_ptr_array_add(candidates, candidate);
    }
    if (request->version && query->snapshot_count == 0)
        return raise_error(error, ERROR_NOT_FOUND, "there is no version '%s'", request->version);

    g_ptr_array_sort(candidates, compare_candidates);
    query->snapshots = arena_array(query->arena, Snapshot, candidates->len);
    g_autoptr(GByteArray) ids = array_new(ELEMENT_INT64);
    for (; query->visible_count < candidates->len; query->visible_count++) {
        query->snapshots[query->visible_count] = ((Candidate *)candidates->pdata[query->visible_count])->snapshot;
        array_add(ids, value_int64(query->snapshots[query->visible_count].id));
    }
    database_expect(query->database, &has_snapshots, ids);
    return true;
}

/* Or a project that is indexed often would fill the cache with what nobody will ask for again. */
static bool forget_replaced(const Query *query, int32_t project, GError **error)
{
    g_autoptr(Rows) rows = database_query(query->database, &live_ids, VALUES(value_int32(project)), error);
    if (!rows)
        return false;
    g_autoptr(GHashTable) ids = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    for (int row = 0; row < rows_count(rows); row++)
        g_hash_table_add(ids, g_memdup2(&(int64_t){rows_integer(rows, row, 0)}, sizeof(int64_t)));
    cache_keep_only(query->cache, project, ids);
    return true;
}

bool snapshot_open(const Query *query, Snapshot *snapshot, GError **error)
{
    CacheKey key = {CACHED_MANIFEST, snapshot->project, snapshot->id, ""};
    if (!snapshot->manifest)
        snapshot->manifest = cache_get(query->cache, query->arena, key);
    if (snapshot->manifest)
        return true;
    /* A snapshot not seen before may have come with another format, by a restore or a newer refdex. */
    g_autoptr(GError) problem = NULL;
    if (!schema_check(query->database, &problem))
        return raise_schema_problem(problem, error);
    if (!forget_replaced(query, snapshot->project, error))
        return false;
    Manifest *manifest = manifest_load(query->database, snapshot->project, snapshot->id, error);
    if (manifest)
        snapshot->manifest = cache_put(query->cache, query->arena, key, manifest, g_bytes_get_size(manifest->storage),
                                       (GDestroyNotify)manifest_unref);
    return manifest != NULL;
}

static bool compile_paths(Arena *arena, const GPtrArray *patterns, Pathspec **pathspec, GError **error)
{
    if (patterns->len == 0)
        return true;
    *pathspec = pathspec_new((const char *const *)patterns->pdata, patterns->len, error);
    return arena_own(arena, *pathspec, (GDestroyNotify)pathspec_free) != NULL;
}

static bool find_only(Query *query, const char *only, GError **error)
{
    for (Snapshot *snapshot = query->snapshots; snapshot < query->snapshots + query->visible_count; snapshot++) {
        size_t size = strlen(snapshot->name);
        if (strncmp(only, snapshot->name, size) != 0 || only[size] != '/')
            continue;
        if (!snapshot_open(query, snapshot, error))
            return false;
        query->only = (File){snapshot, manifest_find(snapshot->manifest, only + size + 1)};
        if (query->only.document != NO_DOCUMENT)
            return true;
    }
    return raise_error(error, ERROR_NOT_FOUND, "there is no file '%s'; only takes PROJECT/PATH", only);
}

static bool open_snapshots(const Query *query, GError **error)
{
    for (uint32_t i = 0; i < query->snapshot_count; i++)
        if (!snapshot_open(query, &query->snapshots[i], error))
            return false;
    return true;
}

Query *query_open(Worker *worker, const Request *request, GError **error)
{
    Query *query = arena_allocate(worker->arena, sizeof *query);
    *query = (Query){
        .request = request,
        .worker = worker,
        .database = worker->database,
        .cache = worker->cache,
        .arena = worker->arena,
        .scratch = worker->scratch,
    };
    if (!compile_paths(query->arena, request->paths, &query->paths, error) ||
        !compile_paths(query->arena, request->excludes, &query->excludes, error) ||
        !choose_snapshots(worker, query, error) || !open_snapshots(query, error))
        return NULL;
    return !request->only || find_only(query, request->only, error) ? query : NULL;
}

const Query *query_widen(const Query *query, GError **error)
{
    Query *wide = arena_allocate(query->arena, sizeof *wide);
    *wide = *query;
    wide->snapshot_count = query->visible_count;
    return open_snapshots(wide, error) ? wide : NULL;
}

const Snapshot *query_snapshot(const Query *query, int32_t project)
{
    const Snapshot *snapshot = query->snapshots;
    while (snapshot->project != project)
        snapshot++;
    return snapshot;
}

const char *query_snapshot_token(const Query *query)
{
    g_autoptr(GString) token = g_string_new(NULL);
    for (uint32_t i = 0; i < query->snapshot_count; i++)
        g_string_append_printf(token, "%s%" PRIx64, i ? "," : "", (uint64_t)query->snapshots[i].id);
    return arena_copy(query->arena, token->str, token->len);
}

uint64_t query_fingerprint(const Query *query)
{
    const Caller *caller = query->request->caller;
    uint64_t hash = hash_bytes(query->snapshot_count, &caller->key, sizeof caller->key);
    for (uint32_t i = 0; i < query->visible_count; i++)
        hash = hash_number(hash, (uint64_t)query->snapshots[i].id);
    return hash;
}

bool query_admits_path(const Query *query, const char *path)
{
    return (!query->paths || pathspec_matches(query->paths, path)) &&
           !(query->excludes && pathspec_matches(query->excludes, path));
}

guint file_hash(const void *file)
{
    return ((const File *)file)->document ^ g_direct_hash(((const File *)file)->snapshot);
}

gboolean file_equal(const void *a, const void *b)
{
    const File *left = a, *right = b;
    return left->snapshot == right->snapshot && left->document == right->document;
}
