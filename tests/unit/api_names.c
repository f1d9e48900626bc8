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
