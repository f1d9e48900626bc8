#include "common/schema.h"

/* As schema.sql records it. */
#define FORMAT_VERSION 1

extern const char schema_sql[];

/* It reads the catalogs, since a name lookup could be answered from before another process made the schema. */
static const Statement find_schema = {
    "find_schema", "SELECT EXISTS (SELECT FROM pg_class WHERE relnamespace = n.oid AND relname = 'format') "
                   "FROM pg_namespace n WHERE nspname = 'refdex' "
                   "AND EXISTS (SELECT FROM pg_class WHERE relnamespace = n.oid)"};
static const Statement read_encoding = {"read_encoding", "SELECT current_setting('server_encoding')"};
static const Statement read_format = {"read_format", "SELECT max(version)::integer FROM refdex.format"};

bool schema_check(Database *database, GError **error)
{
    g_autoptr(Rows) schema = database_query(database, &find_schema, NO_VALUES, error);
    if (!schema)
        return false;
    if (rows_count(schema) == 0)
        return raise_error(error, ERROR_NOT_FOUND, "the database holds no index yet");
    if (!rows_boolean(schema, 0, 0))
        return raise_error(error, ERROR_INVALID, "the database has a schema named refdex that is not an index");

    g_autoptr(Rows) format = database_query(database, &read_format, NO_VALUES, error);
    if (!format)
        return false;
    int version = rows_integer(format, 0, 0);
    if (version != FORMAT_VERSION)
        return raise_error(error, ERROR_INVALID,
                           "the index has format %d and this refdex uses format %d; "
                           "use the refdex that made it, or another --state or --db",
                           version, FORMAT_VERSION);
    return true;
}

/* In any other, a run would fail on the first name or message that it cannot hold. */
static bool check_encoding(Database *database, GError **error)
{
    g_autoptr(Rows) rows = database_query(database, &read_encoding, NO_VALUES, error);
    const char *encoding = rows ? rows_string(rows, 0, 0) : NULL;
    return rows && (g_str_equal(encoding, "UTF8") || g_str_equal(encoding, "SQL_ASCII") ||
                    raise_error(error, ERROR_INVALID, "the database's encoding is %s; use one with UTF8", encoding));
}

static bool make_if_missing(Database *database, GError **error)
{
    g_autoptr(GError) problem = NULL;
    if (schema_check(database, &problem))
        return true;
    if (problem->code == ERROR_NOT_FOUND)
        return check_encoding(database, error) && database_script(database, schema_sql, error);
    g_propagate_error(error, g_steal_pointer(&problem));
    return false;
}

bool schema_ensure(Database *database, GError **error)
{
    if (!database_script(database, "SELECT pg_advisory_lock(hashtextextended('refdex', 0))", error))
        return false;
    bool is_ready = make_if_missing(database, error);
    return database_script(database, "SELECT pg_advisory_unlock(hashtextextended('refdex', 0))",
                           is_ready ? error : NULL) &&
           is_ready;
}
