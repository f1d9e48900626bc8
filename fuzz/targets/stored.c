/*
 * The first byte chooses a stored format, and the rest is its bytes before any compression. What a decoder accepts is
 * then read whole, as the API would, and where there is an encoder it must survive a round trip.
 */
#include "api/query/likeness.h"
#include "common/dictionary.h"
#include "common/facts_builder.h"
#include "common/grams.h"
#include "common/packing.h"
#include "common/postings.h"
#include "common/terms.h"
#include "fuzz/targets.h"
#include "indexer/fresh/inputs.h"
#include "indexer/fresh/memo.h"

static void walk_facts(const Facts *facts)
{
    for (uint32_t i = 0; i < facts->count.symbols; i++) {
        SymbolDescription symbol = facts_describe(facts, &facts->symbols[i]);
        const char *strings[] = {symbol.name, symbol.qualified_name, symbol.signature, symbol.type};
        for (size_t k = 0; k < G_N_ELEMENTS(strings); k++)
            touch_string(strings[k]);
        facts_find_symbol(facts, symbol.id);
    }
    for (uint32_t i = 0; i < facts->count.occurrences; i++)
        require(facts_function_at(facts, facts->occurrences[i].at) <= facts->count.functions);
}

static void check_facts(Span bytes)
{
    GError *error = NULL;
    g_autoptr(GBytes) plain = facts_unpack(bytes.bytes, bytes.size, &error);
    Facts facts, merged;
    if (!settle(plain, &error) || !facts_open(&facts, g_bytes_get_data(plain, NULL), g_bytes_get_size(plain)))
        return;
    walk_facts(&facts);

    g_autoptr(FactsBuilder) builder = facts_builder_new(facts.count.flags & (FACTS_WHOLE | FACTS_CXX));
    facts_builder_add_all(builder, &facts, NULL, NULL);
    g_autoptr(GBytes) built = facts_builder_finish(builder, true);
    require(facts_open(&merged, g_bytes_get_data(built, NULL), g_bytes_get_size(built)));
    g_bytes_unref(facts_keep_functions(&merged));
    g_autoptr(GBytes) packed = facts_pack(&merged);
    g_autoptr(GBytes) again = facts_unpack(g_bytes_get_data(packed, NULL), g_bytes_get_size(packed), NULL);
    require(again && g_bytes_equal(again, built));
}

static void check_postings(Span bytes)
{
    static const uint32_t documents[] = {0, NO_DOCUMENT, 1, 2, NO_DOCUMENT, 3};
    const Segment segment = {.document_count = G_N_ELEMENTS(documents), .documents = documents};
    g_autoptr(GBytes) entry = g_bytes_new_static(bytes.bytes, bytes.size);
    g_autoptr(Postings) postings = postings_decode(&segment, "name", entry);
    if (!postings)
        return;
    for (uint32_t i = 0; i < postings->symbol_count; i++) {
        touch_string(postings->symbols[i].qualified_name);
        touch_string(postings->symbols[i].signature);
    }
    for (const PostedRelation *relation = postings->relations;
         relation != postings->relations + postings->relation_count; relation++) {
        touch_string(relation->other_name);
        require(relation->kind <= RELATION_HOLDS && relation->symbol < postings->symbol_count &&
                relation->document < segment.document_count);
    }
    for (PostingsCursor cursor = postings_cursor(postings); postings_next_document(&cursor);) {
        require(cursor.document <= 3);
        for (HitCursor hits = cursor.hits; hits_next(&hits);) {
            require(hits.hit.shape < postings->shape_count);
            const Shape *shape = &postings->shapes[hits.hit.shape];
            require(shape->symbol < postings->symbol_count ||
                    (shape->symbol == NO_SYMBOL && shape->roles & ROLE_SPELLED));
        }
    }
}

static bool seek_visited_name(const char *name, void *block)
{
    g_autoptr(GByteArray) term = term_set_name(g_byte_array_new(), name);
    g_autoptr(GBytes) entry = NULL;
    if (block_find(block, term, &entry) && entry)
        touch(g_bytes_get_data(entry, NULL), g_bytes_get_size(entry));
    return true;
}

static void check_block(Span bytes)
{
    g_autoptr(GBytes) block = g_bytes_new_static(bytes.bytes, bytes.size);
    g_autoptr(GByteArray) prefix = term_set_name(g_byte_array_new(), "");
    seek_visited_name("name", block);
    block_visit_names(block, prefix, seek_visited_name, block);
}

static void check_manifest(Span bytes)
{
    GError *error = NULL;
    g_autoptr(GBytes) frame = compress_frame(bytes.bytes, bytes.size);
    g_autoptr(Manifest) manifest =
        manifest_decode(1, 1, g_bytes_get_data(frame, NULL), g_bytes_get_size(frame), &error);
    if (!settle(manifest, &error))
        return;
    for (uint32_t i = 0; i < manifest->document_count; i++) {
        const Document *document = &manifest->documents[i];
        manifest_find(manifest, manifest_path(manifest, i));
        require(document->parsed <= PARSED_SPELLED);
        for (uint32_t k = 0; k < document->chunk_count; k++)
            require(chunk_size(document, manifest->chunks + document->first_chunk, k) <= TEXT_MAX_BYTES);
    }
    for (const Segment *segment = manifest->segments; segment != manifest->segments + manifest->segment_count;
         segment++)
        for (uint32_t i = 0; i < segment->document_count; i++)
            require(segment->documents[i] == NO_DOCUMENT || segment->documents[i] < manifest->document_count);
}

