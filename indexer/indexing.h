/* What a run starts from: its options, the tree as it is now, and the memo of an earlier run. */
#pragma once

#include "indexer/fresh/memo.h"
#include "indexer/parallel.h"
#include "indexer/parse.h"
#include "indexer/project.h"
#include "indexer/tree/tree.h"

typedef struct {
    const IndexOptions *options;
    Store *store;
    Crew crew;
    Limits limits;

    /* Set by indexing_survey(). */
    const Project *project;
    Tree tree;
    Digest basis; /* as in Memo */
    Memo earlier; /* empty for a full run, and if no version has this basis */
} Indexing;

void indexing_init(Indexing *indexing, const IndexOptions *options, Store *store, GCancellable *cancellable);
void indexing_release(Indexing *indexing);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Indexing, indexing_release)

/* Lists the tree and loads the memo, in place of any that it had. The caller holds the project's lock. */
bool indexing_survey(Indexing *indexing, const Project *project, GError **error);

/* As in Memo. */
Digest indexing_settings(const Indexing *indexing);
