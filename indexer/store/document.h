/* Makes and stores one file's document. */
#pragma once

#include "common/includes.h"
#include "indexer/fresh/memo.h"
#include "indexer/store/grams.h"
#include "indexer/store/layout.h"
#include "indexer/store/ledger.h"
#include "indexer/store/run.h"
#include "indexer/tags/ctags.h"
#include "indexer/tree/file.h"

/* What one thread works with. The documents come in path order. */
typedef struct {
    Store *store;
    const Scope *scope;
    const Ledger *ledger;
    const Layout *layout;
    const HeaderFinder *headers;
    Ctags *ctags;
    unsigned tag_seconds;

    GArray *chunks;     /* gets each document's */
    GStringChunk *text; /* gets the receipts' */
    /* These get the documents that the layout lacks. */
    Run *run;
    GramRun *grams;
} Desk;

/* The file is listed, and the receipt has its path. Fills in all that the receipt says about the document. */
bool document_write(const Desk *desk, const ProjectFile *file, Document *document, Receipt *receipt, GError **error);

/* A Receipt's `guesses`, from its `includes`. */
uint64_t document_guesses(const HeaderFinder *headers, const char *path, const char *includes);
