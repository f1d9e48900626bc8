#include "common/postings.h"
#include "tests/support/test.h"

static PostedSymbol symbols[] = {{7, 0, "a::name", "int name", KIND_FIELD, 0},
                                 {UINT64_MAX, 7, "name", "", KIND_FUNCTION, SYMBOL_EXTERNAL}};
static Shape shapes[] = {{0, 2, ROLE_REFERENCE | ROLE_READ, 4, KIND_FIELD},
                         {1, 2, ROLE_REFERENCE | ROLE_EXPANDED, 300, KIND_FUNCTION},
                         {NO_SYMBOL, 2, ROLE_REFERENCE | ROLE_SPELLED, 4, KIND_NONE}};
static PostedRelation relations[] = {{RELATION_HOLDS, true, 1, 9, "other", 2}};
static const PostedHit hits[] = {
    {0, {{3, 5}, 0, 2}},
    {0, {{3, 900}, 0, 1}},
    {1, {{1, 1}, 2, FUNCTION_BY_POSITION}},
    {2, {{1, 1}, 1, 70000}},
    {2, {{200000, 1}, 2, FUNCTION_BY_POSITION}},
    {2, {{200001, 1}, 1, 0}},
};

static GBytes *encode(void)
{
    Postings tables = {.symbol_count = 2,
                       .shape_count = 3,
                       .relation_count = 1,
                       .symbols = symbols,
                       .shapes = shapes,
                       .relations = relations};
    GByteArray *entry = g_byte_array_new();
    g_autoptr(GByteArray) first = g_byte_array_new();
    g_autoptr(GByteArray) second = g_byte_array_new();
    postings_encode(&tables, "name", hits, G_N_ELEMENTS(hits), entry, (GByteArray *[]){first, second});
    return g_byte_array_free_to_bytes(entry);
}

static const char *describe_hits(const Postings *postings)
{
    GString *text = g_string_new(NULL);
    for (PostingsCursor cursor = postings_cursor(postings); postings_next_document(&cursor);) {
        g_string_append_printf(text, "[%u: %u hits on %u lines, shape %d]", cursor.document, cursor.count, cursor.lines,
                               (int)cursor.shape);
        for (HitCursor each = cursor.hits; hits_next(&each);)
            g_string_append_printf(text, " %u:%u x%u in %d", each.hit.at.line, each.hit.at.column,
                                   postings->shapes[each.hit.shape].length, (int)each.hit.function);
    }
    return keep(g_string_free(text, false), g_free);
}

TEST(an_entry_reads_back_without_the_documents_that_the_snapshot_lacks)
{
    Segment segment = {.document_count = 3, .documents = (uint32_t[]){4, NO_DOCUMENT, 8}};
    g_autoptr(GBytes) entry = encode();
    g_autoptr(Postings) postings = postings_decode(&segment, "name", entry);
    ck_assert_str_eq(describe_hits(postings),
                     "[4: 2 hits on 1 lines, shape 0] 3:5 x4 in 2 3:900 x4 in 1"
                     "[8: 3 hits on 3 lines, shape -1] 1:1 x300 in 70000 200000:1 x4 in -1 200001:1 x300 in 0");
    ck_assert_str_eq(postings->symbols[0].signature, "int name");
    ck_assert_uint_eq(postings->symbols[1].id, UINT64_MAX);
    ck_assert_uint_eq(postings->symbols[1].flags, SYMBOL_EXTERNAL);
    ck_assert_uint_eq(postings->shapes[2].symbol, NO_SYMBOL);
    ck_assert_str_eq(postings->relations[0].other_name, "other");
    ck_assert(postings->relations[0].is_incoming);
}

TEST(a_damaged_entry_is_refused_or_stays_in_range)
{
    Segment segment = {.document_count = 3, .documents = (uint32_t[]){0, 1, 2}};
    g_autoptr(GBytes) entry = encode();
    size_t size = g_bytes_get_size(entry), refused = 0;
    bool is_in_range = true;
    for (size_t damage = 0; damage < size * 256; damage++) {
        uint8_t *bytes = g_memdup2(g_bytes_get_data(entry, NULL), size);
        bytes[damage / 256] = damage % 256;
        g_autoptr(GBytes) damaged = g_bytes_new_take(bytes, size);
        g_autoptr(Postings) postings = postings_decode(&segment, "name", damaged);
        refused += !postings;
        if (!postings)
            continue;
        for (PostingsCursor cursor = postings_cursor(postings); postings_next_document(&cursor);)
            for (HitCursor each = cursor.hits; hits_next(&each);)
                is_in_range &= cursor.document < 3 && each.hit.shape < postings->shape_count &&
                               postings->shapes[each.hit.shape].symbol + 1 <= postings->symbol_count;
    }
    ck_assert(is_in_range);
    ck_assert_uint_gt(refused, 0);
}
