/* What a unit depends on besides its command, and whether that is still as it was. */
#pragma once

#include "indexer/fresh/disk.h"
#include "indexer/unit.h"

/* Turns a new unit's log into its `inputs` and `state`. What lies in `scratch` follows from the command. */
void inputs_record(Unit *unit, Disk *disk, const char *scratch);

/* Fills in what a stored unit's `inputs` hold; its contributions have only their digests so far. *holds tells whether
 * a parse would give the same now. */
bool inputs_check(Unit *unit, Disk *disk, bool *holds, GError **error);
