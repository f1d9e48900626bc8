/* What a run says before it starts and when it is done. */
#pragma once

#include "indexer/project.h"
#include "indexer/store/contents.h"

void summary_print_opening(const Project *project, bool only_built);

typedef struct {
    const Project *project;
    const Contents *contents;
    const GPtrArray *units;
    const GPtrArray *notes;      /* lines about the compile database */
    const GPtrArray *unreadable; /* directories */
} Summary;

/* Lines that give the snapshot's size and then name all that was degraded. */
GPtrArray *summary_report(const Summary *summary);

/* `units` is NULL if nothing was published. `laggards` is from versions_behind_excludes(). */
void summary_print(const Project *project, double seconds, const GPtrArray *units, const GPtrArray *report,
                   const GPtrArray *laggards);
void summary_print_shard(const Project *project, const IndexOptions *options, double seconds, const GPtrArray *units,
                         int lacking);
