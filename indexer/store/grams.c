/*
 * On disk a run holds, for each of its grams in rising order, varints: the gram, how many chunks have it, and for each
 * of those its distance from the one before.
 */
#include "indexer/store/grams.h"

#include "common/grams.h"
#include "common/terms.h"

/* One task merges the grams of as many first symbols as it takes to reach this. */
#define RANGE_BYTES (2u << 20)

struct GramRun {
    Spill *spill;
    GByteArray *chunk_counts; /* the run's part of GRAM_CHUNK_COUNTS */
    uint32_t chunk_count;

    /* Until it is finished. */
    uint8_t *is_seen; /* for each gram, in the chunk at hand */
    Gram *grams;      /* those of each chunk in turn */
    size_t gram_count, capacity;
    GArray *ends; /* of each chunk's grams, as size_t */

    /* From then on: where it is in the spill, and where in it each first symbol starts. */
    uint64_t offset;
    size_t starts[SYMBOL_COUNT + 1];
};

GramRun *gram_run_new(Spill *spill)
{
    GramRun *run = g_new(GramRun, 1);
    *run = (GramRun){spill, g_byte_array_new(), .ends = g_array_new(false, false, sizeof(size_t))};
    return run;
}

void gram_run_free(GramRun *run)
{
    g_byte_array_unref(run->chunk_counts);
    g_free(run->is_seen);
    g_free(run->grams);
    g_array_unref(run->ends);
    g_free(run);
}

/* Writes the chunk's distinct grams, and one spare, and returns their end. */
static Gram *list_grams(const uint8_t *text, size_t size, const uint8_t *symbols, uint8_t *is_seen, Gram *end)
{
    Gram gram = GRAM('\n', '\n', '\n');
    uint8_t all_bytes = 0;
    /* Two line ends follow, so that every byte starts a gram. */
    for (size_t i = 0; i < size + 2; i++) {
        uint8_t byte = i < size ? text[i] : '\n';
        all_bytes |= byte;
        gram = (gram << SYMBOL_BITS | symbols[byte]) % GRAM_COUNT;
        *end = gram;
        end += !is_seen[gram];
        is_seen[gram] = true;
    }
    if (all_bytes < 128)
        return end;
    *end++ = GRAM_NON_ASCII;
    if (memmem(text, size, KELVIN_SIGN, strlen(KELVIN_SIGN)) || memmem(text, size, LONG_S, strlen(LONG_S)))
        *end++ = GRAM_ODD_CASE;
    return end;
}

static void add_chunk(GramRun *run, const char *text, size_t size, const uint8_t *symbols)
{
    size_t needed = run->gram_count + MIN(size, GRAM_COUNT) + 8;
    if (needed > run->capacity) {
        run->capacity = 2 * needed;
        run->grams = g_renew(Gram, run->grams, run->capacity);
    }
    if (!run->is_seen)
        run->is_seen = g_malloc0(GRAM_COUNT);

    Gram *first = run->grams + run->gram_count;
    const Gram *end = list_grams((const uint8_t *)text, size, symbols, run->is_seen, first);
    for (const Gram *gram = first; gram < end; gram++) {
        run->is_seen[*gram] = false;
        if (*gram >> 2 * SYMBOL_BITS != '\n')
            run->grams[run->gram_count++] = *gram;
    }
    g_array_append_val(run->ends, run->gram_count);
    run->chunk_count++;
}

void gram_run_add_document(GramRun *run, const char *text, size_t size, const Chunk *chunks, uint32_t count)
{
    uint8_t symbols[256];
    for (unsigned byte = 0; byte < sizeof symbols; byte++)
        symbols[byte] = gram_symbol(byte);
    APPEND_VARINTS(run->chunk_counts, count);
    for (uint32_t i = 0; i < count; i++)
        add_chunk(run, text + chunks[i].offset, (i + 1 < count ? chunks[i + 1].offset : size) - chunks[i].offset,
                  symbols);
}

