/*
 * Only the build that wrote a memo reads it, so this form is free to change. It is in a zstd frame; counts and small
 * numbers are varints, and texts end in NUL:
 *
 *     settings, result, sample name
 *     count, the lines of the report
 *     count, for each sighting: kind, name, stamp (STAMP_UNKNOWN unless it is settled), and for a read its text
 *     count, for each receipt: path, includes, hints, flags, untagged_after, stamp, recipe, guesses
 */
#include "indexer/fresh/memo.h"

#include "common/encoding.h"
#include "indexer/tree/tree.h"

/* Two trees have about as large a share of this many slots in common as of their files. */
#define SKETCH_SLOTS 256

void memo_release(Memo *memo)
{
    g_clear_pointer(&memo->report, g_ptr_array_unref);
    g_clear_pointer(&memo->sightings, g_array_unref);
    g_clear_pointer(&memo->receipts, g_array_unref);
    g_clear_pointer(&memo->storage, g_bytes_unref);
}

/* Each slot has the least hash that falls to it. Sizes stand for texts, which another checkout would have to read. */
static GByteArray *sketch_of(const GPtrArray *files)
{
    uint64_t slots[SKETCH_SLOTS];
    memset(slots, 0xff, sizeof slots);
    for (guint i = 0; i < files->len; i++) {
        const TreeFile *file = files->pdata[i];
        uint64_t hash = hash_string(file->size, file->path);
        slots[hash % SKETCH_SLOTS] = MIN(slots[hash % SKETCH_SLOTS], hash);
    }
    GByteArray *sketch = array_new(ELEMENT_INT32);
    for (size_t i = 0; i < SKETCH_SLOTS; i++)
        array_add(sketch, value_int32((int32_t)(slots[i] / SKETCH_SLOTS)));
    return sketch;
}

static GBytes *encode(const Memo *memo)
{
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    append_bytes(bytes, (Digest[]){memo->settings, memo->result}, 2 * sizeof(Digest));
    append_string(bytes, memo->sample_name ? memo->sample_name : "");
    APPEND_VARINTS(bytes, memo->report->len);
    for (guint i = 0; i < memo->report->len; i++)
        append_string(bytes, memo->report->pdata[i]);
    APPEND_VARINTS(bytes, memo->sightings->len);
    for (guint i = 0; i < memo->sightings->len; i++) {
        const Sighting *sighting = &g_array_index(memo->sightings, Sighting, i);
        APPEND_VARINTS(bytes, sighting->kind);
        append_string(bytes, sighting->name);
        append_bytes(bytes, &(Stamp){sighting->is_settled ? sighting->stamp : STAMP_UNKNOWN}, sizeof(Stamp));
        append_bytes(bytes, &sighting->text, sighting->kind == LOOK_READ ? sizeof(Digest) : 0);
    }
    APPEND_VARINTS(bytes, memo->receipts->len);
    for (guint i = 0; i < memo->receipts->len; i++) {
        const Receipt *receipt = &g_array_index(memo->receipts, Receipt, i);
        append_string(bytes, receipt->path);
        append_string(bytes, receipt->includes);
        append_string(bytes, receipt->hints);
        APPEND_VARINTS(bytes, receipt->flags, receipt->untagged_after);
        append_bytes(bytes, (uint64_t[]){receipt->stamp, receipt->recipe, receipt->guesses}, 3 * sizeof(uint64_t));
    }
    return compress_frame(bytes->data, bytes->len);
}

static Digest read_digest(Reader *reader)
{
    const Digest *digest = read_bytes(reader, sizeof *digest);
    return digest ? *digest : (Digest){0};
}

static Sighting read_sighting(Reader *reader)
{
    Sighting sighting = {.kind = read_varint(reader)};
    sighting.name = read_string(reader);
    sighting.stamp = read_id(reader);
    sighting.is_settled = sighting.stamp != STAMP_UNKNOWN;
    sighting.text = sighting.kind == LOOK_READ ? read_digest(reader) : (Digest){0};
    return sighting;
}

static Receipt read_receipt(Reader *reader)
{
    Receipt receipt = {.path = read_string(reader)};
    receipt.includes = read_string(reader);
    receipt.hints = read_string(reader);
    receipt.flags = read_varint(reader);
    receipt.untagged_after = read_varint(reader);
    receipt.stamp = read_id(reader);
    receipt.recipe = read_id(reader);
    receipt.guesses = read_id(reader);
    return receipt;
}

