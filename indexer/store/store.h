/*
 * One writer's hold on one project: its lock, and the single transaction that carries all of a run. Nothing is seen
 * until that commits, and a run that ends any other way leaves nothing behind.
 */
#pragma once

#include "common/database.h"

#include <gio/gio.h>

typedef enum {
    TABLE_CHUNKS,
    TABLE_DOCUMENTS,
    TABLE_UNITS,
    TABLE_CONTRIBUTIONS,
    TABLE_DIAGNOSTICS,
    TABLE_BLOCKS,
    TABLE_DICTIONARIES,
    TABLE_COUNT,
} Table;

typedef struct Store Store;

/* Waits until no other writer holds the project of that name, which need not exist. */
Store *store_open(const char *connection, const char *project, GCancellable *cancellable, GError **error);
void store_free(Store *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Store, store_free)

/* Every writer shares this advisory lock while it holds a project's. */
#define WRITERS_LOCK "hashtextextended('refdex writers', 0)"

/* For a shard, which holds the project only to read and to write. */
bool store_unlock(Store *store, GError **error);
bool store_lock(Store *store, GCancellable *cancellable, GError **error);

/* For use while no other thread adds rows. */
Database *store_database(const Store *store);
/* 0 while there is no such project. */
int32_t store_project(const Store *store);

/* Starts the transaction, and makes the project if it is new. */
bool store_begin(Store *store, const char *const *excludes, const char *encoding, GError **error);
/* Learns what content the project holds. */
bool store_learn(Store *store, GError **error);
/* Sends the rows that are still waiting, and commits. */
bool store_commit(Store *store, GError **error);

/* These four are safe to call from several threads. */
bool store_has(Store *store, Table table, Digest key);
/* True if the table lacks that content, which the caller must then add. */
bool store_claim(Store *store, Table table, Digest key);
/* Rows in COPY's form, with all of the table's columns. */
bool store_add_rows(Store *store, Table table, const GByteArray *rows, GError **error);
/* As database_query(). It may not see the rows that were added. */
Rows *store_query(Store *store, const Statement *statement, const Value *values, size_t count, GError **error);

/* For a snapshot or a segment: random and positive. */
int64_t store_new_id(void);

/* Between Digests and a uuid[] without nulls. */
GByteArray *array_of_digests(const Digest *digests, size_t count);
GArray *rows_digests(const Rows *rows, int row, int column);