/* Gives the chunks of each gram in turn, and sets `ends` to where each gram's end; to 0 for a gram with none. */
static uint32_t *sort_by_gram(const GramRun *run, uint32_t *ends)
{
    for (size_t i = 0; i < run->gram_count; i++)
        ends[run->grams[i]]++;
    for (uint32_t gram = 0, start = 0; gram < GRAM_COUNT; gram++)
        if (ends[gram]) {
            start += ends[gram];
            ends[gram] = start - ends[gram];
        }
    uint32_t *chunks = g_new(uint32_t, run->gram_count + 1);
    for (size_t chunk = 0, i = 0; chunk < run->chunk_count; chunk++)
        for (size_t end = g_array_index(run->ends, size_t, chunk); i < end; i++)
            chunks[ends[run->grams[i]]++] = chunk;
    return chunks;
}

bool gram_run_finish(GramRun *run, GError **error)
{
    g_autofree uint32_t *ends = g_new0(uint32_t, GRAM_COUNT);
    g_autofree uint32_t *chunks = sort_by_gram(run, ends);
    g_clear_pointer(&run->grams, g_free);
    g_clear_pointer(&run->is_seen, g_free);

    g_autofree uint8_t *bytes =
        g_malloc((run->gram_count + 2 * MIN(run->gram_count, GRAM_COUNT) + 1) * VARINT_MAX_BYTES);
    uint8_t *end = bytes;
    for (uint32_t symbol = 0, i = 0; symbol < SYMBOL_COUNT; symbol++) {
        for (Gram gram = GRAM(symbol, 0, 0); gram < GRAM(symbol + 1, 0, 0); gram++) {
            if (!ends[gram])
                continue;
            end = put_varint(put_varint(end, gram), ends[gram] - i);
            for (uint32_t last = 0; i < ends[gram]; last = chunks[i++])
                end = put_varint(end, chunks[i] - last);
        }
        run->starts[symbol + 1] = end - bytes;
    }
    return spill_write(run->spill, bytes, end - bytes, &run->offset, error);
}

typedef struct {
    Store *store;
    int64_t segment;
    const GPtrArray *runs;
    uint32_t chunk_count;
    uint32_t bounds[SYMBOL_COUNT + 1]; /* the first symbol of each range, and then the end of the last */
} Merge;

/* One run's part of a range. */
typedef struct {
    Reader reader;
    Gram gram; /* the next, or GRAM_COUNT */
    uint32_t first_chunk;
} Feed;

static void feed_advance(Feed *feed)
{
    feed->gram = reader_left(&feed->reader) > 0 ? read_varint(&feed->reader) : GRAM_COUNT;
}

/* Adds the chunks that have the gram, and returns the next gram. */
static Gram take_gram(Feed *feeds, guint count, Gram gram, uint64_t *chunks)
{
    Gram next = GRAM_COUNT;
    for (Feed *feed = feeds; feed < feeds + count; feed++) {
        if (feed->gram == gram) {
            Reader reader = feed->reader;
            for (uint32_t left = read_varint(&reader), chunk = feed->first_chunk; left > 0; left--)
                bits_add(chunks, chunk += read_varint(&reader));
            feed->reader = reader;
            feed_advance(feed);
        }
        next = MIN(next, feed->gram);
    }
    return next;
}

typedef struct {
    BlockWriter *blocks;
    GByteArray *term, *entry;
    uint32_t chunk_count;
} Output;

/* Writes the gram's chunks, and then moves them to those of the gram that is one symbol shorter. */
static void write_gram(const Output *output, Gram gram, uint64_t *chunks, uint64_t *shorter)
{
    /* Nothing is sought across a line end, nor are there short grams of what is not text. */
    bool is_short = gram % SYMBOL_COUNT == SYMBOL_ANY;
    if ((gram >> SYMBOL_BITS) % SYMBOL_COUNT != '\n' && gram % SYMBOL_COUNT != '\n' &&
        !(is_short && gram >= GRAM(SYMBOL_ANY, 0, 0))) {
        gram_entry_encode(gram, chunks, output->chunk_count, output->entry);
        block_writer_add(output->blocks, term_set_gram(output->term, gram), output->entry->data, output->entry->len);
    }
    size_t words = bits_words(output->chunk_count);
    for (size_t i = 0; shorter && i < words; i++)
        shorter[i] |= chunks[i];
    memset(chunks, 0, words * sizeof *chunks);
}

