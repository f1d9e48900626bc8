/*
 * A block is a zstd frame that holds, for each of its terms in memcmp order:
 *
 *     varint  bytes shared with the term before it in the block
 *     varint  size of the rest of the term
 *     varint  size of the entry
 *     the rest of the term, and the entry
 *
 * A term can only be in the last block whose first_term does not sort after it. A segment's first block has an empty
 * first_term, so finding no block means that the segment is gone.
 */
#include "common/terms.h"

#include "common/encoding.h"

/* Before compression. An entry of this size has a block to itself, so that its neighbours do not pay for it. */
#define BLOCK_BYTES (8u << 10)
/* PostgreSQL cannot index much more, so no block starts at a longer term. */
#define FIRST_TERM_MAX_BYTES 1024

static GByteArray *term_set(GByteArray *term, TermClass class, const void *key, size_t size)
{
    g_byte_array_set_size(term, size + 1);
    term->data[0] = class;
    memcpy(term->data + 1, key, size);
    return term;
}

GByteArray *term_set_name(GByteArray *term, const char *name)
{
    return term_set(term, TERM_NAME, name, strlen(name));
}

GByteArray *term_set_id(GByteArray *term, uint64_t id)
{
    return term_set(term, TERM_ID, &(uint64_t){GUINT64_TO_BE(id)}, sizeof id);
}

GByteArray *term_set_gram(GByteArray *term, uint32_t gram)
{
    return term_set(term, TERM_GRAM, &(uint32_t){GUINT32_TO_BE(gram)}, sizeof gram);
}

static Value value_term(const GByteArray *term)
{
    return value_bytes(term->data, term->len);
}

static size_t shared_size(const uint8_t *a, size_t a_size, const uint8_t *b, size_t b_size)
{
    size_t size = 0;
    while (size < a_size && size < b_size && a[size] == b[size])
        size++;
    return size;
}

bool block_find(GBytes *block, const GByteArray *wanted, GBytes **entry)
{
    size_t block_size, term_size = wanted->len;
    const uint8_t *start = g_bytes_get_data(block, &block_size), *term = wanted->data;
    Reader reader = reader_of(start, block_size);
    /* Only a term that shares exactly as much with the one before it as we have matched can bring us further. */
    for (size_t matched = 0; reader_left(&reader) > 0;) {
        uint32_t shared = read_varint(&reader), rest_size = read_varint(&reader), entry_size = read_varint(&reader);
        const uint8_t *rest = read_bytes(&reader, rest_size), *data = read_bytes(&reader, entry_size);
        if (reader.is_overrun || shared < matched)
            break;
        if (shared > matched)
            continue;
        matched += shared_size(rest, rest_size, term + matched, term_size - matched);
        if (matched == term_size && shared + rest_size == term_size) {
            /* A small entry is copied, so that whoever keeps it does not keep the block. */
            *entry = entry_size < BLOCK_BYTES ? g_bytes_new(data, entry_size)
                                              : g_bytes_new_from_bytes(block, data - start, entry_size);
            break;
        }
    }
    return !reader.is_overrun;
}

#define BLOCK_OF(segment, term)                                                                                        \
    "(SELECT data FROM refdex.blocks WHERE project = $1::integer AND segment = " segment " AND first_term <= " term    \
    " ORDER BY first_term DESC LIMIT 1)"

static const Statement load_block = {"load_block", "SELECT " BLOCK_OF("$2::bigint", "$3::bytea")};
static const Statement load_blocks = {
    "load_blocks", "SELECT " BLOCK_OF("w.segment", "w.term") " FROM unnest($2::bigint[], $3::bytea[]) WITH ORDINALITY "
                                                             "AS w (segment, term, place) ORDER BY w.place"};

static Rows *query_blocks(Database *database, const Manifest *manifest, const GPtrArray *terms, GError **error)
{
    Value project = value_int32(manifest->project);
    if (terms->len == 1 && manifest->segment_count == 1)
        return database_query(database, &load_block,
                              VALUES(project, value_int64(manifest->segments[0].id), value_term(terms->pdata[0])),
                              error);

    g_autoptr(GByteArray) segments = array_new(ELEMENT_INT64);
    g_autoptr(GByteArray) keys = array_new(ELEMENT_BYTEA);
    for (guint i = 0; i < terms->len; i++) {
        for (uint32_t j = 0; j < manifest->segment_count; j++) {
            array_add(segments, value_int64(manifest->segments[j].id));
            array_add(keys, value_term(terms->pdata[i]));
        }
    }
    return database_query(database, &load_blocks, VALUES(project, value_array(segments), value_array(keys)), error);
}

/* Terms that are asked for in order often share a block. */
static bool repeats_row_before(const Rows *rows, int row)
{
    return row > 0 && rows_size(rows, row, 0) == rows_size(rows, row - 1, 0) &&
           memcmp(rows_string(rows, row, 0), rows_string(rows, row - 1, 0), rows_size(rows, row, 0)) == 0;
}

GPtrArray *terms_load(Database *database, const Manifest *manifest, const GPtrArray *terms, GError **error)
{
    g_autoptr(Rows) rows = query_blocks(database, manifest, terms, error);
    if (!rows)
        return NULL;
    g_autoptr(GPtrArray) entries = g_ptr_array_new_full(rows_count(rows), (GDestroyNotify)g_bytes_unref);
    g_autoptr(GBytes) block = NULL;
    for (int i = 0; i < rows_count(rows); i++) {
        if (rows_is_null(rows, i, 0)) {
            raise_gone(error);
            return NULL;
        }
        if (!repeats_row_before(rows, i)) {
            g_bytes_unref(block);
            block = decompress_frame(rows_string(rows, i, 0), rows_size(rows, i, 0), error);
        }
        GBytes *entry = NULL;
        if (!block || !(block_find(block, terms->pdata[i / manifest->segment_count], &entry) || raise_damaged(error)))
            return NULL;
        g_ptr_array_add(entries, entry);
    }
    return g_steal_pointer(&entries);
}

