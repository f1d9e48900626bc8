#include "indexer/store/shards.h"

#include "indexer/tree/file.h"

void round_init(Round *round, const char *version, int count, const Tree *tree)
{
    const char *commit = tree_commit(tree);
    uint64_t id = hash_string(count, commit ? commit : "");
    for (guint i = 0; !commit && i < tree->files->len; i++) {
        const TreeFile *file = tree->files->pdata[i];
        if (file->type != SOURCE_OTHER)
            id = hash_string(hash_number(id, file->size), file->path);
    }
    *round = (Round){version, count, (int64_t)id, .units = g_array_new(false, false, sizeof(Digest))};
}

void round_release(Round *round)
{
    g_array_unref(round->units);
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
    "add_shard",
    "INSERT INTO refdex.shards "
    "VALUES ($1::integer, $2::text, $3::bigint, $4::integer, $5::integer, now(), coalesce($6::uuid[], '{}')) "
    "ON CONFLICT (project, version, round, number) DO UPDATE SET stored = now(), units = excluded.units"};

static const Statement list_shards = {
    "list_shards",
    "SELECT units FROM refdex.shards WHERE project = $1::integer AND version = $2::text AND round = $3::bigint"};

bool round_add(Round *round, Store *store, int number, Ledger *ledger, const Scope *scope, GError **error)
{
    if (ledger && !(ledger_close(ledger, error) && store_contributions(ledger, scope, error)))
        return false;
    Value project = value_int32(store_project(store)), version = value_string(round->version);
    Value id = value_int64(round->id), units = ledger ? value_array(ledger_unit_keys(ledger)) : value_null();
    if (!database_run(store_database(store), &add_shard,
                      VALUES(project, version, id, value_int32(number), value_int32(round->count), units), error))
        return false;
    g_autoptr(Rows) rows = store_query(store, &list_shards, VALUES(project, version, id), error);
    if (!rows)
        return false;
    for (int i = 0; i < rows_count(rows); i++) {
        g_autoptr(GArray) keys = rows_digests(rows, i, 0);
        g_array_append_vals(round->units, keys->data, keys->len);
    }
    round->lacking = round->count - rows_count(rows);
    return true;
}

static const Statement delete_shards = {
    "delete_shards",
    "DELETE FROM refdex.shards WHERE project = $1::integer AND version = $2::text AND round = $3::bigint"};

bool round_end(const Round *round, Store *store, GError **error)
{
    return database_run(store_database(store), &delete_shards,
                        VALUES(value_int32(store_project(store)), value_string(round->version), value_int64(round->id)),
                        error);
}