static void merge_feeds(Feed *feeds, guint count, const Output *output)
{
    size_t words = bits_words(output->chunk_count);
    g_autofree uint64_t *of_three = g_new0(uint64_t, 3 * words);
    uint64_t *of_two = of_three + words, *of_one = of_two + words;
    for (Gram gram = take_gram(feeds, count, GRAM_COUNT + 1, of_three), next; gram < GRAM_COUNT; gram = next) {
        next = take_gram(feeds, count, gram, of_three);
        write_gram(output, gram, of_three, of_two);
        if (next >> SYMBOL_BITS != gram >> SYMBOL_BITS)
            write_gram(output, gram | GRAM(0, 0, SYMBOL_ANY), of_two, of_one);
        if (next >> 2 * SYMBOL_BITS != gram >> 2 * SYMBOL_BITS)
            write_gram(output, gram | GRAM(0, SYMBOL_ANY, SYMBOL_ANY), of_one, NULL);
    }
}

static void write_chunk_counts(const GPtrArray *runs, const Output *output)
{
    g_byte_array_set_size(output->entry, 0);
    for (guint i = 0; i < runs->len; i++) {
        const GByteArray *counts = ((const GramRun *)runs->pdata[i])->chunk_counts;
        append_bytes(output->entry, counts->data, counts->len);
    }
    block_writer_add(output->blocks, term_set_gram(output->term, GRAM_CHUNK_COUNTS), output->entry->data,
                     output->entry->len);
}

static bool merge_range(size_t number, void *context, GError **error)
{
    const Merge *merge = context;
    uint32_t first = merge->bounds[number], end = merge->bounds[number + 1];
    g_autoptr(GPtrArray) storage = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    g_autofree Feed *feeds = g_new(Feed, merge->runs->len);
    for (uint32_t i = 0, chunks = 0; i < merge->runs->len; i++) {
        const GramRun *run = merge->runs->pdata[i];
        size_t size = run->starts[end] - run->starts[first];
        GBytes *bytes = spill_read(run->spill, run->offset + run->starts[first], size, error);
        if (!bytes)
            return false;
        g_ptr_array_add(storage, bytes);
        feeds[i] = (Feed){reader_of(g_bytes_get_data(bytes, NULL), size), .first_chunk = chunks};
        feed_advance(&feeds[i]);
        chunks += run->chunk_count;
    }

    g_autoptr(GByteArray) term = term_set_gram(g_byte_array_new(), GRAM(first, 0, 0));
    g_autoptr(GByteArray) entry = g_byte_array_new();
    Output output = {block_writer_new(store_project(merge->store), merge->segment, term), term, entry,
                     merge->chunk_count};
    merge_feeds(feeds, merge->runs->len, &output);
    if (end == SYMBOL_COUNT)
        write_chunk_counts(merge->runs, &output);
    g_autoptr(GByteArray) rows = block_writer_finish(output.blocks);
    return store_add_rows(merge->store, TABLE_BLOCKS, rows, error);
}

bool grams_write(Store *store, int64_t segment, const GPtrArray *runs, const Crew *crew, GError **error)
{
    Merge merge = {store, segment, .runs = runs};
    for (guint i = 0; i < runs->len; i++)
        merge.chunk_count += ((const GramRun *)runs->pdata[i])->chunk_count;
    size_t ranges = 0, size = 0;
    for (uint32_t symbol = 0; symbol < SYMBOL_COUNT; symbol++) {
        for (guint i = 0; i < runs->len; i++) {
            const GramRun *run = runs->pdata[i];
            size += run->starts[symbol + 1] - run->starts[symbol];
        }
        if (size >= RANGE_BYTES || symbol + 1 == SYMBOL_COUNT) {
            merge.bounds[++ranges] = symbol + 1;
            size = 0;
        }
    }
    return parallel_for(crew, "Indexing text", ranges, merge_range, &merge, error);
}
