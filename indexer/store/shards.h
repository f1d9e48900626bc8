/*
 * Keeps count of a version's shards. A shard only stores units. The one that completes the round then does an ordinary
 * run, which finds those units in stock, so nothing that a shard did is taken on trust.
 */
#pragma once

#include "indexer/store/ledger.h"
#include "indexer/tree/tree.h"

typedef struct {
    const char *version;
    int number, count;
    const Tree *tree; /* shards are of one round if they saw the same commit or, without one, like sources */
} Shard;

/* Stores the closed ledger's contributions and the shard's row. Sets *lacking to the number of shards that have yet to
 * come, and appends the keys of the round's units to `units`. */
bool shard_store(Store *store, const Shard *shard, const Ledger *ledger, const Scope *scope, int *lacking,
                 GArray *units, GError **error);
/* Forgets all shards of the version. */
bool shards_clear(Store *store, const char *version, GError **error);
