#include "indexer/store/segment.h"

#include "common/encoding.h"
#include "common/terms.h"
#include "indexer/store/entry.h"

#define RANGE_MIN_BYTES (256u << 10)
#define RANGE_MAX_BYTES (4u << 20)
/* A range can start at any text, so a long name is cut to what a block's key can hold. */
#define RANGE_START_MAX_BYTES 256

typedef struct {
    char *start; /* it ends at the next one's */
    NameList *lists[DICTIONARY_CLASSES];
} Range;

typedef struct {
    Store *store;
    int64_t id;
    const GPtrArray *runs;
    GArray *ranges;
    Dictionary dictionaries[DICTIONARY_CLASSES];
} Merge;

static void range_clear(void *element)
{
    Range *range = element;
    g_free(range->start);
    for (DictionaryClass class = 0; class < DICTIONARY_CLASSES; class++)
        name_list_free(range->lists[class]);
}

static void add_range(GArray *ranges, const char *start)
{
    if (ranges->len > 0 &&
        strncmp(g_array_index(ranges, Range, ranges->len - 1).start, start, RANGE_START_MAX_BYTES) == 0)
        return;
    Range range = {.start = g_strndup(start, MIN(strlen(start), RANGE_START_MAX_BYTES))};
    for (DictionaryClass class = 0; class < DICTIONARY_CLASSES; class++)
        range.lists[class] = name_list_new();
    g_array_append_val(ranges, range);
}

/* For RunMarks and RunEntries, which both start with a name. */
static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static GArray *plan_ranges(const GPtrArray *runs, const Crew *crew)
{
    g_autoptr(GArray) marks = g_array_new(false, false, sizeof(RunMark));
    for (guint i = 0; i < runs->len; i++)
        g_array_append_vals(marks, run_marks(runs->pdata[i])->data, run_marks(runs->pdata[i])->len);
    g_array_sort(marks, compare_names);
    uint64_t total = 0;
    for (guint i = 0; i < marks->len; i++)
        total += g_array_index(marks, RunMark, i).size;
    uint64_t target = task_size(crew, total, RANGE_MIN_BYTES, RANGE_MAX_BYTES);

    GArray *ranges = g_array_new(false, false, sizeof(Range));
    g_array_set_clear_func(ranges, range_clear);
    add_range(ranges, "");
    uint64_t size = 0;
    for (guint i = 0; i < marks->len; i++) {
        const RunMark *mark = &g_array_index(marks, RunMark, i);
        if (size >= target) {
            add_range(ranges, mark->name);
            size = 0;
        }
        size += mark->size;
    }
    return ranges;
}

static bool store_blocks(const Merge *merge, BlockWriter *writer, GError **error)
{
    g_autoptr(GByteArray) rows = block_writer_finish(writer);
    return store_add_rows(merge->store, TABLE_BLOCKS, rows, error);
}

static bool merge_range(size_t number, void *context, GError **error)
{
    const Merge *merge = context;
    const Range *range = &g_array_index(merge->ranges, Range, number);
    const char *next_start = number + 1 < merge->ranges->len ? range[1].start : NULL;
    g_autoptr(GPtrArray) storage = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    g_autoptr(GArray) entries = g_array_new(false, false, sizeof(RunEntry));
    for (guint i = 0, documents = 0; i < merge->runs->len; documents += run_document_count(merge->runs->pdata[i++])) {
        GBytes *bytes = run_read(merge->runs->pdata[i], range->start, next_start, documents, entries, error);
        if (!bytes)
            return false;
        g_ptr_array_add(storage, bytes);
    }
    g_array_sort(entries, compare_names); /* which is stable, so documents stay in order */

    g_autoptr(GByteArray) term = g_byte_array_new();
    term_set_name(term, range->start);
    BlockWriter *writer = block_writer_new(store_project(merge->store), merge->id, term);
    g_autoptr(EntryBuilder) builder = entry_builder_new();
    const RunEntry *parts = (RunEntry *)entries->data;
    for (guint first = 0, end; first < entries->len; first = end) {
        for (end = first + 1; end < entries->len && g_str_equal(parts[end].name, parts[first].name);)
            end++;
        const GByteArray *entry = entry_build(builder, parts + first, end - first, range->lists);
        term_set_name(term, parts[first].name);
        block_writer_add(writer, term, entry->data, entry->len);
    }
    return store_blocks(merge, writer, error);
}

