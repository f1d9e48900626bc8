/* Stores a run's units as they arrive, and then tells which of their contributions count for each file. */
#pragma once

#include "indexer/store/store.h"
#include "indexer/unit.h"

typedef struct Ledger Ledger;

/* The facts wait in a file in `scratch`. */
Ledger *ledger_new(Store *store, const char *scratch, GError **error);
void ledger_free(Ledger *ledger);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ledger, ledger_free)

/* Takes the unit, and keeps it without its facts. */
bool ledger_add(Ledger *ledger, Unit *unit, GError **error);
/* After the last unit, and before the calls below, which are safe from several threads. */
bool ledger_close(Ledger *ledger, GError **error);

/* Of Unit, as they arrived. */
const GPtrArray *ledger_units(const Ledger *ledger);
/* The stored keys of the units that count, as an array value of uuids. */
const GByteArray *ledger_unit_keys(const Ledger *ledger);

/* The paths that have contributions. */
GPtrArray *ledger_paths(const Ledger *ledger);
/* The size of a file's distinct contributions; 0 if it has none. */
uint64_t ledger_weight(const Ledger *ledger, const char *path);

typedef struct {
    GBytes *facts; /* empty if nothing counts */
    Parsed parsed;
    uint32_t errors;
    bool is_changed; /* some unit parsed another text, and was not heard */
} MergedFile;

/* Merges the contributions that were made from this text, and stores them unless there is just one: the document then
 * stands for it. The caller owns the facts. */
bool ledger_merge(const Ledger *ledger, const char *path, Digest text, MergedFile *merged, GError **error);
