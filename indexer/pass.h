/* One pass over a tree's units: it finds their commands, takes from stock those that still hold, and parses the rest.
 */
#pragma once

#include "indexer/fresh/stock.h"
#include "indexer/indexing.h"
#include "indexer/progress.h"
#include "indexer/scratch.h"

typedef struct {
    const Indexing *indexing;
    Scratch scratch;
    Disk *disk;
    Digest parser;
    GPtrArray *commands;
    GPtrArray *notes; /* lines about the compile database */
    Ledger *ledger;   /* gets the units */
    Stock *stock;
    Progress *progress;
} Pass;

/* The caller holds the project's lock. `shard_units` holds the keys of units to try first, or is NULL. */
bool pass_init(Pass *pass, const Indexing *indexing, const GArray *shard_units, GError **error);
void pass_release(Pass *pass);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pass, pass_release)

/* All the units, or those of the options' shard. */
bool pass_parse(Pass *pass, bool is_shard, GError **error);
