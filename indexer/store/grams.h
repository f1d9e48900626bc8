/* Writes the index of common/grams.h. A gram run inverts some neighbouring texts, and waits on disk to be merged. */
#pragma once

#include "common/text.h"
#include "indexer/parallel.h"
#include "indexer/store/spill.h"
#include "indexer/store/store.h"

typedef struct GramRun GramRun;

/* The spill must outlive it. */
GramRun *gram_run_new(Spill *spill);
void gram_run_free(GramRun *run);

/* Every document, in path order, even one with no chunks. */
void gram_run_add_document(GramRun *run, const char *text, size_t size, const Chunk *chunks, uint32_t count);
/* Moves it to disk. */
bool gram_run_finish(GramRun *run, GError **error);

/* Adds the grams to a segment. `runs` holds finished GramRuns in path order. */
bool grams_write(Store *store, int64_t segment, const GPtrArray *runs, const Crew *crew, GError **error);
