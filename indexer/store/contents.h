/* Gathers a snapshot's documents, making only those that differ from an earlier snapshot's, and indexes the new ones.
 */
#pragma once

#include "common/manifest.h"
#include "indexer/fresh/memo.h"
#include "indexer/parallel.h"
#include "indexer/store/ledger.h"

/* What a snapshot holds. */
typedef struct {
    GArray *documents; /* of Document, in path order */
    GArray *chunks;
    GByteArray *paths;
    GArray *segments;
    char *sample_name;
    GArray *receipts; /* also for the files that were left out for holding a private key */
    GStringChunk *text;
} Contents;

void contents_free(Contents *contents);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Contents, contents_free)

static inline const char *contents_path(const Contents *contents, const Document *document)
{
    return (const char *)contents->paths->data + document->path;
}

typedef struct {
    Store *store;
    const Scope *scope;
    /* The documents are these TreeFiles, and whatever else the closed ledger has contributions to. */
    const GPtrArray *files;
    const Ledger *ledger;
    const Memo *memo; /* of the snapshot to start from, or NULL */
    const char *scratch;
    unsigned tag_seconds; /* what Ctags gets for each file that no parse read */
    const Crew *crew;
} ContentsRequest;

Contents *contents_write(const ContentsRequest *request, GError **error);
