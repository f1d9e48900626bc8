#include "indexer/store/snapshot.h"

#include "common/encoding.h"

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
    return manifest_encode(&(Manifest){.document_count = contents->documents->len,
                                       .segment_count = contents->segments->len,
                                       .chunk_count = contents->chunks->len,
                                       .documents = (Document *)contents->documents->data,
                                       .segments = (Segment *)contents->segments->data,
                                       .chunks = (Chunk *)contents->chunks->data,
                                       .paths = (char *)contents->paths->data,
                                       .path_bytes = contents->paths->len});
}

static GByteArray *array_of_segments(const Contents *contents)
{
    GByteArray *array = array_new(ELEMENT_INT64);
    for (guint i = 0; i < contents->segments->len; i++)
        array_add(array, value_int64(g_array_index(contents->segments, Segment, i).id));
    return array;
}

static GByteArray *array_of_strings(ElementType type, const GPtrArray *strings)
{
    GByteArray *array = array_new(type);
    for (guint i = 0; i < strings->len; i++)
        array_add(array, value_string(strings->pdata[i]));
    return array;
}

Digest snapshot_digest(const Draft *draft)
{
    const GArray *documents = draft->contents->documents;
    const GByteArray *units = ledger_unit_keys(draft->ledger);
    g_autoptr(GByteArray) bytes = array_of_segments(draft->contents);
    append_bytes(
        bytes,
        (Digest[]){digest_of(documents->data, documents->len * sizeof(Document)), digest_of(units->data, units->len)},
        2 * sizeof(Digest));
    append_string(bytes, draft->root);
    append_string(bytes, draft->compdb ? draft->compdb : "");
    for (guint i = 0; i < draft->tree->commits->len; i++) {
        append_string(bytes, draft->tree->repositories->pdata[i]);
        append_string(bytes, draft->tree->commits->pdata[i]);
    }
    return digest_of(bytes->data, bytes->len);
}

static const Statement add_snapshot = {
    "add_snapshot",
    "INSERT INTO refdex.snapshots (project, id, version, root, compdb, excludes, encoding, commit, indexed, "
    "    clean, with_errors, spelled, skipped, inferred, bytes, "
    "    segments, units, documents, manifest, repositories, commits) "
    "SELECT id, $2::bigint, $3::text, $4::bytea, $5::bytea, excludes, encoding, $6::text, clock_timestamp(), "
    "    $7::integer, $8::integer, $9::integer, $10::integer, $11::integer, $12::bigint, "
    "    $13::bigint[], $14::uuid[], $15::uuid[], $16::bytea, $17::bytea[], $18::text[] "
    "FROM refdex.projects WHERE id = $1::integer"};

static const Statement move_version = {
    "move_version",
    "WITH retired AS (UPDATE refdex.snapshots SET retired = clock_timestamp() "
    "                 WHERE project = $1::integer AND version = $2::text AND id <> $3::bigint AND retired IS NULL) "
    "INSERT INTO refdex.versions VALUES ($1, $2, $3, false, clock_timestamp()) "
    "ON CONFLICT (project, name) DO UPDATE SET snapshot = $3"};

bool snapshot_add(Store *store, const Draft *draft, GError **error)
{
    const Contents *contents = draft->contents;
    g_autoptr(GByteArray) keys = array_new(ELEMENT_UUID);
    for (guint i = 0; i < contents->documents->len; i++)
        array_add(keys, value_digest(g_array_index(contents->documents, Document, i).key));
    g_autoptr(GBytes) manifest = encode_manifest(contents);
    Coverage coverage = coverage_of(contents);
    g_autoptr(GByteArray) segments = array_of_segments(contents);
    g_autoptr(GByteArray) repositories = array_of_strings(ELEMENT_BYTEA, draft->tree->repositories);
    g_autoptr(GByteArray) commits = array_of_strings(ELEMENT_TEXT, draft->tree->commits);

    Database *database = store_database(store);
    Value project = value_int32(store_project(store)), id = value_int64(store_new_id());
    Value version = value_string(draft->version);
    return database_run(database, &add_snapshot,
                        VALUES(project, id, version, value_string(draft->root), value_string(draft->compdb),
                               value_string(tree_commit(draft->tree)), value_int32(coverage.clean),
                               value_int32(coverage.with_errors), value_int32(coverage.spelled),
                               value_int32(coverage.skipped), value_int32(coverage.inferred),
                               value_int64(coverage.bytes), value_array(segments),
                               value_array(ledger_unit_keys(draft->ledger)), value_array(keys), value_blob(manifest),
                               value_array(repositories), value_array(commits)),
                        error) &&
           database_run(database, &move_version, VALUES(project, version, id), error);
}

static const Statement list_units = {
    "list_units", "SELECT units FROM refdex.snapshots WHERE project = $1::integer AND id = $2::bigint"};

GArray *snapshot_units(Store *store, int64_t snapshot, GError **error)
{
    g_autoptr(Rows) rows =
        store_query(store, &list_units, VALUES(value_int32(store_project(store)), value_int64(snapshot)), error);
    return rows && (rows_count(rows) > 0 || raise_gone(error)) ? rows_digests(rows, 0, 0) : NULL;
}

static const Statement list_laggards = {
    "list_laggards", "SELECT s.version FROM refdex.snapshots s JOIN refdex.projects p ON p.id = s.project "
                     "WHERE p.id = $1::integer AND s.retired IS NULL AND NOT s.excludes @> p.excludes"};

GPtrArray *versions_behind_excludes(Store *store, GError **error)
{
    g_autoptr(Rows) rows = store_query(store, &list_laggards, VALUES(value_int32(store_project(store))), error);
    GPtrArray *versions = rows ? g_ptr_array_new_with_free_func(g_free) : NULL;
    for (int i = 0; rows && i < rows_count(rows); i++)
        g_ptr_array_add(versions, g_strdup(rows_string(rows, i, 0)));
    return versions;
}

static const Statement make_default = {"make_default",
                                       "UPDATE refdex.versions SET is_default = NOT is_default "
                                       "WHERE project = $1::integer AND is_default <> (name = $2::text)"};

bool version_make_default(Store *store, const char *version, GError **error)
{
    return database_run(store_database(store), &make_default,
                        VALUES(value_int32(store_project(store)), value_string(version)), error);
}
