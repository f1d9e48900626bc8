#include "api/query/likeness.h"
#include "api/query/name.h"
#include "tests/support/test.h"

static const struct {
    const char *text, *plain, *qualified;
    bool is_anchored;
    NameWants wants;
} names[] = {
    {"next", "next", "next", false, WANTS_ANY},
    {" sk_buff.next ", "next", "sk_buff::next", false, WANTS_ANY},
    {"ops->read", "read", "ops::read", false, WANTS_ANY},
    {"::a :: b", "b", "a::b", true, WANTS_ANY},
    {"struct stat", "stat", "stat", false, WANTS_TYPE},
    {"enum class ::ns::Color", "Color", "ns::Color", true, WANTS_TYPE},
    {"class.name", "name", "class::name", false, WANTS_ANY},
    {"structure", "structure", "structure", false, WANTS_ANY},
    {"stat()", "stat", "stat", false, WANTS_CALLABLE},
    {"Box::get(int (*)(void)) const", "get", "Box::get", false, WANTS_CALLABLE},
    {"Map<std::string, Box<int>>::~ Map", "~Map", "Map::~Map", false, WANTS_ANY},
    {"run()::count", "count", "run::count", false, WANTS_ANY},
    {"operator", "operator", "operator", false, WANTS_ANY},
    {"Box::operator ==", "operator==", "Box::operator==", false, WANTS_ANY},
    {"Box<int>::operator<<", "operator<<", "Box::operator<<", false, WANTS_ANY},
    {"operator->", "operator->", "operator->", false, WANTS_ANY},
    {"operator()", "operator()", "operator()", false, WANTS_ANY},
    {"operator ( ) ()", "operator()", "operator()", false, WANTS_CALLABLE},
    {"F::operator()::x", "x", "F::operator()::x", false, WANTS_ANY},
    {"operator  new [ ]", "operator new[]", "operator new[]", false, WANTS_ANY},
    {"S::operator const char*", "operator const char *", "S::operator const char *", false, WANTS_ANY},
    {"operator \"\" _km", "operator\"\"_km", "operator\"\"_km", false, WANTS_ANY},
    {"operator Once<int (char)> &", "operator Once<int (char)> &", "operator Once<int (char)> &", false, WANTS_ANY},
    {"set-value!", "set-value!", "set-value!", false, WANTS_ANY},
};

TEST_EACH(a_name_is_read_as_people_write_it, names)
{
    g_autoptr(Arena) arena = arena_new();
    Name name = name_parse(arena, names[_i].text);
    ck_assert_str_eq(name.plain, names[_i].plain);
    ck_assert_str_eq(name.qualified, names[_i].qualified);
    ck_assert_int_eq(name.is_anchored, names[_i].is_anchored);
    ck_assert_int_eq(name.wants, names[_i].wants);
}

static const struct {
    const char *text;
    bool matches;
} tails[] = {
    {"size", true},      {"Box::size", true}, {"ui::Box::size", true}, {"::ui::Box::size", true},
    {"ox::size", false}, {"ui::size", false}, {"::Box::size", false},  {"a::ui::Box::size", false},
};

TEST_EACH(a_name_matches_whole_parts_of_the_tail, tails)
{
    g_autoptr(Arena) arena = arena_new();
    Name name = name_parse(arena, tails[_i].text);
    ck_assert_int_eq(name_matches(&name, "ui::Box::size"), tails[_i].matches);
}

static const struct {
    const char *sought, *name;
    Likeness likeness;
} likenesses[] = {
    {"open", "open", LIKE_EXACT},
    {"OPEN", "open", LIKE_OTHER_CASE},
    {"ope", "open", LIKE_PREFIX},
    {"ope", "Open", LIKE_PREFIX_IN_OTHER_CASE},
    {"SDI", "ScheduleDAGInstrs", LIKE_INITIALS},
    {"tsl", "__tcp_sendmsg_locked", LIKE_INITIALS},
    {"ts", "tcp_sendmsg_locked", LIKE_FIRST_INITIALS},
    {"tsx", "tcp_sendmsg", LIKE_NOTHING},
    {"chekcsum", "checksum", LIKE_ONE_TYPO},
    {"chcksum", "checksum", LIKE_ONE_TYPO},
    {"checksums", "checksum", LIKE_ONE_TYPO},
    {"xhecksun", "checksum", LIKE_TWO_TYPOS},
    {"xhexksun", "checksum", LIKE_NOTHING},
    {"cut", "cat", LIKE_NOTHING},
};

TEST_EACH(a_name_is_as_like_as_its_best_way, likenesses)
{
    Span sought = span_of(likenesses[_i].sought), name = span_of(likenesses[_i].name);
    ck_assert_int_eq(MIN(likeness_of_start(sought, name), likeness_by_typos(sought, name)), likenesses[_i].likeness);
}

/* Few letters, so that many names are alike. */
static char *draw_name(GRand *chance)
{
    GString *name = g_string_new(NULL);
    for (int size = g_rand_int_range(chance, 1, 12); size > 0; size--)
        g_string_append_c(name, "abAB_c"[g_rand_int_range(chance, 0, 6)]);
    return g_string_free(name, false);
}

static void record_likeness(uint32_t name, Likeness likeness, void *found)
{
    ((Likeness *)found)[name] = likeness;
}

TEST(a_sketch_rules_out_no_name_that_is_alike)
{
    enum { NAMES = 2000, SOUGHT = 150 };
    g_autoptr(GRand) chance = g_rand_new_with_seed(1);
    g_autoptr(GString) text = g_string_new(NULL);
    DictionaryName records[NAMES + 1] = {0};
    for (int i = 0; i < NAMES; i++) {
        g_autofree char *name = draw_name(chance);
        records[i + 1].text = g_string_append_len(text, name, (gssize)strlen(name) + 1)->len;
    }
    Dictionary dictionary = {.count = {.names = NAMES}, .names = records, .text = text->str};
    g_autofree Sketch *sketch = sketch_new(&dictionary, &(size_t){0});
    g_autoptr(Arena) arena = arena_new();
    uint32_t seen = 0;
    for (int round = 0; round < SOUGHT; round++) {
        g_autofree char *sought = draw_name(chance);
        Likeness found[NAMES];
        for (int i = 0; i < NAMES; i++)
            found[i] = LIKE_NOTHING;
        ck_assert(seeker_scan(seeker_new(arena, sought, MATCH_BEST, NULL), &dictionary, sketch, record_likeness, found,
                              NULL));
        for (int i = 0; i < NAMES; i++) {
            if (found[i] != likeness_of(span_of(sought), name_at(&dictionary, i)))
                ck_abort_msg("%s is missed for %s", dictionary_name(&dictionary, i), sought);
            seen |= 1U << found[i];
        }
    }
    ck_assert_uint_eq(seen, (2U << LIKE_NOTHING) - 1);
}