bool memo_decode(Memo *memo, const void *frame, size_t size, GError **error)
{
    *memo = (Memo){.report = g_ptr_array_new(),
                   .sightings = g_array_new(false, false, sizeof(Sighting)),
                   .receipts = g_array_new(false, false, sizeof(Receipt)),
                   .storage = decompress_frame(frame, size, error)};
    if (!memo->storage)
        return false;
    Reader reader = reader_of(g_bytes_get_data(memo->storage, NULL), g_bytes_get_size(memo->storage));
    memo->settings = read_digest(&reader);
    memo->result = read_digest(&reader);
    const char *sample_name = read_string(&reader);
    memo->sample_name = *sample_name ? sample_name : NULL;
    for (uint32_t count = read_varint(&reader); count > 0 && !reader.is_overrun; count--)
        g_ptr_array_add(memo->report, (char *)read_string(&reader));
    for (uint32_t count = read_varint(&reader); count > 0 && !reader.is_overrun; count--)
        g_array_append_vals(memo->sightings, (Sighting[]){read_sighting(&reader)}, 1);
    for (uint32_t count = read_varint(&reader); count > 0 && !reader.is_overrun; count--)
        g_array_append_vals(memo->receipts, (Receipt[]){read_receipt(&reader)}, 1);
    return (!reader.is_overrun && memo->report->len > 0) || raise_damaged(error);
}

static const Statement find_memo = {
    "find_memo", "SELECT m.data, v.snapshot, v.name = $2::text FROM refdex.memos m "
                 "JOIN refdex.versions v ON v.project = m.project AND v.name = m.version "
                 "WHERE m.project = $1::integer AND m.basis = $4::uuid "
                 "ORDER BY 3 DESC, (SELECT count(*) FROM unnest(m.sketch, $3::integer[]) AS slot (theirs, ours) "
                 "                  WHERE theirs = ours) DESC, v.created LIMIT 1"};

bool memo_load(Memo *memo, Store *store, const char *version, Digest basis, const GPtrArray *files, GError **error)
{
    g_autoptr(GByteArray) sketch = sketch_of(files);
    g_autoptr(Rows) rows = store_query(
        store, &find_memo,
        VALUES(value_int32(store_project(store)), value_string(version), value_array(sketch), value_digest(basis)),
        error);
    if (!rows || rows_count(rows) == 0)
        return rows != NULL;
    if (!memo_decode(memo, rows_string(rows, 0, 0), rows_size(rows, 0, 0), error)) {
        g_prefix_error(error, "--full is needed: ");
        return false;
    }
    memo->basis = basis;
    memo->snapshot = rows_integer(rows, 0, 1);
    memo->is_own = rows_boolean(rows, 0, 2);
    return true;
}

static const Statement save_memo = {
    "save_memo", "INSERT INTO refdex.memos VALUES ($1::integer, $2::text, $3::uuid, $4::integer[], $5::bytea) "
                 "ON CONFLICT (project, version) DO UPDATE SET basis = $3, sketch = $4, data = $5"};

bool memo_save(const Memo *memo, Store *store, const char *version, const GPtrArray *files, GError **error)
{
    g_autoptr(GByteArray) sketch = sketch_of(files);
    g_autoptr(GBytes) data = encode(memo);
    return database_run(store_database(store), &save_memo,
                        VALUES(value_int32(store_project(store)), value_string(version), value_digest(memo->basis),
                               value_array(sketch), value_blob(data)),
                        error);
}

static int compare_path_with_receipt(const void *path, const void *receipt)
{
    return strcmp(path, ((const Receipt *)receipt)->path);
}

const Receipt *memo_receipt(const Memo *memo, const char *path)
{
    const GArray *receipts = memo->receipts;
    return receipts && receipts->len > 0
               ? bsearch(path, receipts->data, receipts->len, sizeof(Receipt), compare_path_with_receipt)
               : NULL;
}

bool memo_is_current(const Memo *memo, Digest settings, const GPtrArray *files, const Scope *scope)
{
    if (!memo->is_own || !digest_equal(&memo->settings, &settings))
        return false;
    guint matched = 0;
    for (guint i = 0; i < memo->receipts->len; i++) {
        const Receipt *receipt = &g_array_index(memo->receipts, Receipt, i);
        if (!(receipt->flags & RECEIPT_IN_TREE))
            continue;
        const TreeFile *file = matched < files->len ? files->pdata[matched++] : NULL;
        if (!file || file->stamp != receipt->stamp || !g_str_equal(file->path, receipt->path))
            return false;
    }
    for (guint i = 0; matched == files->len && i < memo->sightings->len; i++)
        if (!sighting_holds(&g_array_index(memo->sightings, Sighting, i), scope))
            return false;
    return matched == files->len;
}

void memo_restore_hints(const Memo *memo, const GPtrArray *files)
{
    for (guint i = 0; i < files->len; i++) {
        TreeFile *file = files->pdata[i];
        const Receipt *receipt = file->type != SOURCE_OTHER ? memo_receipt(memo, file->path) : NULL;
        if (receipt && receipt->stamp == file->stamp && *receipt->hints)
            file->hints = g_strdup(receipt->hints);
    }
}
