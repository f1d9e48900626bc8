/* Sorts units into groups that could share headers: those whose commands differ only in -D options. */
#pragma once

#include "indexer/sharing/lead.h"

/* Fewer units than this never repay a precompiled header. */
#define MIN_SHARERS 3

typedef struct Layer Layer;

typedef struct {
    const Command *command;
    Lead lead;
    /* Set by the plan. */
    Layer *layer;          /* NULL for a plain parse */
    GStrv layer_arguments; /* replaces the command's on any layer */
} Member;

typedef struct {
    GPtrArray *members; /* of Member */
    GPtrArray *layers;  /* of Layer; set by the plan, each after its base */
} Group;

/* A GPtrArray that owns its Groups. Every command is in one; small groups are not worth a survey. */
GPtrArray *groups_new(const GPtrArray *commands, const char *encoding);

/* A source that includes all that the members lead with, inside a function body, so that a parse which skips bodies
 * only preprocesses it. `offsets` gets the offset of each #include line, by that line. */
char *group_survey_source(const Group *group, GHashTable *offsets);