static void visit_likeness(uint32_t name, Likeness likeness, void *dictionary)
{
    require(name < ((const Dictionary *)dictionary)->count.names && likeness < LIKE_NOTHING);
}

static void check_dictionary(Span bytes)
{
    GError *error = NULL;
    g_autoptr(GBytes) frame = compress_frame(bytes.bytes, bytes.size);
    g_autoptr(Dictionary) dictionary =
        dictionary_decode(g_bytes_get_data(frame, NULL), g_bytes_get_size(frame), &error);
    if (!settle(dictionary, &error))
        return;
    for (uint32_t i = 0; i < dictionary->count.names; i++)
        dictionary_lower_bound(dictionary, dictionary_name(dictionary, i));
    for (const DictionarySymbol *symbol = dictionary->symbols; symbol < dictionary->symbols + dictionary->count.symbols;
         symbol++)
        touch(dictionary->documents + symbol->first_document, symbol->definitions * sizeof *dictionary->documents);
    g_autoptr(Arena) arena = arena_new();
    g_autofree Sketch *sketch = sketch_new(dictionary, &(size_t){0});
    for (MatchMode mode = MATCH_EXACT; mode <= MATCH_BEST; mode++)
        require(
            seeker_scan(seeker_new(arena, "name", mode, NULL), dictionary, sketch, visit_likeness, dictionary, NULL));
}

static void check_grams(Span bytes)
{
    enum { CHUNKS = 300 };
    uint64_t chunks[CHUNKS / 64 + 1], again[CHUNKS / 64 + 1];
    if (!gram_entry_decode(bytes.bytes, bytes.size, chunks, CHUNKS))
        return;
    for (uint32_t chunk = CHUNKS; chunk < sizeof chunks * 8; chunk++)
        bits_remove(chunks, chunk);
    g_autoptr(GByteArray) entry = g_byte_array_new();
    gram_entry_encode(GRAM('a', 'b', 'c'), chunks, CHUNKS, entry);
    require(gram_entry_decode(entry->data, entry->len, again, CHUNKS) && memcmp(chunks, again, sizeof chunks) == 0);
}

static void check_chunk(Span bytes)
{
    g_autofree char *text = g_malloc(bytes.size + 1);
    chunk_decompress(bytes.bytes, bytes.size, text, bytes.size);
    g_autoptr(GByteArray) stored = g_byte_array_new();
    chunk_compress(bytes.bytes, bytes.size, stored);
    require(chunk_decompress(stored->data, stored->len, text, bytes.size) &&
            memcmp(text, bytes.bytes, bytes.size) == 0);
}

static void check_memo(Span bytes)
{
    GError *error = NULL;
    g_autoptr(GBytes) frame = compress_frame(bytes.bytes, bytes.size);
    g_auto(Memo) memo = {0};
    if (!settle(memo_decode(&memo, g_bytes_get_data(frame, NULL), g_bytes_get_size(frame), &error), &error))
        return;
    for (guint i = 0; i < memo.report->len; i++)
        touch_string(memo.report->pdata[i]);
    for (guint i = 0; i < memo.sightings->len; i++)
        touch_string(g_array_index(memo.sightings, Sighting, i).name);
    for (guint i = 0; i < memo.receipts->len; i++) {
        const Receipt *receipt = &g_array_index(memo.receipts, Receipt, i);
        memo_receipt(&memo, receipt->path);
        touch_string(receipt->includes);
        touch_string(receipt->hints);
    }
}

/* The paths in it are looked up, so they lose their slashes, and their root does not exist. */
static void check_inputs(Span bytes)
{
    g_autofree char *confined = g_memdup2(bytes.bytes, bytes.size);
    for (size_t i = 0; i < bytes.size; i++)
        confined[i] = confined[i] == '/' || confined[i] == '.' ? '_' : confined[i];
    const Scope scope = {.root = "/nonexistent/refdex-fuzz", .excludes = (char *[]){NULL}};
    g_autoptr(Disk) disk = disk_new(&scope, NULL);
    Unit *unit = unit_new();
    g_array_append_vals(unit->contributions, (Contribution[2]){0}, 2);
    unit->inputs = compress_frame(confined, bytes.size);
    GError *error = NULL;
    settle(inputs_check(unit, disk, &(bool){false}, &error), &error);
    unit_free(unit);
}

void fuzz_stored(Span input)
{
    static void (*const checks[])(Span) = {check_facts, check_postings, check_block, check_manifest, check_dictionary,
                                           check_grams, check_chunk,    check_memo,  check_inputs};
    g_autoptr(Arena) arena = arena_new();
    if (input.size > 0)
        checks[(uint8_t)input.bytes[0] % G_N_ELEMENTS(checks)](
            copy_exactly(arena, (Span){input.bytes + 1, input.size - 1}));
}