#define BLOCKS_A_TRIP 256

static const Statement load_range = {
    "load_range", "SELECT first_term, data FROM refdex.blocks WHERE project = $1::integer AND segment = $2::bigint "
                  "AND first_term >= (SELECT first_term FROM refdex.blocks "
                  "                   WHERE project = $1 AND segment = $2 AND first_term <= $3::bytea "
                  "                   ORDER BY first_term DESC LIMIT 1) "
                  "AND first_term < $4::bytea || '\\xff'::bytea ORDER BY first_term LIMIT " G_STRINGIFY(BLOCKS_A_TRIP)};

bool block_visit_names(GBytes *block, const GByteArray *prefix, TermVisitor *visit, void *data)
{
    g_autoptr(GString) term = g_string_new(NULL);
    Reader reader = reader_of(g_bytes_get_data(block, NULL), g_bytes_get_size(block));
    while (reader_left(&reader) > 0) {
        uint32_t shared = read_varint(&reader), rest_size = read_varint(&reader), entry_size = read_varint(&reader);
        const char *rest = read_bytes(&reader, rest_size);
        if (!read_bytes(&reader, entry_size) || !rest)
            break;
        g_string_append_len(g_string_truncate(term, shared), rest, rest_size);
        if (term->len >= prefix->len && memcmp(term->str, prefix->data, prefix->len) == 0 &&
            !visit(term->str + 1, data))
            return false;
    }
    return true;
}

bool terms_visit_names(Database *database, const Manifest *manifest, const char *prefix, TermVisitor *visit, void *data,
                       GError **error)
{
    g_autoptr(GByteArray) wanted = term_set_name(g_byte_array_new(), prefix);
    for (uint32_t i = 0; i < manifest->segment_count; i++) {
        g_autoptr(GByteArray) from = term_set_name(g_byte_array_new(), prefix);
        for (int count = BLOCKS_A_TRIP; count == BLOCKS_A_TRIP;) {
            g_autoptr(Rows) rows =
                database_query(database, &load_range,
                               VALUES(value_int32(manifest->project), value_int64(manifest->segments[i].id),
                                      value_term(from), value_term(wanted)),
                               error);
            if (!rows || ((count = rows_count(rows)) == 0 && !raise_gone(error)))
                return false;
            for (int row = 0; row < count; row++) {
                g_autoptr(GBytes) block = decompress_frame(rows_string(rows, row, 1), rows_size(rows, row, 1), error);
                if (!block || !block_visit_names(block, wanted, visit, data))
                    return block != NULL;
            }
            append_bytes(g_byte_array_set_size(from, 0), rows_string(rows, count - 1, 0),
                         rows_size(rows, count - 1, 0));
        }
    }
    return true;
}

struct BlockWriter {
    int32_t project;
    int64_t segment;
    GByteArray *rows;
    GByteArray *block, *first_term, *last_term;
};

BlockWriter *block_writer_new(int32_t project, int64_t segment, const GByteArray *first_term)
{
    BlockWriter *writer = g_new(BlockWriter, 1);
    *writer =
        (BlockWriter){project, segment, g_byte_array_new(), g_byte_array_new(), g_byte_array_new(), g_byte_array_new()};
    append_bytes(writer->first_term, first_term->data, first_term->len);
    return writer;
}

static void end_block(BlockWriter *writer)
{
    g_autoptr(GBytes) frame = compress_frame(writer->block->data, writer->block->len);
    copy_add_row(writer->rows, VALUES(value_int32(writer->project), value_int64(writer->segment),
                                      value_term(writer->first_term), value_blob(frame)));
    g_byte_array_set_size(writer->block, 0);
    g_byte_array_set_size(writer->first_term, 0);
}

void block_writer_add(BlockWriter *writer, const GByteArray *term, const void *entry, size_t entry_size)
{
    GByteArray *last = writer->last_term;
    bool is_big = entry_size >= BLOCK_BYTES;
    /* A small block starts just after the last term, so that a term that does not exist never leads to a big one. */
    const GByteArray *start = is_big ? term : last;
    if (writer->block->len > 0 && (is_big || writer->block->len >= BLOCK_BYTES) && start->len < FIRST_TERM_MAX_BYTES) {
        end_block(writer);
        append_bytes(writer->first_term, start->data, start->len);
        append_bytes(writer->first_term, "", !is_big);
        g_byte_array_set_size(last, 0);
    }
    size_t shared = shared_size(last->data, last->len, term->data, term->len);
    APPEND_VARINTS(writer->block, shared, term->len - shared, entry_size);
    append_bytes(writer->block, term->data + shared, term->len - shared);
    append_bytes(writer->block, entry, entry_size);
    g_byte_array_set_size(last, term->len);
    memcpy(last->data, term->data, term->len);
}

GByteArray *block_writer_finish(BlockWriter *writer)
{
    end_block(writer);
    GByteArray *rows = writer->rows;
    g_byte_array_unref(writer->block);
    g_byte_array_unref(writer->first_term);
    g_byte_array_unref(writer->last_term);
    g_free(writer);
    return rows;
}
