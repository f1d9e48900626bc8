#include "indexer/store/store.h"

#include "common/schema.h"

#define COPY_BYTES (1u << 20)
#define LOCK_RETRY_MICROSECONDS 50000

#define COPY_TO(table) "COPY refdex." table " FROM STDIN (FORMAT binary)"
#define KEYS_OF(table) {"keys_of_" table, "SELECT key FROM refdex." table " WHERE project = $1::integer"}

static const struct {
    const char *copy;
    Statement keys; /* for tables that are keyed by content */
} tables[TABLE_COUNT] = {
    [TABLE_CHUNKS] = {COPY_TO("chunks"),
                      {"keys_of_texts", "SELECT text FROM refdex.chunks WHERE project = $1::integer AND number <= 0"}},
    [TABLE_DOCUMENTS] = {COPY_TO("documents"), KEYS_OF("documents")},
    [TABLE_UNITS] = {COPY_TO("units"), KEYS_OF("units")},
    [TABLE_CONTRIBUTIONS] = {COPY_TO("contributions"), KEYS_OF("contributions")},
    [TABLE_DIAGNOSTICS] = {.copy = COPY_TO("diagnostics")},
    [TABLE_BLOCKS] = {.copy = COPY_TO("blocks")},
    [TABLE_DICTIONARIES] = {.copy = COPY_TO("dictionaries")},
};

struct Store {
    char *name;
    int32_t project;

    GMutex sending; /* over these two */
    Database *database;
    GError *failure; /* the first, which is the cause of those after it */

    GMutex lock; /* over the rest */
    GHashTable *keys[TABLE_COUNT];
    GByteArray *unsent[TABLE_COUNT];
};

GByteArray *array_of_digests(const Digest *digests, size_t count)
{
    GByteArray *array = array_new(ELEMENT_UUID);
    for (size_t i = 0; i < count; i++)
        array_add(array, value_digest(digests[i]));
    return array;
}

GArray *rows_digests(const Rows *rows, int row, int column)
{
    enum { HEADER_BYTES = 20, LENGTH_BYTES = 4, ELEMENT_BYTES = LENGTH_BYTES + sizeof(Digest) };
    GArray *digests = g_array_new(false, false, sizeof(Digest));
    const char *bytes = rows_string(rows, row, column);
    for (size_t at = HEADER_BYTES, size = rows_size(rows, row, column); at + ELEMENT_BYTES <= size; at += ELEMENT_BYTES)
        g_array_append_vals(digests, bytes + at + LENGTH_BYTES, 1);
    return digests;
}

int64_t store_new_id(void)
{
    return (int64_t)((((uint64_t)g_random_int() << 32 | g_random_int()) >> 1) | 1);
}

/* The lock is the session's, so it ends with the process however that ends. */
static const Statement try_lock = {"try_lock",
                                   "SELECT pg_try_advisory_lock(hashtextextended('refdex/' || $1::text, 0))"};

static const Statement join_writers = {
    "join_writers",
    "SELECT (SELECT id FROM refdex.projects WHERE name = $1::text), pg_advisory_lock_shared(" WRITERS_LOCK ")"};

static bool lock_project(Store *store, GCancellable *cancellable, GError **error)
{
    for (unsigned tries = 1; !g_cancellable_set_error_if_cancelled(cancellable, error); tries++) {
        g_autoptr(Rows) rows = database_query(store->database, &try_lock, VALUES(value_string(store->name)), error);
        if (!rows || rows_boolean(rows, 0, 0))
            return rows != NULL;
        if (tries == G_USEC_PER_SEC / LOCK_RETRY_MICROSECONDS)
            fprintf(stderr, "Waiting for another run on this project to end.\n");
        g_usleep(LOCK_RETRY_MICROSECONDS);
    }
    return false;
}

bool store_lock(Store *store, GCancellable *cancellable, GError **error)
{
    if (!lock_project(store, cancellable, error))
        return false;
    g_autoptr(Rows) rows = database_query(store->database, &join_writers, VALUES(value_string(store->name)), error);
    store->project = rows ? (int32_t)rows_integer(rows, 0, 0) : 0;
    return rows != NULL;
}

bool store_unlock(Store *store, GError **error)
{
    return database_script(store->database, "SELECT pg_advisory_unlock_all()", error);
}

Store *store_open(const char *connection, const char *project, GCancellable *cancellable, GError **error)
{
    g_autoptr(Store) store = g_new0(Store, 1);
    store->name = g_strdup(project);
    store->database = database_new(connection);
    g_mutex_init(&store->sending);
    g_mutex_init(&store->lock);
    for (Table table = 0; table < TABLE_COUNT; table++) {
        store->keys[table] = g_hash_table_new_full(digest_hash, digest_equal, g_free, NULL);
        store->unsent[table] = g_byte_array_new();
    }
    if (!database_script(store->database, "SET statement_timeout = 0; SET idle_in_transaction_session_timeout = 0",
                         error))
        return NULL;
    database_pin(store->database);
    return schema_ensure(store->database, error) && store_lock(store, cancellable, error) ? g_steal_pointer(&store)
                                                                                          : NULL;
}

