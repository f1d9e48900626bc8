/* A snapshot's table of contents, small enough to hold in memory. Immutable, so threads may share one. */
#pragma once

#include "common/database.h"
#include "common/kinds.h"
#include "common/language.h"
#include "common/text.h"

typedef enum {
    CONTENT_TEXT,
    /* These are listed, but have no text and no hits. */
    CONTENT_BINARY,
    CONTENT_TOO_LARGE,
    CONTENT_UNREADABLE,
} Content;

typedef struct {
    Digest key;
    Digest text;
    uint64_t size;    /* in bytes */
    int64_t modified; /* in nanoseconds since the epoch */
    uint32_t path;    /* see manifest_path */
    uint32_t lines;
    uint32_t errors;
    uint32_t first_chunk, chunk_count; /* in Manifest.chunks */
    uint8_t parsed;                    /* a Parsed */
    uint8_t content;                   /* a Content */
    uint8_t language : 7;              /* a Language */
    uint8_t has_facts : 1;
    char line_end; /* LF or CR */
} Document;

#define NO_DOCUMENT UINT32_MAX

typedef struct {
    int64_t id;
    uint32_t document_count;
    /* From the segment's number for a document to the manifest's, rising; NO_DOCUMENT where this snapshot lacks it. A
     * document is in one segment of a snapshot. */
    const uint32_t *documents;
    bool is_whole; /* none is lacking, so the segment's own counts hold for this snapshot */
} Segment;

typedef struct {
    int32_t project;
    int64_t snapshot;
    uint32_t document_count, segment_count, chunk_count;
    const Document *documents; /* in strcmp order of path */
    Segment *segments;
    const Chunk *chunks;
    const char *paths;
    uint32_t path_bytes;
    GBytes *storage;
} Manifest;

/* ERROR_GONE if there is no such snapshot. */
Manifest *manifest_load(Database *database, int32_t project, int64_t snapshot, GError **error);
Manifest *manifest_ref(Manifest *manifest);
void manifest_unref(Manifest *manifest);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Manifest, manifest_unref)

static inline const char *manifest_path(const Manifest *manifest, uint32_t document)
{
    return manifest->paths + manifest->documents[document].path;
}

/* `chunks` are the document's own. */
static inline size_t chunk_size(const Document *document, const Chunk *chunks, uint32_t chunk)
{
    return (chunk + 1 < document->chunk_count ? chunks[chunk + 1].offset : document->size) - chunks[chunk].offset;
}

/* The first document whose path does not sort before `path`, or the count. */
uint32_t manifest_lower_bound(const Manifest *manifest, const char *path);
/* NO_DOCUMENT if there is none. */
uint32_t manifest_find(const Manifest *manifest, const char *path);

/* The stored form, of a Manifest whose arrays the caller filled in. */
GBytes *manifest_encode(const Manifest *manifest);
Manifest *manifest_decode(int32_t project, int64_t snapshot, const void *frame, size_t size, GError **error);
