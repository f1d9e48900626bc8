/*
 * Everything that one segment knows about one plain name: its symbols, their relations, and its hits in each document.
 *
 * Hits that differ only in place share a shape, so a filter on symbol, kind, role or precision is decided once a
 * shape, and most documents are counted without decoding their hits:
 *
 *     PostingsCursor cursor = postings_cursor(postings);
 *     while (postings_next_document(&cursor))
 *         if (cursor.shape != SHAPE_MIXED)
 *             total += is_wanted[cursor.shape] ? cursor.lines : 0;
 *         else
 *             for (HitCursor hits = cursor.hits; hits_next(&hits);)
 *                 ... hits.hit ...
 */
#pragma once

#include "common/facts.h"
#include "common/manifest.h"

/* Described by the best of the segment's documents. The signature is empty if none of them declares it. */
typedef struct {
    uint64_t id, parent;
    const char *qualified_name, *signature;
    uint16_t kind;
    uint16_t flags;
} PostedSymbol;

#define NO_SYMBOL UINT32_MAX

typedef struct {
    uint32_t symbol; /* index; NO_SYMBOL for a hit by spelling */
    uint32_t count;  /* of its hits in the whole segment; see Segment.is_whole */
    uint16_t roles;  /* ROLE_SPELLED is among them for a hit by spelling */
    uint16_t length; /* in bytes */
    uint16_t kind;   /* the symbol's; for a hit by spelling KIND_NONE, unless it defines something */
} Shape;

typedef struct {
    RelationKind kind;
    bool is_incoming; /* the symbol is the relation's `to` */
    uint32_t symbol;  /* index */
    uint64_t other;
    const char *other_name;
    uint32_t document; /* that states it, as the segment numbers them; see Segment.documents */
} PostedRelation;

/* Immutable, so threads may share one. */
typedef struct {
    const Segment *segment; /* of the manifest that it was loaded through, which must outlive it */
    uint32_t symbol_count, shape_count, relation_count;
    PostedSymbol *symbols; /* in order of id */
    Shape *shapes;
    PostedRelation *relations;

    uint32_t document_count; /* with those that the snapshot lacks */
    const uint8_t *documents, *hits, *end;
    GBytes *storage;
} Postings;

void postings_free(Postings *postings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Postings, postings_free)

/* The name's Postings in each segment that has it, in a GPtrArray that owns them. One round trip. */
GPtrArray *postings_load(Database *database, const Manifest *manifest, const char *name, GError **error);
/* The same for several names in one round trip: a GPtrArray that owns such an array for each name. */
GPtrArray *postings_load_many(Database *database, const Manifest *manifest, const char *const *names, size_t count,
                              GError **error);

/* Sets *name to a symbol's plain name, which the caller frees, or to NULL if no segment knows the id. */
bool postings_name_of(Database *database, const Manifest *manifest, uint64_t id, char **name, GError **error);
/* The same for several ids in one round trip: a GPtrArray that owns a name or NULL for each. */
GPtrArray *postings_names_of(Database *database, const Manifest *manifest, const uint64_t *ids, size_t count,
                             GError **error);

#define FUNCTION_BY_POSITION UINT32_MAX

typedef struct {
    Position at;
    uint32_t shape;    /* index */
    uint32_t function; /* see hit_function */
} Hit;

/* The enclosing function, numbered as in Occurrence.function. `functions` are the facts of the hit's document. */
static inline uint32_t hit_function(const Hit *hit, const Facts *functions)
{
    return hit->function == FUNCTION_BY_POSITION ? facts_function_at(functions, hit->at) : hit->function;
}

/* The hits of one document, in order of position. A plain value: keep a copy to read them later. */
typedef struct {
    Hit hit;

    const Postings *postings;
    const uint8_t *next, *end;
    uint32_t function;
    bool is_mixed;
} HitCursor;

bool hits_next(HitCursor *cursor);

#define SHAPE_MIXED UINT32_MAX

/* The documents that the snapshot has, in path order. */
typedef struct {
    uint32_t document; /* as the manifest numbers them */
    uint32_t shape;    /* of all its hits, or SHAPE_MIXED */
    uint32_t count;    /* of hits */
    uint32_t lines;    /* that have a hit */
    HitCursor hits;

    const uint8_t *next;
    uint32_t number;
} PostingsCursor;

PostingsCursor postings_cursor(const Postings *postings);
bool postings_next_document(PostingsCursor *cursor);

/* A hit with its document, as the segment numbers them. */
typedef struct {
    uint32_t document;
    Hit hit;
} PostedHit;

/* Appends a name's entry: the symbols, shapes and relations of `tables`, and the hits, in order of document and
 * position. The workspace is overwritten; it spares millions of names their own allocations. */
void postings_encode(const Postings *tables, const char *name, const PostedHit *hits, size_t count, GByteArray *entry,
                     GByteArray *const workspace[2]);
/* NULL if the entry is malformed. */
Postings *postings_decode(const Segment *segment, const char *name, GBytes *entry);