void store_free(Store *store)
{
    database_free(store->database);
    for (Table table = 0; table < TABLE_COUNT; table++) {
        g_hash_table_unref(store->keys[table]);
        g_byte_array_unref(store->unsent[table]);
    }
    g_mutex_clear(&store->sending);
    g_mutex_clear(&store->lock);
    g_clear_error(&store->failure);
    g_free(store->name);
    g_free(store);
}

Database *store_database(const Store *store)
{
    return store->database;
}

int32_t store_project(const Store *store)
{
    return store->project;
}

static bool load_keys(Store *store, Table table, GError **error)
{
    g_autoptr(Rows) rows =
        database_query(store->database, &tables[table].keys, VALUES(value_int32(store->project)), error);
    for (int i = 0; rows && i < rows_count(rows); i++)
        store_claim(store, table, rows_digest(rows, i, 0));
    return rows != NULL;
}

/* These are not one upsert, which would use up an id at every run. */
static const Statement add_project = {
    "add_project",
    "INSERT INTO refdex.projects (name, excludes, encoding) VALUES ($1::text, $2::bytea[], $3::text) RETURNING id"};
/* Shards that wait may have parsed what is now excluded. */
static const Statement update_project = {
    "update_project",
    "WITH changed AS (UPDATE refdex.projects SET excludes = $2::bytea[], encoding = $3::text "
    "                 WHERE name = $1::text AND (excludes, encoding) IS DISTINCT FROM ($2, $3) RETURNING id), "
    "     emptied AS (UPDATE refdex.shards SET units = '{}' WHERE project IN (SELECT id FROM changed)) "
    "SELECT id FROM refdex.projects WHERE name = $1"};

bool store_begin(Store *store, const char *const *excludes, const char *encoding, GError **error)
{
    if (!database_script(store->database, "BEGIN", error))
        return false;
    g_autoptr(GByteArray) patterns = array_new(ELEMENT_BYTEA);
    for (; *excludes; excludes++)
        array_add(patterns, value_string(*excludes));
    g_autoptr(Rows) rows =
        database_query(store->database, store->project ? &update_project : &add_project,
                       VALUES(value_string(store->name), value_array(patterns), value_string(encoding)), error);
    if (!rows)
        return false;
    store->project = rows_integer(rows, 0, 0);
    return true;
}

bool store_learn(Store *store, GError **error)
{
    for (Table table = 0; table < TABLE_COUNT; table++) {
        g_hash_table_remove_all(store->keys[table]);
        if (tables[table].keys.sql && !load_keys(store, table, error))
            return false;
    }
    return true;
}

bool store_has(Store *store, Table table, Digest key)
{
    g_mutex_lock(&store->lock);
    bool has = g_hash_table_contains(store->keys[table], &key);
    g_mutex_unlock(&store->lock);
    return has;
}

bool store_claim(Store *store, Table table, Digest key)
{
    g_mutex_lock(&store->lock);
    bool is_new = g_hash_table_add(store->keys[table], g_memdup2(&key, sizeof key));
    g_mutex_unlock(&store->lock);
    return is_new;
}

static bool send_rows(Store *store, Table table, const GByteArray *rows, GError **error)
{
    g_mutex_lock(&store->sending);
    if (!store->failure && rows->len > 0)
        database_copy(store->database, tables[table].copy, rows, &store->failure);
    bool is_sent = !store->failure;
    if (!is_sent)
        g_propagate_error(error, g_error_copy(store->failure));
    g_mutex_unlock(&store->sending);
    return is_sent;
}

bool store_add_rows(Store *store, Table table, const GByteArray *rows, GError **error)
{
    if (rows->len >= COPY_BYTES)
        return send_rows(store, table, rows, error);

    g_autoptr(GByteArray) full = NULL;
    g_mutex_lock(&store->lock);
    if (g_byte_array_append(store->unsent[table], rows->data, rows->len)->len >= COPY_BYTES) {
        full = store->unsent[table];
        store->unsent[table] = g_byte_array_sized_new(2 * COPY_BYTES);
    }
    g_mutex_unlock(&store->lock);
    return !full || send_rows(store, table, full, error);
}

Rows *store_query(Store *store, const Statement *statement, const Value *values, size_t count, GError **error)
{
    g_mutex_lock(&store->sending);
    Rows *rows = store->failure ? NULL : database_query(store->database, statement, values, count, &store->failure);
    if (!rows)
        g_propagate_error(error, g_error_copy(store->failure));
    g_mutex_unlock(&store->sending);
    return rows;
}

bool store_commit(Store *store, GError **error)
{
    for (Table table = 0; table < TABLE_COUNT; table++) {
        if (!send_rows(store, table, store->unsent[table], error))
            return false;
        g_byte_array_set_size(store->unsent[table], 0);
    }
    return database_script(store->database, "COMMIT", error);
}
