/* The syntax of `q`, and what a regular expression is found to need. */
#include "api/search/clause.h"
#include "api/search/need.h"
#include "api/search/traits.h"
#include "tests/support/test.h"

/* A term that ignores case ends in ~. */
static const char *describe_clause(const Clause *clause)
{
    static const char *const names[] = {"all",  "any",  "not",  "",     "word", "regex", "defs", "refs",
                                        "path", "type", "file", "hist", "kind", "role",  "in"};
    if (clause->type > CLAUSE_NOT)
        return text_of("%s<%s>%s", names[clause->type], clause->text,
                       clause_is_term(clause) && clause->ignores_case ? "~" : "");
    if (clause->type == CLAUSE_ALL && clause->parts && !clause->parts->next)
        return describe_clause(clause->parts);
    const char *text = "";
    for (const Clause *part = clause->parts; part; part = part->next)
        text = text_of("%s%s%s", text, *text ? " " : "", describe_clause(part));
    return text_of("%s(%s)", names[clause->type], text);
}

static const struct {
    const char *q, *tree;
} queries[] = {
    {"  foo\tBar ", "all(<foo>~ <Bar>)"},
    {"a->b[i] std::string foo( (int)x", "all(<a->b[i]>~ <std::string>~ <foo(>~ <(int)x>~)"},
    {"->next --i -= - -1 -x", "all(<->next>~ <--i>~ <-=>~ <->~ <-1>~ not(<x>~))"},
    {"a b OR c", "any(all(<a>~ <b>~) <c>~)"},
    {"a -( b OR or )", "all(<a>~ not(any(<b>~ <or>~)))"},
    {"\"a \\\"b\\\" \\n\" \"OR\"", "all(<a \"b\" \\n>~ <OR>)"},
    {"f(\"a\"); \"b c\");", "all(<f(\"a\");>~ <\"b c\");>~)"},
    {"/a b\\/[/]\\W\\p{L}/ /A/", "all(regex<a b\\/[/]\\W\\p{L}>~ regex<A>)"},
    {"/usr/lib/ /* // / /proc", "all(</usr/lib/>~ </*>~ <//>~ </>~ </proc>~)"},
    {"defs:a* refs:::b full:c", "all(defs<a*> refs<::b> word<c>~)"},
    {"path:\"my dir\" -type:c in:f kind:local,field", "all(path<my dir> not(type<c>) in<f> kind<local,field>)"},
    {"path::iterator default: http://x", "all(<path::iterator>~ <default:>~ <http://x>~)"},
    {"hist:\"a b\" file:/c d/ defs:/e|f/ file:g file:///h",
     "all(hist<a b> file<c d> defs<e|f> <file:g>~ <file:///h>~)"},
    {"a case:yes", "<a>"},
    {"case:no A defs:B", "all(<A>~ defs<B>~)"},
    {"É é", "all(<É> <é>~)"},
};

TEST_EACH(q_becomes_a_tree, queries)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GError) error = NULL;
    const Clause *clause = clause_parse(arena, queries[_i].q, CASE_AUTO, &error);
    assert_no_error(error);
    ck_assert_str_eq(describe_clause(clause), queries[_i].tree);
}

static const struct {
    const char *q, *message;
} mistakes[] = {
    {"é \"b", "character 3: this quote"},      {"a ( b", "character 3: this ("},
    {"a ) b", "character 3: this )"},          {"a OR", "character 5: a term is missing"},
    {"OR a", "character 1: a term"},           {"a ( )", "character 5: a term"},
    {"a defs:", "character 3: defs: needs"},   {"a /b(c", "character 3: this regular expression"},
    {"a kind:x", "character 8: kind must be"}, {"a case:x", "character 8: case must be"},
    {"type:klingon", "no language 'klingon'"}, {"hist:", "hist: needs a value"},
    {"case:no", "a term is missing"},          {"a \"\"", "character 3: the phrase is empty"},
};

TEST_EACH(a_malformed_q_says_where, mistakes)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(clause_parse(arena, mistakes[_i].q, CASE_AUTO, &error));
    assert_contains(error->message, mistakes[_i].message);
}

static const char *describe_need(const TextNeed *need)
{
    if (!need || !need->parts)
        return !need ? "nothing" : need->string ? text_of("<%s>", need->string) : "non-ASCII";
    const char *text = describe_need(need->parts->pdata[0]);
    for (guint i = 1; i < need->parts->len; i++)
        text = text_of("%s%s%s", text, need->type == NEED_ALL ? " " : "|", describe_need(need->parts->pdata[i]));
    return text_of("(%s)", text);
}

static const struct {
    const char *pattern, *need;
} patterns[] = {
    {"^a\\.b\\b$", "<a.b>"},
    {"ab\\w+cd.*e", "(<ab> <cd> <e>)"},
    {"(mutex|spin)_lock", "(<mutex_lock>|<spin_lock>)"},
    {"k[mz]a[0-1]", "(<kma0>|<kza0>|<kma1>|<kza1>)"},
    {"colou?r", "(<colour>|<color>)"},
    {"ab+c", "(<ab> <bc>)"},
    {"ab*c", "(<a> <c>)"},
    {"ab{3}c", "<abbbc>"},
    {"a(bc){2}d", "(<abc> <bcd>)"},
    {"ab{0,2}?c", "(<a> <c>)"},
    {"aé?", "(<aé>|<a>)"},
    {"a(?!bcd)e(?<n>f)", "<aef>"},
    {"ab[^]x]cd[[:alpha:]]e[\\]]f", "(<ab> <cd> <e> <f>)"},
    {"if {x}", "<if {x}>"},
    {"\\x41\\t\\p{L}b", "(<A\t> <b>)"},
    {"(?i)aéb", "(<a> non-ASCII <b>)"},
    {"abc|\\d", "nothing"},
    {"abc|", "nothing"},
    {"(?x) a b c", "nothing"},
    {"ab(*ACCEPT)cd", "nothing"},
    {"ab\\Qc|d\\E", "nothing"},
    {"abc{,2}", "nothing"},
    {"abc(?#x)?", "nothing"},
};

TEST_EACH(a_pattern_needs_only_what_every_match_has, patterns)
{
    g_autoptr(Arena) arena = arena_new();
    bool ignores_case = false;
    ck_assert_str_eq(describe_need(need_of_pattern(arena, patterns[_i].pattern, true, &ignores_case)),
                     patterns[_i].need);
    ck_assert(ignores_case == g_str_has_prefix(patterns[_i].pattern, "(?i)"));
}

static const struct {
    const char *path;
    bool is_peripheral;
} paths[] = {
    {"net/latest.c", false},     {"lib/attest/contest.c", false}, {"drivers/vendor.c", false},
    {"tests/a.c", true},         {"lib/sort_test.cc", true},      {"unit/SortTest.cpp", true},
    {"third_party/z/z.c", true}, {"@build/config.h", true},       {"api/query.pb.h", true},
};

TEST_EACH(tests_and_generated_and_vendored_code_are_known_by_path, paths)
{
    ck_assert(path_is_peripheral(paths[_i].path) == paths[_i].is_peripheral);
}
