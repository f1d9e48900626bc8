/* Finds stored units that a parse would only repeat, whichever version, checkout or shard stored them. */
#pragma once

#include "indexer/fresh/disk.h"
#include "indexer/store/ledger.h"

typedef struct Stock Stock;

/* `limits` is from limits_hash(). The rest must outlive it. */
Stock *stock_new(Store *store, Disk *disk, Ledger *ledger, uint64_t limits);
void stock_free(Stock *stock);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Stock, stock_free)

/* Loads the units that are likeliest to serve, which are then tried first. `keys` holds Digests. */
bool stock_prefer(Stock *stock, const GArray *keys, GError **error);
/* From now on no others serve. */
void stock_close(Stock *stock);

/* Sets each of `found` to a unit of that command, which is then in the ledger with its bases, or to NULL. */
bool stock_recall(Stock *stock, const Digest *commands, size_t count, const Unit **found, GError **error);
