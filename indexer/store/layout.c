#include "indexer/store/layout.h"

/* A segment is kept only if it is this many times as large as all smaller ones together, */
#define GROWTH 4
/* and only if it is worth a lookup: so many bytes of text, or in a small project such a share. */
#define SMALL_BYTES (1u << 20)
#define SMALL_SHARE 64
/* What a document costs beside its text. */
#define DOCUMENT_BYTES 256

typedef struct {
    int64_t id;
    GArray *keys; /* of Digest */
    uint32_t staying;
    uint64_t bytes; /* of those */
    bool is_kept;
} Shelf;

struct Layout {
    GPtrArray *shelves;
    GHashTable *shelf_of; /* from a Digest among some Shelf's keys to that Shelf */
    uint64_t new_bytes;
};

static void shelf_free(void *shelf)
{
    g_array_unref(((Shelf *)shelf)->keys);
    g_free(shelf);
}

static const Statement list_documents = {
    "list_segment_documents", "SELECT documents FROM refdex.segments WHERE project = $1::integer AND id = $2::bigint"};

static bool add_shelf(Layout *layout, Store *store, int64_t id, GError **error)
{
    g_autoptr(Rows) rows =
        store_query(store, &list_documents, VALUES(value_int32(store_project(store)), value_int64(id)), error);
    if (!rows || rows_count(rows) == 0)
        return rows != NULL;
    Shelf *shelf = g_new(Shelf, 1);
    *shelf = (Shelf){.id = id, .keys = rows_digests(rows, 0, 0)};
    g_ptr_array_add(layout->shelves, shelf);
    for (guint i = 0; i < shelf->keys->len; i++)
        g_hash_table_replace(layout->shelf_of, &g_array_index(shelf->keys, Digest, i), shelf);
    return true;
}

Layout *layout_new(Store *store, const Manifest *earlier, GError **error)
{
    g_autoptr(Layout) layout = g_new(Layout, 1);
    *layout = (Layout){g_ptr_array_new_with_free_func(shelf_free), g_hash_table_new(digest_hash, digest_equal), 0};
    for (uint32_t i = 0; earlier && i < earlier->segment_count; i++)
        if (!add_shelf(layout, store, earlier->segments[i].id, error))
            return NULL;
    return g_steal_pointer(&layout);
}

void layout_free(Layout *layout)
{
    g_hash_table_unref(layout->shelf_of);
    g_ptr_array_unref(layout->shelves);
    g_free(layout);
}

void layout_expect(Layout *layout, const Digest *key, uint64_t bytes)
{
    Shelf *shelf = key ? g_hash_table_lookup(layout->shelf_of, key) : NULL;
    if (shelf)
        shelf->staying++;
    *(shelf ? &shelf->bytes : &layout->new_bytes) += bytes + DOCUMENT_BYTES;
}

static int compare_shelves(const void *left, const void *right)
{
    const Shelf *a = *(Shelf *const *)left, *b = *(Shelf *const *)right;
    return (a->bytes < b->bytes) - (a->bytes > b->bytes);
}

void layout_decide(Layout *layout)
{
    GPtrArray *shelves = layout->shelves;
    g_ptr_array_sort(shelves, compare_shelves);
    uint64_t total = layout->new_bytes;
    for (guint i = 0; i < shelves->len; i++)
        total += ((Shelf *)shelves->pdata[i])->bytes;

    /* The largest is what versions share most, so it stays for as long as most of it does. */
    uint64_t smaller = total;
    bool is_keeping = true;
    for (guint i = 0; i < shelves->len; i++) {
        Shelf *shelf = shelves->pdata[i];
        smaller -= shelf->bytes;
        bool is_small = shelf->bytes < MIN(SMALL_BYTES, total / SMALL_SHARE) || shelf->bytes < smaller * GROWTH;
        is_keeping &= i == 0 || smaller == 0 || !is_small;
        shelf->is_kept = is_keeping && shelf->staying >= shelf->keys->len - shelf->staying;
    }
}

bool layout_has(const Layout *layout, Digest key)
{
    const Shelf *shelf = g_hash_table_lookup(layout->shelf_of, &key);
    return shelf && shelf->is_kept;
}

static void segment_clear(void *segment)
{
    g_free((void *)((Segment *)segment)->documents);
}

static void add_kept_segment(GArray *segments, const Layout *layout, const Shelf *shelf, const GArray *documents)
{
    g_autofree uint32_t *numbers = g_new(uint32_t, shelf->keys->len);
    for (guint i = 0; i < shelf->keys->len; i++)
        numbers[i] = NO_DOCUMENT;
    bool is_used = false;
    for (guint i = 0; i < documents->len; i++) {
        void *key, *holder;
        if (g_hash_table_lookup_extended(layout->shelf_of, &g_array_index(documents, Document, i).key, &key, &holder) &&
            holder == shelf) {
            numbers[(Digest *)key - (Digest *)shelf->keys->data] = i;
            is_used = true;
        }
    }
    if (!is_used)
        return;
    Segment segment = {.id = shelf->id, .document_count = shelf->keys->len, .documents = g_steal_pointer(&numbers)};
    g_array_append_val(segments, segment);
}

GArray *layout_segments(const Layout *layout, const GArray *documents, int64_t id)
{
    GArray *segments = g_array_new(false, false, sizeof(Segment));
    g_array_set_clear_func(segments, segment_clear);
    for (guint i = 0; i < layout->shelves->len; i++)
        if (((Shelf *)layout->shelves->pdata[i])->is_kept)
            add_kept_segment(segments, layout, layout->shelves->pdata[i], documents);

    g_autoptr(GArray) rest = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t i = 0; i < documents->len; i++)
        if (!layout_has(layout, g_array_index(documents, Document, i).key))
            g_array_append_val(rest, i);
    if (rest->len > 0) {
        Segment segment = {.id = id, .document_count = rest->len};
        segment.documents = g_array_steal(rest, NULL);
        g_array_append_val(segments, segment);
    }
    return segments;
}
