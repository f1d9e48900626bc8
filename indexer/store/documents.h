/* Makes and stores a document for each file, and the segment that indexes them. */
#pragma once

#include "common/manifest.h"
#include "common/scope.h"
#include "indexer/parallel.h"
#include "indexer/store/ledger.h"

/* What a snapshot holds. */
typedef struct {
    GArray *documents; /* of Document, in path order */
    GArray *chunks;
    GByteArray *paths;
    int64_t segment;
    char *sample_name;
    GPtrArray *secrets;  /* the paths that were left out for holding a private key */
    GPtrArray *changed;  /* the paths that changed after a unit read them */
    GPtrArray *invalid;  /* the paths with bytes that are not text in their encoding */
    GPtrArray *untagged; /* the paths that Ctags failed on */
} Contents;

void contents_free(Contents *contents);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Contents, contents_free)

static inline const char *contents_path(const Contents *contents, const Document *document)
{
    return (const char *)contents->paths->data + document->path;
}

/* The documents are `files` (of TreeFile) and whatever else the closed ledger has contributions to.
 * Ctags gets `tag_seconds` for each that no parse read. */
Contents *documents_write(Store *store, const Scope *scope, const GPtrArray *files, const Ledger *ledger,
                          const char *scratch, unsigned tag_seconds, const Crew *crew, GError **error);
