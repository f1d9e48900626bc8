/* Replays the includes of a trace, to tell in what order the preprocessor meets things from a given start. */
#pragma once

#include "indexer/sharing/trace.h"

/* The includes of a whole chain, by file and then offset. */
typedef struct {
    uint32_t file_count;
    uint32_t *first; /* for each file, and one more */
    Include *includes;
} IncludeGraph;

void include_graph_init(IncludeGraph *graph, const Trace *trace);
void include_graph_release(IncludeGraph *graph);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(IncludeGraph, include_graph_release)

#define NEVER UINT64_MAX

typedef struct {
    const IncludeGraph *graph;
    uint32_t clock;
    uint32_t *entered;   /* for each file, when it began; 0 if it has not */
    uint32_t *resumed;   /* for each include, when the text after it began */
    const Include **way; /* for each file, the include that entered it; NULL for a start */
    bool *is_braced;     /* for each file, whether that or one above it stood inside braces */
    GArray *files;       /* of uint32_t, in the order entered */
} Order;

void order_init(Order *order, const IncludeGraph *graph);
void order_release(Order *order);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Order, order_release)

/* Goes through the file and all that it includes, leaving out what was entered before. */
void order_enter(Order *order, uint32_t file);
/* How many lines of the files entered so far include that one. */
uint32_t order_count_includes(const Order *order, uint32_t file);

/* Grows as the preprocessor goes on. NEVER for a file that was not entered. */
uint64_t order_time(const Order *order, Spot at);
