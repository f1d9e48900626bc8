/*
 * Stored form, little-endian, with no gaps, compressed with zstd:
 *
 *     ManifestHeader, Document[], SegmentHeader[], Chunk[], each segment's uint32_t[] of documents, paths
 *
 * Each path ends in NUL.
 */
#include "common/manifest.h"

#include "common/bisect.h"
#include "common/encoding.h"

typedef struct {
    uint32_t documents, segments, chunks, path_bytes;
} ManifestHeader;

typedef struct {
    int64_t id;
    uint64_t documents;
} SegmentHeader;

G_STATIC_ASSERT(sizeof(Document) == 72 && sizeof(Chunk) == 20);

GBytes *manifest_encode(const Manifest *manifest)
{
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    ManifestHeader header = {manifest->document_count, manifest->segment_count, manifest->chunk_count,
                             manifest->path_bytes};
    append_bytes(bytes, &header, sizeof header);
    append_bytes(bytes, manifest->documents, header.documents * sizeof(Document));
    for (uint32_t i = 0; i < header.segments; i++) {
        SegmentHeader segment = {manifest->segments[i].id, manifest->segments[i].document_count};
        append_bytes(bytes, &segment, sizeof segment);
    }
    append_bytes(bytes, manifest->chunks, header.chunks * sizeof(Chunk));
    for (uint32_t i = 0; i < header.segments; i++)
        append_bytes(bytes, manifest->segments[i].documents, manifest->segments[i].document_count * sizeof(uint32_t));
    append_bytes(bytes, manifest->paths, header.path_bytes);
    return compress_frame(bytes->data, bytes->len);
}

static bool document_is_sound(const Manifest *manifest, const Document *document)
{
    if (document->path >= manifest->path_bytes || document->parsed > PARSED_SPELLED ||
        (uint64_t)document->first_chunk + document->chunk_count > manifest->chunk_count)
        return false;
    const Chunk *chunks = manifest->chunks + document->first_chunk;
    for (uint32_t i = 0; i < document->chunk_count; i++)
        if (chunks[i].offset >= (i + 1 < document->chunk_count ? chunks[i + 1].offset : document->size))
            return false;
    if (document->chunk_count == 0)
        return document->lines == 0 && (document->size == 0 || document->content != CONTENT_TEXT);
    return chunks[0].first_line == 1 && chunks[0].offset == 0 && document->size <= TEXT_MAX_BYTES;
}

static bool read_segment(const Manifest *manifest, const SegmentHeader *header, Reader *reader, Segment *segment)
{
    *segment = (Segment){.id = header->id, .document_count = header->documents, .is_whole = true};
    segment->documents = read_bytes(reader, segment->document_count * sizeof(uint32_t));
    for (uint32_t i = 0; segment->documents && i < segment->document_count; i++) {
        if (segment->documents[i] == NO_DOCUMENT)
            segment->is_whole = false;
        else if (segment->documents[i] >= manifest->document_count)
            return false;
    }
    return !reader->is_overrun;
}

static bool decode(Manifest *manifest)
{
    Reader reader = reader_of(g_bytes_get_data(manifest->storage, NULL), g_bytes_get_size(manifest->storage));
    const ManifestHeader *header = read_bytes(&reader, sizeof *header);
    if (!header)
        return false;
    manifest->document_count = header->documents;
    manifest->segment_count = header->segments;
    manifest->chunk_count = header->chunks;
    manifest->path_bytes = header->path_bytes;
    manifest->documents = read_bytes(&reader, header->documents * sizeof(Document));
    const SegmentHeader *segments = read_bytes(&reader, header->segments * sizeof(SegmentHeader));
    manifest->chunks = read_bytes(&reader, header->chunks * sizeof(Chunk));
    if (reader.is_overrun)
        return false;

    manifest->segments = g_new(Segment, header->segments);
    for (uint32_t i = 0; i < header->segments; i++)
        if (!read_segment(manifest, &segments[i], &reader, &manifest->segments[i]))
            return false;
    manifest->paths = read_bytes(&reader, header->path_bytes);
    if (!manifest->paths || (header->path_bytes > 0 && manifest->paths[header->path_bytes - 1] != '\0'))
        return false;
    for (uint32_t i = 0; i < header->documents; i++)
        if (!document_is_sound(manifest, &manifest->documents[i]))
            return false;
    return true;
}

static const Statement load_manifest = {
    "load_manifest", "SELECT manifest FROM refdex.snapshots WHERE project = $1::integer AND id = $2::bigint"};

Manifest *manifest_load(Database *database, int32_t project, int64_t snapshot, GError **error)
{
    g_autoptr(Rows) rows =
        database_query(database, &load_manifest, VALUES(value_int32(project), value_int64(snapshot)), error);
    if (!rows || (rows_count(rows) == 0 && !raise_gone(error)))
        return NULL;
    return manifest_decode(project, snapshot, rows_string(rows, 0, 0), rows_size(rows, 0, 0), error);
}

Manifest *manifest_decode(int32_t project, int64_t snapshot, const void *frame, size_t size, GError **error)
{
    g_autoptr(Manifest) manifest = g_atomic_rc_box_new0(Manifest);
    manifest->project = project;
    manifest->snapshot = snapshot;
    manifest->storage = decompress_frame(frame, size, error);
    return manifest->storage && (decode(manifest) || raise_damaged(error)) ? g_steal_pointer(&manifest) : NULL;
}

Manifest *manifest_ref(Manifest *manifest)
{
    return g_atomic_rc_box_acquire(manifest);
}

static void manifest_clear(void *data)
{
    Manifest *manifest = data;
    g_free(manifest->segments);
    g_bytes_unref(manifest->storage);
}

void manifest_unref(Manifest *manifest)
{
    g_atomic_rc_box_release_full(manifest, manifest_clear);
}

uint32_t manifest_lower_bound(const Manifest *manifest, const char *path)
{
    return BISECT(i, manifest->document_count, strcmp(manifest_path(manifest, i), path) < 0);
}

uint32_t manifest_find(const Manifest *manifest, const char *path)
{
    uint32_t document = manifest_lower_bound(manifest, path);
    return document < manifest->document_count && g_str_equal(manifest_path(manifest, document), path) ? document
                                                                                                       : NO_DOCUMENT;
}
