/* Units as rows. */
#pragma once

#include "indexer/store/store.h"
#include "indexer/unit.h"

/* A digest of all that is stored of it. Its base has its key already. */
Digest unit_key(const Unit *unit);
/* Does nothing if the project has it. */
bool unit_store(Store *store, const Unit *unit, GError **error);

typedef enum { UNITS_BY_KEY, UNITS_BY_COMMAND } UnitField;

/* The units that may be repeatable, which the caller owns one by one. They lack their diagnostics, their `base`, and
 * what inputs_check() fills in. */
GPtrArray *units_load(Store *store, UnitField field, const Digest *values, size_t count, GError **error);
