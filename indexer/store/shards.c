#include "indexer/store/shards.h"

#include "indexer/tree/file.h"

static int64_t round_of(const Shard *shard)
{
    const char *commit = tree_commit(shard->tree);
    uint64_t round = hash_string(shard->count, commit ? commit : "");
    for (guint i = 0; !commit && i < shard->tree->files->len; i++) {
        const TreeFile *file = shard->tree->files->pdata[i];
        if (file->type != SOURCE_OTHER)
            round = hash_string(hash_number(round, file->size), file->path);
    }
    return (int64_t)round;
}

/* Nothing is stored about a file that is left out. */
static bool store_contributions(const Ledger *ledger, const Scope *scope, GError **error)
{
    g_autoptr(GPtrArray) paths = ledger_paths(ledger);
    for (guint i = 0; i < paths->len; i++) {
        g_auto(ProjectFile) file;
        project_file_read(&file, scope, paths->pdata[i], true);
        if (file.text && !ledger_store(ledger, paths->pdata[i], file.digest, NULL, error))
            return false;
    }
    return true;
}

static const Statement add_shard = {
    "add_shard", "INSERT INTO refdex.shards VALUES ($1::integer, $2::text, $3::bigint, $4::integer, now(), $5::uuid[]) "
                 "ON CONFLICT (project, version, round, number) DO UPDATE SET stored = now(), units = $5"};

static const Statement list_shards = {
    "list_shards",
    "SELECT units FROM refdex.shards WHERE project = $1::integer AND version = $2::text AND round = $3::bigint"};

bool shard_store(Store *store, const Shard *shard, const Ledger *ledger, const Scope *scope, int *lacking,
                 GArray *units, GError **error)
{
    Value project = value_int32(store_project(store)), version = value_string(shard->version);
    Value round = value_int64(round_of(shard));
    if (!store_contributions(ledger, scope, error) ||
        !database_run(
            store_database(store), &add_shard,
            VALUES(project, version, round, value_int32(shard->number), value_array(ledger_unit_keys(ledger))), error))
        return false;
    g_autoptr(Rows) rows = store_query(store, &list_shards, VALUES(project, version, round), error);
    if (!rows)
        return false;
    for (int i = 0; i < rows_count(rows); i++) {
        g_autoptr(GArray) keys = rows_digests(rows, i, 0);
        g_array_append_vals(units, keys->data, keys->len);
    }
    *lacking = shard->count - rows_count(rows);
    return true;
}

static const Statement delete_shards = {"delete_shards",
                                        "DELETE FROM refdex.shards WHERE project = $1::integer AND version = $2::text"};

bool shards_clear(Store *store, const char *version, GError **error)
{
    return database_run(store_database(store), &delete_shards,
                        VALUES(value_int32(store_project(store)), value_string(version)), error);
}