typedef struct {
    uint64_t id;
    const char *name;
} NamedId;

static int compare_ids(const void *first, const void *second)
{
    uint64_t a = ((const NamedId *)first)->id, b = ((const NamedId *)second)->id;
    return (a > b) - (a < b);
}

/* Ids are hashes, so equal stretches of them are equal work. */
#define ID_RANGE_BITS 2

static bool write_ids(const Merge *merge, uint64_t range, GError **error)
{
    g_autoptr(GArray) ids = g_array_new(false, false, sizeof(NamedId));
    for (DictionaryClass class = 0; class < DICTIONARY_CLASSES; class++) {
        const Dictionary *dictionary = &merge->dictionaries[class];
        for (uint32_t name = 0, symbol = 0; name < dictionary->count.names; name++)
            for (; symbol < dictionary->names[name + 1].first_symbol; symbol++)
                if (dictionary->symbols[symbol].id >> (64 - ID_RANGE_BITS) == range)
                    g_array_append_vals(
                        ids, &((NamedId){dictionary->symbols[symbol].id, dictionary_name(dictionary, name)}), 1);
    }
    g_array_sort(ids, compare_ids);

    g_autoptr(GByteArray) term = g_byte_array_new();
    if (range > 0)
        term_set_id(term, range << (64 - ID_RANGE_BITS));
    BlockWriter *writer = block_writer_new(store_project(merge->store), merge->id, term);
    for (guint i = 0; i < ids->len; i++) {
        const NamedId *named = &g_array_index(ids, NamedId, i);
        if (i > 0 && named[-1].id == named->id)
            continue;
        term_set_id(term, named->id);
        block_writer_add(writer, term, named->name, strlen(named->name));
    }
    return store_blocks(merge, writer, error);
}

/* The tasks that need every name: a dictionary each, and then a range of ids each. */
static bool write_lookup(size_t number, void *context, GError **error)
{
    const Merge *merge = context;
    if (number >= DICTIONARY_CLASSES)
        return write_ids(merge, number - DICTIONARY_CLASSES, error);
    g_autoptr(GBytes) stored = dictionary_encode(&merge->dictionaries[number]);
    g_autoptr(GByteArray) row = g_byte_array_new();
    copy_add_row(row, VALUES(value_int32(store_project(merge->store)), value_int64(merge->id), value_int32(number),
                             value_blob(stored)));
    return store_add_rows(merge->store, TABLE_DICTIONARIES, row, error);
}

/* The most used of the project's own functions, or else of its other symbols. */
static char *choose_sample_name(const Dictionary *dictionary)
{
    const char *best = NULL;
    uint64_t best_score = 0;
    for (uint32_t name = 0, i = 0; name < dictionary->count.names; name++) {
        const char *text = dictionary_name(dictionary, name);
        for (; i < dictionary->names[name + 1].first_symbol; i++) {
            const DictionarySymbol *symbol = &dictionary->symbols[i];
            uint64_t score = ((uint64_t)(symbol->kind == KIND_FUNCTION) << 32) + symbol->uses + 1;
            if (score > best_score && symbol->is_declared && g_ascii_isalpha(*text) &&
                !text[strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_")]) {
                best = text;
                best_score = score;
            }
        }
    }
    return g_strdup(best);
}

bool segment_write(Store *store, int64_t id, const GPtrArray *runs, const Crew *crew, char **sample_name,
                   GError **error)
{
    g_autoptr(GArray) ranges = plan_ranges(runs, crew);
    Merge merge = {.store = store, .id = id, .runs = runs, .ranges = ranges};
    if (!parallel_for(crew, "Merging names", ranges->len, merge_range, &merge, error))
        return false;

    for (DictionaryClass class = 0; class < DICTIONARY_CLASSES; class++) {
        NameList *whole = g_array_index(ranges, Range, 0).lists[class];
        for (guint i = 1; i < ranges->len; i++) {
            g_autoptr(NameList) later = g_steal_pointer(&g_array_index(ranges, Range, i).lists[class]);
            name_list_append(whole, later);
        }
        merge.dictionaries[class] = name_list_finish(whole);
    }
    *sample_name = choose_sample_name(&merge.dictionaries[DICTIONARY_GLOBAL]);
    return parallel_for(crew, "Listing symbols", DICTIONARY_CLASSES + (1 << ID_RANGE_BITS), write_lookup, &merge,
                        error);
}
