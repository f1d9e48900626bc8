#include "indexer/store/snapshot.h"

Coverage coverage_of(const Contents *contents)
{
    Coverage coverage = {0};
    for (guint i = 0; i < contents->documents->len; i++) {
        const Document *document = &g_array_index(contents->documents, Document, i);
        if (document->content != CONTENT_TEXT) {
            coverage.skipped++;
            continue;
        }
        coverage.bytes += document->size;
        coverage.inferred += document->parsed == PARSED_INFERRED;
        if (document->parsed == PARSED_SPELLED)
            coverage.spelled++;
        else if (document->errors > 0)
            coverage.with_errors++;
        else
            coverage.clean++;
    }
    return coverage;
}

static GBytes *encode_manifest(const Contents *contents)
{
    uint32_t count = contents->documents->len;
    g_autofree uint32_t *numbers = g_new(uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        numbers[i] = i;
    Segment segment = {.id = contents->segment, .document_count = count, .documents = numbers};
    return manifest_encode(&(Manifest){.document_count = count,
                                       .segment_count = 1,
                                       .chunk_count = contents->chunks->len,
                                       .documents = (Document *)contents->documents->data,
                                       .segments = &segment,
                                       .chunks = (Chunk *)contents->chunks->data,
                                       .paths = (char *)contents->paths->data,
                                       .path_bytes = contents->paths->len});
}

static GByteArray *array_of_strings(ElementType type, const GPtrArray *strings)
{
    GByteArray *array = array_new(type);
    for (guint i = 0; i < strings->len; i++)
        array_add(array, value_string(strings->pdata[i]));
    return array;
}

static const Statement add_snapshot = {
    "add_snapshot",
    "WITH segment AS (INSERT INTO refdex.segments VALUES ($1::integer, $13::bigint, $15::uuid[])) "
    "INSERT INTO refdex.snapshots (project, id, version, root, compdb, commit, indexed, clean, with_errors, spelled, "
    "                              skipped, inferred, bytes, segments, units, documents, manifest, repositories, "
    "commits) "
    "VALUES ($1, $2::bigint, $3::text, $4::bytea, $5::bytea, $6::text, clock_timestamp(), $7::integer, $8::integer, "
    "        $9::integer, $10::integer, $11::integer, $12::bigint, ARRAY[$13], $14::uuid[], $15, $16::bytea, "
    "$17::bytea[], $18::text[])"};

static const Statement move_version = {
    "move_version",
    "WITH retired AS (UPDATE refdex.snapshots SET retired = clock_timestamp() "
    "                 WHERE project = $1::integer AND version = $2::text AND id <> $3::bigint AND retired IS NULL), "
    "     demoted AS (UPDATE refdex.versions SET is_default = false "
    "                 WHERE project = $1 AND name <> $2 AND is_default AND $4::boolean) "
    "INSERT INTO refdex.versions VALUES ($1, $2, $3, $4, clock_timestamp()) "
    "ON CONFLICT (project, name) DO UPDATE SET snapshot = $3, is_default = versions.is_default OR $4"};

bool snapshot_publish(Store *store, const Origin *origin, const Contents *contents, const Ledger *ledger,
                      GError **error)
{
    g_autoptr(GByteArray) keys = array_new(ELEMENT_UUID);
    for (guint i = 0; i < contents->documents->len; i++)
        array_add(keys, value_digest(g_array_index(contents->documents, Document, i).key));
    g_autoptr(GBytes) manifest = encode_manifest(contents);
    Coverage coverage = coverage_of(contents);
    g_autoptr(GByteArray) repositories = array_of_strings(ELEMENT_BYTEA, origin->tree->repositories);
    g_autoptr(GByteArray) commits = array_of_strings(ELEMENT_TEXT, origin->tree->commits);

    Database *database = store_database(store);
    Value project = value_int32(store_project(store)), id = value_int64(store_new_id());
    Value version = value_string(origin->version);
    return store_flush(store, error) &&
           database_run(database, &add_snapshot,
                        VALUES(project, id, version, value_string(origin->root), value_string(origin->compdb),
                               value_string(tree_commit(origin->tree)), value_int32(coverage.clean),
                               value_int32(coverage.with_errors), value_int32(coverage.spelled),
                               value_int32(coverage.skipped), value_int32(coverage.inferred),
                               value_int64(coverage.bytes), value_int64(contents->segment),
                               value_array(ledger_unit_keys(ledger)), value_array(keys), value_blob(manifest),
                               value_array(repositories), value_array(commits)),
                        error) &&
           database_run(database, &move_version, VALUES(project, version, id, value_boolean(origin->is_default)),
                        error) &&
           database_script(database, "COMMIT", error);
}

/* EXCEPT takes one pass whatever the planner believes, where NOT EXISTS could take one for each row. */
#define SWEEP(table, column, live)                                                                                     \
    {"sweep_" table, "DELETE FROM refdex." table " WHERE project = $1::integer AND " column " = ANY (ARRAY("           \
                     "SELECT " column " FROM refdex." table " WHERE project = $1 EXCEPT " live "))"}
#define ALL(what, table) "SELECT " what " FROM refdex." table " WHERE project = $1"

/* Each table comes after those that refer to it. */
static const Statement sweeps[] = {
    SWEEP("segments", "id", ALL("unnest(segments)", "snapshots")),
    SWEEP("blocks", "segment", ALL("id", "segments")),
    SWEEP("dictionaries", "segment", ALL("id", "segments")),
    SWEEP("documents", "key", ALL("unnest(documents)", "snapshots")),
    SWEEP("chunks", "text", ALL("text", "documents")),
    SWEEP("units", "key", ALL("unnest(units)", "snapshots")),
    SWEEP("diagnostics", "unit", ALL("key", "units")),
    SWEEP("contributions", "key", ALL("unnest(contributions)", "units")),
};

bool snapshots_sweep(Database *database, int32_t project, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(sweeps); i++)
        if (!database_run(database, &sweeps[i], VALUES(value_int32(project)), error))
            return false;
    return true;
}

/* Ten minutes are promised, from a commit that comes a little after `retired`. */
static const Statement delete_expired = {"delete_expired", "DELETE FROM refdex.snapshots WHERE project = $1::integer "
                                                           "AND retired < now() - interval '11 minutes' RETURNING id"};

bool snapshots_collect(Database *database, int32_t project, GError **error)
{
    if (!database_script(database, "BEGIN", error))
        return false;
    g_autoptr(Rows) expired = database_query(database, &delete_expired, VALUES(value_int32(project)), error);
    return expired && (rows_count(expired) == 0 || snapshots_sweep(database, project, error)) &&
           database_script(database, "COMMIT", error);
}
