/*
 * Chooses a tree of precompiled headers for a group, from a survey of what its units include.
 *
 * The plan only predicts. Each unit is checked after its parse (check.h), so a bad plan costs time and changes no
 * answer.
 */
#pragma once

#include "indexer/sharing/group.h"
#include "indexer/sharing/trace.h"

/* One precompiled header, on top of its base. */
struct Layer {
    Layer *base;
    char *source;
    GStrv arguments;
    const Member *model; /* the unit whose order of includes it follows */
};

void layer_free(void *element);

/* Fills in the group's layers and each member's. `offsets` is from group_survey_source. */
void plan_group(Group *group, const Trace *survey, GHashTable *offsets);
