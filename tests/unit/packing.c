#include "common/packing.h"
#include "common/facts_builder.h"
#include "tests/support/test.h"

static GBytes *random_facts(GRand *random)
{
    static const char *const texts[] = {NULL, "a", "b::a", "int (*)(void)"};
    g_autoptr(FactsBuilder) builder = facts_builder_new(FACTS_WHOLE | FACTS_CXX);
#define UP_TO(limit) ((uint32_t)g_rand_int_range(random, 0, limit))
    for (uint32_t i = UP_TO(400); i > 0; i--) {
        SymbolDescription description = {g_rand_int(random),
                                         g_rand_int(random),
                                         texts[UP_TO(4)],
                                         texts[UP_TO(4)],
                                         texts[UP_TO(4)],
                                         texts[UP_TO(4)],
                                         -1,
                                         .kind = UP_TO(KIND_FILE)};
        uint32_t symbol = facts_builder_add_symbol(builder, &description);
        Position at = {UP_TO(100000), UP_TO(300)}, other = {UP_TO(100000), UP_TO(300)};
        facts_builder_add_occurrence(builder, (Occurrence){at, symbol, 0, UP_TO(300), ROLE_REFERENCE});
        facts_builder_add_function(builder, (Extent){at, other, at, .symbol = symbol});
        facts_builder_add_extent(builder, (Extent){other, at, at, .symbol = symbol});
        facts_builder_add_relation(builder, (Relation){RELATION_HOLDS, symbol, 0});
        facts_builder_add_inactive(builder, (LineRange){at.line, at.line + 1});
    }
    return facts_builder_finish(builder, true);
}

TEST(packed_facts_come_back_whole_or_not_at_all)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 100; round++) {
        g_autoptr(GBytes) stored = random_facts(random);
        Facts facts;
        ck_assert(facts_open(&facts, g_bytes_get_data(stored, NULL), g_bytes_get_size(stored)));
        g_autoptr(GBytes) packed = round % 2 ? facts_pack(&facts) : facts_compress(&facts);
        g_autoptr(GBytes) unpacked = facts_unpack(g_bytes_get_data(packed, NULL), g_bytes_get_size(packed), NULL);
        ck_assert(unpacked && g_bytes_equal(unpacked, stored));
        ck_assert_ptr_null(facts_unpack(g_bytes_get_data(packed, NULL), g_bytes_get_size(packed) - 1, NULL));
    }
}
