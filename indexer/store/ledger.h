/* Collects a run's units, and then tells which of their contributions count for each file. */
#pragma once

#include "indexer/store/store.h"
#include "indexer/unit.h"

typedef struct Ledger Ledger;

/* New facts wait in a file in `scratch`. */
Ledger *ledger_new(Store *store, const char *scratch, GError **error);
void ledger_free(Ledger *ledger);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ledger, ledger_free)

/* Takes a unit that was just parsed, gives it its key, and keeps it without its facts. */
bool ledger_add(Ledger *ledger, Unit *unit, GError **error);
/* Takes one that the project has. */
void ledger_add_stored(Ledger *ledger, Unit *unit);
/* Stores the new units. The calls below come after this, and are safe from several threads. */
bool ledger_close(Ledger *ledger, GError **error);

/* Of Unit, as they arrived. */
const GPtrArray *ledger_units(const Ledger *ledger);
/* The keys of the units that count, sorted, as an array value of uuids. */
const GByteArray *ledger_unit_keys(const Ledger *ledger);

/* The paths that have contributions. */
GPtrArray *ledger_paths(const Ledger *ledger);
/* About the size of a file's distinct contributions; 0 if it has none. */
uint64_t ledger_weight(const Ledger *ledger, const char *path);
/* A hash of all that ledger_merge() would go by, apart from its `text`; 0 if the file has no contributions. */
uint64_t ledger_recipe(const Ledger *ledger, const char *path);

typedef struct {
    GBytes *facts; /* empty if nothing counts */
    Parsed parsed;
    uint32_t errors;
    bool is_changed; /* some unit parsed another text, and was not heard */
} MergedFile;

/* Merges the contributions that were made from this text. The caller owns the facts. */
bool ledger_merge(const Ledger *ledger, const char *path, Digest text, MergedFile *merged, GError **error);

/* A stored document, which can stand for a contribution that equals its facts. */
typedef struct {
    Digest document, facts;
} StandIn;

/* Stores the new contributions that were made from this text. `stand_in` may be NULL. */
bool ledger_store(const Ledger *ledger, const char *path, Digest text, const StandIn *stand_in, GError **error);
