/* Publishes snapshots, and deletes those that are no longer needed. */
#pragma once

#include "indexer/store/documents.h"
#include "indexer/tree/tree.h"

/* Counts of files, as in refdex.snapshots. */
typedef struct {
    uint32_t clean, with_errors, spelled, skipped;
    uint32_t inferred;
    uint64_t bytes;
} Coverage;

Coverage coverage_of(const Contents *contents);

typedef struct {
    const char *version;
    bool is_default;
    const char *root, *compdb;
    const Tree *tree;
} Origin;

/* Points the version at a new snapshot, and commits the store's transaction. */
bool snapshot_publish(Store *store, const Origin *origin, const Contents *contents, const Ledger *ledger,
                      GError **error);

/* Deletes the snapshots that have been retired for long enough, and all that only they used. The caller holds the
 * project's lock. */
bool snapshots_collect(Database *database, int32_t project, GError **error);
/* Deletes all that none of the project's snapshots uses. The caller holds its lock, and a transaction. */
bool snapshots_sweep(Database *database, int32_t project, GError **error);
