#include "indexer/store/reclaim.h"

/* EXCEPT takes one pass whatever the planner believes, where NOT EXISTS could take one for each row. */
#define UNUSED(table, column, live)                                                                                    \
    "project = $1::integer AND " column " = ANY (ARRAY(SELECT " column " FROM refdex." table                           \
    " WHERE project = $1 EXCEPT (" live ")))"
#define SWEEP(table, column, live)                                                                                     \
    {"sweep_" table,                                                                                                   \
     "WITH gone AS (DELETE FROM refdex." table " WHERE " UNUSED(table, column, live) " RETURNING 1) "                  \
                                                                                     "SELECT " IS_MUCH(table)}
#define ALL(what, table) "SELECT " what " FROM refdex." table " WHERE project = $1"
#define IS_MUCH(table)                                                                                                 \
    "count(*) * 8 > (SELECT reltuples FROM pg_class WHERE oid = 'refdex." table "'::regclass) FROM gone"

/* Each table comes after those that refer to it. Each statement tells whether it took much of its table. */
/* clang-format off */
static const Statement sweeps[] = {
    SWEEP("segments", "id", ALL("unnest(segments)", "snapshots")),
    SWEEP("blocks", "segment", ALL("id", "segments")),
    SWEEP("dictionaries", "segment", ALL("id", "segments")),
    SWEEP("units", "key", ALL("unnest(units)", "snapshots") " UNION " ALL("unnest(units)", "shards")),
    SWEEP("diagnostics", "unit", ALL("key", "units")),
    SWEEP("contributions", "key", ALL("unnest(contributions)", "units")),
    /* A document that stood for a contribution leaves it its facts. */
    {"sweep_documents",
     "WITH gone AS (DELETE FROM refdex.documents "
     "              WHERE " UNUSED("documents", "key", ALL("unnest(documents)", "snapshots")) " RETURNING key, facts), "
     "     bequeathed AS (UPDATE refdex.contributions c SET document = NULL, facts = gone.facts FROM gone "
     "                    WHERE c.project = $1 AND c.document = gone.key) "
     "SELECT " IS_MUCH("documents")},
    SWEEP("chunks", "text", ALL("text", "documents")),
};
/* clang-format on */

/* VACUUM makes space reusable, but shortens a file only from its end, and VACUUM FULL would block queries. So where a
 * quarter of a table is free, its last rows are written again, into the gaps. Rows are taken to need a fifth more than
 * their values, and 100 bytes. */
#define COMPACT(table, size)                                                                                           \
    {"compact_" table,                                                                                                 \
     "WITH sized AS (SELECT ctid, (" size ") * 1.2 + 100 AS size FROM refdex." table "), "                             \
     "     room AS (SELECT pg_table_size('refdex." table "') AS whole, sum(size) AS used FROM sized), "                \
     "     placed AS (SELECT ctid, sum(size) OVER (ORDER BY ctid DESC) - size AS behind FROM sized), "                 \
     "     moved AS (DELETE FROM refdex." table " WHERE ctid = ANY (ARRAY("                                            \
     "                   SELECT ctid FROM placed, room "                                                               \
     "                   WHERE behind < whole - used AND whole - used > greatest(whole / 4, 200000))) "                \
     "               RETURNING *) "                                                                                    \
     "INSERT INTO refdex." table " SELECT * FROM moved"},

static const Statement compactions[] = {BULK_TABLES(COMPACT)};

#define LISTED(table, size) "refdex." table ", "
static const char vacuum[] = "VACUUM (SKIP_LOCKED) " BULK_TABLES(LISTED) "refdex.diagnostics";

/* Another project's run keeps the gaps from being freed, and its rows from being moved. */
static const Statement try_alone = {"try_alone", "SELECT pg_try_advisory_xact_lock(" WRITERS_LOCK ")"};

static bool compact(Database *database, GError **error)
{
    if (!database_script(database, "BEGIN", error))
        return false;
    g_autoptr(Rows) alone = database_query(database, &try_alone, NO_VALUES, error);
    for (size_t i = 0; alone && rows_boolean(alone, 0, 0) && i < G_N_ELEMENTS(compactions); i++)
        if (!database_run(database, &compactions[i], NO_VALUES, error))
            return false;
    return alone && database_script(database, "COMMIT", error) && database_script(database, vacuum, error);
}

bool reclaim_commit(Database *database, int32_t project, GError **error)
{
    bool is_much = false;
    for (size_t i = 0; i < G_N_ELEMENTS(sweeps); i++) {
        g_autoptr(Rows) rows = database_query(database, &sweeps[i], VALUES(value_int32(project)), error);
        if (!rows)
            return false;
        is_much |= rows_boolean(rows, 0, 0);
    }
    if (!database_script(database, "COMMIT", error))
        return false;
    if (database_script(database, vacuum, error) && (!is_much || compact(database, error)))
        return true;
    g_prefix_error(error, "the rows are deleted, but their space is not yet free: ");
    return false;
}

/* Ten minutes are promised, from a commit that comes a little after `retired`; but what is excluded goes at once. */
static const Statement delete_expired = {
    "delete_expired",
    "WITH snapshots AS (DELETE FROM refdex.snapshots s USING refdex.projects p "
    "                   WHERE p.id = $1::integer AND s.project = p.id AND s.retired IS NOT NULL "
    "                   AND (s.retired < now() - interval '11 minutes' OR NOT s.excludes @> p.excludes) RETURNING 1), "
    "     shards AS (DELETE FROM refdex.shards WHERE project = $1 AND stored < now() - interval '7 days' RETURNING 1) "
    "SELECT FROM snapshots UNION ALL SELECT FROM shards"};

bool reclaim_expired(Database *database, int32_t project, GError **error)
{
    if (!database_script(database, "BEGIN", error))
        return false;
    g_autoptr(Rows) expired = database_query(database, &delete_expired, VALUES(value_int32(project)), error);
    return expired && (rows_count(expired) > 0 ? reclaim_commit(database, project, error)
                                               : database_script(database, "COMMIT", error));
}

void reclaim_abandoned(Database *database)
{
    if (database_script(database, "ROLLBACK", NULL))
        database_script(database, vacuum, NULL);
}
