/*
 * Keeps count of a version's shards. A shard only stores units. The one that completes the round then does an ordinary
 * run, which finds those units in stock, so nothing that a shard did is taken on trust.
 */
#pragma once

#include "indexer/store/ledger.h"
#include "indexer/tree/tree.h"

/* The shards that saw the same commit or, without one, like sources. A version may have several rounds under way. */
typedef struct {
    const char *version;
    int count;
    int64_t id;
    /* Set by round_add(). */
    int lacking;
    GArray *units; /* the keys of those that its shards stored */
} Round;

void round_init(Round *round, const char *version, int count, const Tree *tree);
void round_release(Round *round);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Round, round_release)

/* Closes the ledger and stores it as that shard. With NULL the shard counts, but has no units. */
bool round_add(Round *round, Store *store, int number, Ledger *ledger, const Scope *scope, GError **error);
/* Forgets its shards. */
bool round_end(const Round *round, Store *store, GError **error);
