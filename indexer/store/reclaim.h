/* Deletes what no snapshot needs, and gives its space back. The caller holds the project's lock. */
#pragma once

#include "indexer/store/store.h"

/* The tables that hold the bulk, each with the size of one of its rows in SQL. */
/* clang-format off */
#define BULK_TABLES(X)                                                                                                 \
    X("chunks", "pg_column_size(data)")                                                                                \
    X("blocks", "pg_column_size(data)")                                                                                \
    X("dictionaries", "pg_column_size(data)")                                                                          \
    X("documents", "pg_column_size(path) + pg_column_size(functions) + pg_column_size(facts)")                         \
    X("contributions", "coalesce(pg_column_size(facts), 0)")                                                           \
    X("units", "pg_column_size(contributions) + pg_column_size(inputs)")                                               \
    X("segments", "pg_column_size(documents)")                                                                         \
    X("memos", "pg_column_size(data)")                                                                                 \
    X("snapshots", "pg_column_size(documents) + pg_column_size(units) + pg_column_size(manifest)")
/* clang-format on */

/* Deletes all that none of the project's snapshots or shards uses, commits the caller's transaction, and frees the
 * space. */
bool reclaim_commit(Database *database, int32_t project, GError **error);

/* The same for the snapshots that have been retired for long enough, or that may hold what is now excluded, in a
 * transaction of its own. */
bool reclaim_expired(Database *database, int32_t project, GError **error);

/* After a run that failed: rolls back, and frees what it had written. */
void reclaim_abandoned(Database *database);
