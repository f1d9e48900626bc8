/* A run inverts some neighbouring documents in memory, and waits on disk, sorted by name, to be merged with the rest.
 */
#pragma once

#include "common/postings.h"
#include "common/spelling.h"
#include "indexer/store/spill.h"

typedef struct Run Run;

/* The spill must outlive it. */
Run *run_new(Spill *spill);
void run_free(Run *run);

/* An #include by spelling of the document that is added next. They come in order of position. */
void run_add_include(Run *run, const char *term, Position at, uint16_t length);
/* In path order. `spelled` holds the SpelledHits of `text`. */
void run_add_document(Run *run, const Facts *facts, Parsed parsed, const char *text, const GArray *spelled);
/* Moves it to disk. The calls below come after this, and are safe from several threads. */
bool run_finish(Run *run, GError **error);

uint32_t run_document_count(const Run *run);

/* Where a name starts, and how far it is to the next mark. */
typedef struct {
    const char *name;
    uint64_t offset;
    uint32_t size;
} RunMark;

/* Of RunMark, in order of name. */
const GArray *run_marks(const Run *run);

/* What one run has for one name. */
typedef struct {
    const char *name;
    const void *data;
    uint32_t size;
    uint32_t first_document; /* the segment's number for the run's first */
} RunEntry;

/* Appends the RunEntries from `first` until `end`, which is NULL for no end. They point into what it returns. */
GBytes *run_read(const Run *run, const char *first, const char *end, uint32_t first_document, GArray *entries,
                 GError **error);

/* A symbol as one document describes it. */
typedef struct {
    PostedSymbol symbol;
    uint32_t document;
    uint16_t roles; /* of all its occurrences there */
    Parsed parsed;
} Mention;

typedef struct {
    uint32_t document;
    Position at;
    uint32_t function;
    uint32_t mention; /* index, or NO_SYMBOL */
    uint16_t roles, length, kind;
} RunHit;

/* Appends to the arrays. A PostedRelation's symbol is the index of a Mention. */
void run_entry_decode(const RunEntry *entry, GArray *mentions, GArray *relations, GArray *hits);
