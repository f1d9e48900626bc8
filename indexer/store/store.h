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

/* For use while no other thread adds rows. */
Database *store_database(const Store *store);

/* Starts the transaction, makes the project if it is new, and learns what it holds. */
bool store_begin(Store *store, const char *const *excludes, const char *encoding, GError **error);
int32_t store_project(const Store *store);

/* These two are safe to call from several threads. */
/* True if the table lacks that content, which the caller must then add. */
bool store_claim(Store *store, Table table, Digest key);
/* Rows in COPY's form, with all of the table's columns. */
bool store_add_rows(Store *store, Table table, const GByteArray *rows, GError **error);

/* Sends the rows that are still waiting. */
bool store_flush(Store *store, GError **error);

/* For a snapshot or a segment: random and positive. */
int64_t store_new_id(void);

/* For GHashTables whose keys point to Digests. */
guint digest_hash(const void *digest);
gboolean digest_equal(const void *a, const void *b);
