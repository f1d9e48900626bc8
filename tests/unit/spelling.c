#include "common/spelling.h"
#include "common/scanner.h"
#include "tests/support/test.h"

/* The names found, with "(" after a call and "=" after a definition. */
static const char *hits_of(const char *text, bool is_cxx, const Occurrence *occurrences, uint32_t count)
{
    g_auto(Lines) lines;
    lines_init(&lines, text, strlen(text));
    g_autoptr(GArray) hits = g_array_new(false, false, sizeof(SpelledHit));
    Facts facts = {.count.occurrences = count, .occurrences = occurrences};
    spelling_find(text, strlen(text), &lines, &facts, is_cxx ? LANGUAGE_CXX : LANGUAGE_C, hits);

    GString *names = g_string_new(NULL);
    for (guint i = 0; i < hits->len; i++) {
        SpelledHit hit = g_array_index(hits, SpelledHit, i);
        ck_assert_int_eq(position_compare(hit.at, lines_position(&lines, hit.offset)), 0);
        ck_assert_int_eq(hit.kind, hit.roles & ROLE_DEFINITION ? KIND_MACRO : KIND_NONE);
        g_string_append_printf(names, "%s%.*s%s%s", i ? " " : "", hit.length, text + hit.offset,
                               hit.roles & ROLE_CALL ? "(" : "", hit.roles & ROLE_DEFINITION ? "=" : "");
    }
    return keep(g_string_free(names, false), g_free);
}

static const struct {
    const char *text;
    bool is_cxx;
    const char *hits;
} texts[] = {
    {"int f(t x) { return g /* h() */\r\n (\"i\", 'j'); }", false, "f( t x g("},
    {"class new; if (this)", false, "class new this"},
    {"class new; if (this)", true, ""},
    {"#if defined(A) && __has_include(<b.h>)\n#elif defined C\n#endif\nint defined;", false, "A C defined"},
    {"#include <a.h>\n#include \"b.h\"\n#include C\n#\nd", false, "C d"},
    {"#error do not\n#warning a b\n#pragma once\n#pragma weak c\nonce", false, "weak c once"},
    {"#define M(a, b...) f(a, #b, c, __VA_ARGS__)\na", false, "M= f( c a"},
    {"#define M (a)\n#define inline\n#undef M\n#define", false, "M= a inline= M"},
    {"#define M f\n(1)", false, "M= f"},
    {"\xEF\xBB\xBFx\ry", false, "x y"},
    {"a\u00A0b\u3000\u3042c \u00B5", false, "a b \u3042c \u00B5"},
};

TEST_EACH(unparsed_names_are_hits, texts)
{
    ck_assert_str_eq(hits_of(texts[_i].text, texts[_i].is_cxx, NULL, 0), texts[_i].hits);
}

TEST(other_languages_survive_any_end_of_text)
{
    const char *text = "a\u00A0<<'E' '\\u{1}' r#\"\\\n help\n\t/* `\"\"\" \xE3\x80";
    for (Language language = LANGUAGE_CXX + 1; language_name(language); language++)
        for (size_t size = 1; size <= strlen(text); size++) {
            g_autofree char *cut = g_memdup2(text, size);
            Scanner scanner;
            scanner_init(&scanner, language, cut, size);
            uint32_t end = 0;
            for (Token token; (token = scanner_next(&scanner)).type != TOKEN_END; end = token.offset + token.length)
                ck_assert(token.length > 0 && token.offset >= end && token.offset + token.length <= size);
        }
}

TEST(only_an_occurrence_that_is_written_there_resolves_a_name)
{
    const Occurrence occurrences[] = {
        {.at = {1, 1}, .length = 1, .roles = ROLE_REFERENCE},
        {.at = {1, 3}, .length = 1, .roles = ROLE_REFERENCE | ROLE_IMPLICIT},
        {.at = {1, 5}, .length = 1, .roles = ROLE_REFERENCE | ROLE_EXPANDED},
        {.at = {2, 1}, .length = 2, .roles = ROLE_DEFINITION},
        {.at = {3, 9}, .length = 1, .roles = ROLE_DEFINITION},
    };
    ck_assert_str_eq(hits_of("a b c\n~D e\n#define F", true, occurrences, G_N_ELEMENTS(occurrences)), "b c e");
}
