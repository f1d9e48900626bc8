/* For random literals and patterns, the service finds the lines that trying each line finds. */
#include "tests/support/service.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#define FILES 60
#define QUERIES 250
#define PICK(random, list) ((list)[g_rand_int_range(random, 0, G_N_ELEMENTS(list))])

static const char *const syllables[] = {"a", "b", "ab", "ck", "Sk", "so", "lo",   "LO",     "_",      " ",
                                        "(", ")", "->", ".",  "0",  "12", "\t",   "é",      "É",      "中",
                                        "ς", "Σ", "{",  "]",  "|",  "\\", "\x7F", "\u212A", "\u017F", "\xE9"};

/* Each file has a few syllables of its own, so that the index tells files apart. The first have several chunks. */
static GPtrArray *write_random_file(GRand *random, int number)
{
    const char *own[5];
    for (size_t i = 0; i < G_N_ELEMENTS(own); i++)
        own[i] = PICK(random, syllables);
    GPtrArray *lines = keep(g_ptr_array_new_with_free_func(g_free), (GDestroyNotify)g_ptr_array_unref);
    const char *line_end = number % 5 == 0 ? "\r\n" : "\n";
    g_autoptr(GString) text = g_string_new(number % 7 == 0 ? "\xEF\xBB\xBF" : "");
    for (int left = number < 2 ? 4000 : g_rand_int_range(random, 1, 12); left-- > 0;) {
        GString *line = g_string_new(NULL);
        for (int size = g_rand_int_range(random, left == 0, 12); size > 0; size--)
            g_string_append(line, PICK(random, own));
        g_string_append(g_string_append(text, line->str), left > 0 || number % 3 ? line_end : "");
        g_ptr_array_add(lines, g_string_free(line, false));
        if (left % 1000 == 0)
            own[0] = PICK(random, syllables);
    }
    write_file(text_of("tree/%02d.txt", number), text->str);
    return lines;
}

/* Part of a line of some file. */
static const char *random_literal(GRand *random, GPtrArray *const *files, int most)
{
    for (;;) {
        const GPtrArray *lines = files[g_rand_int_range(random, 0, FILES)];
        const char *line = lines->pdata[g_rand_int_range(random, 0, (int)lines->len)];
        const char *start = line + g_rand_int_range(random, 0, (int)strlen(line) + 1);
        const char *part = text_of("%.*s", g_rand_int_range(random, 1, most + 1), start);
        if (*part && g_utf8_validate(part, -1, NULL))
            return part;
    }
}

static const char *random_pattern(GRand *random, GPtrArray *const *files, int depth)
{
    static const char *const atoms[] = {".",      "\\w",  "\\s",         "\\d",   "[ab]", "[^a]",
                                        "[a-c_]", "[]s]", "[[:upper:]]", "\\x6b", "[é0]"};
    static const char *const assertions[] = {"^", "$", "\\b", "(?i)", "(?-i)", "(?<!a)", "\\A", "\\z"};
    static const char *const groups[] = {"(", "(?:", "(?i:", "(?>", "(?=", "(?!"};
    static const char *const repeats[] = {"", "", "", "", "", "", "?", "*", "+", "{2}", "{1,3}", "{0,1}", "+?", "{0}"};
    const char *pattern = "";
    for (int parts = g_rand_int_range(random, 1, 4); parts > 0; parts--) {
        int choice = g_rand_int_range(random, 0, depth > 0 ? 10 : 8);
        const char *part;
        if (choice < 5)
            part = keep(g_regex_escape_string(random_literal(random, files, 5), -1), g_free);
        else if (choice < 8)
            part = choice < 7 ? PICK(random, atoms) : PICK(random, assertions);
        else
            part = text_of("%s%s)", PICK(random, groups), random_pattern(random, files, depth - 1));
        pattern = text_of("%s%s%s", pattern, part, choice == 7 ? "" : PICK(random, repeats));
    }
    return g_rand_int_range(random, 0, 5) ? pattern : text_of("%s|%s", pattern, random_pattern(random, files, 0));
}

static const char *scan_plainly(GPtrArray *const *files, const char *pattern, bool ignores_case)
{
    uint32_t options = PCRE2_UTF | PCRE2_UCP | PCRE2_MATCH_INVALID_UTF | (ignores_case ? PCRE2_CASELESS : 0);
    pcre2_code *code =
        pcre2_compile((PCRE2_SPTR)pattern, PCRE2_ZERO_TERMINATED, options, &(int){0}, &(size_t){0}, NULL);
    ck_assert_msg(code, "%s does not compile", pattern);
    pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);
    pcre2_match_data *match = pcre2_match_data_create(1, NULL);
    GString *found = g_string_new(NULL);
    for (int i = 0; i < FILES; i++)
        for (guint k = 0; k < files[i]->len; k++)
            if (pcre2_match(code, files[i]->pdata[k], PCRE2_ZERO_TERMINATED, 0, 0, match, NULL) >= 0)
                g_string_append_printf(found, "%02d.txt:%u ", i, k + 1);
    pcre2_match_data_free(match);
    pcre2_code_free(code);
    return keep(g_string_free(found, false), g_free);
}

static const char *places_in_grep(const char *body)
{
    GString *found = g_string_new(NULL);
    for (const char *row = body; *row; row = strchr(row, '\n') + 1)
        g_string_append_c(g_string_append_len(found, row, strchr(strchr(row, ':') + 1, ':') - row), ' ');
    return keep(g_string_free(found, false), g_free);
}

TEST_TIMES(search_finds_what_a_plain_scan_finds, 3)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    GPtrArray *files[FILES];
    for (int i = 0; i < FILES; i++)
        files[i] = write_random_file(random, i);
    index_tree(NULL);

    int with_lines = 0, stopped = 0;
    for (int i = 0; i < QUERIES; i++) {
        bool is_literal = i % 3 == 0, ignores_case = g_rand_int_range(random, 0, 3) == 0;
        const char *text = is_literal ? random_literal(random, files, 10) : random_pattern(random, files, 2);
        const char *wanted =
            scan_plainly(files, is_literal ? keep(g_regex_escape_string(text, -1), g_free) : text, ignores_case);
        HttpReply reply = ask("search", is_literal ? "text" : "regex", text, "case", ignores_case ? "no" : "yes",
                              "format", "grep", "sort", "path", NULL);
        ck_assert_msg(reply.status == 200, "%s: %.500s", text, reply.body);
        if (http_header(reply, "Refdex-Truncated")) { /* nested repeats may backtrack past the limit */
            ck_assert_int_lt(++stopped, QUERIES / 50);
            continue;
        }
        ck_assert_msg(g_str_equal(places_in_grep(reply.body), wanted), "%s, case %s\n%.900s\n%.900s", text,
                      ignores_case ? "no" : "yes", places_in_grep(reply.body), wanted);
        with_lines += *wanted != '\0';
    }
    ck_assert_int_gt(with_lines, QUERIES / 2);
}
