/* What a run says before it starts and when it is done. */
#pragma once

#include "indexer/project.h"
#include "indexer/store/documents.h"

void summary_print_opening(const Project *project, bool only_built);

typedef struct {
    const Project *project;
    const Contents *contents;
    const GPtrArray *units;
    const GPtrArray *notes;      /* lines about the compile database */
    const GPtrArray *unreadable; /* directories */
    double seconds;
} Summary;

/* Names all that was degraded. */
void summary_print(const Summary *summary);
