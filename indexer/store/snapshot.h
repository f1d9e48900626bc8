/* Adds a snapshot and points its version at it, within the store's transaction. */
#pragma once

#include "indexer/store/contents.h"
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
    const char *root, *compdb;
    const Tree *tree;
    const Contents *contents;
    const Ledger *ledger;
} Draft;

/* Equal for two snapshots of a version if the later would add nothing. */
Digest snapshot_digest(const Draft *draft);
bool snapshot_add(Store *store, const Draft *draft, GError **error);

/* Of Digest: the keys of a stored snapshot's units. */
GArray *snapshot_units(Store *store, int64_t snapshot, GError **error);

/* The names of those that were indexed before the project had all of its exclusions. */
GPtrArray *versions_behind_excludes(Store *store, GError **error);

/* Makes it the version that answers when a query names none. */
bool version_make_default(Store *store, const char *version, GError **error);
