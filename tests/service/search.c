/* What the cases of tests/cases/search/ cannot say: order, formats, large files and limits. */
#include "tests/support/answers.h"

static const char *repeated(const char *text, size_t times)
{
    GString *all = g_string_new(NULL);
    while (times-- > 0)
        g_string_append(all, text);
    return keep(g_string_free(all, false), g_free);
}

TEST(search_puts_definitions_first_and_tests_last)
{
    write_file("tree/a.txt", "resize resize\nresize\n");
    write_file("tree/b.c", "void resize(void);\n");
    write_file("tree/tests/c.c", "static void resize(void) {}\n");
    write_file("tree/y.c", "void resize_all(void) {}\n");
    write_file("tree/z.c", "void resize(void) {}\n");
    index_tree(NULL);
    assert_json(query("search", "q", "void resiez", NULL), "suggestions.0", "'resize'");
    json_t *answer = query("search", "q", "resize", NULL);
    ck_assert_str_eq(places(answer), "z.c:1 y.c:1 b.c:1 a.txt:1 a.txt:2 tests/c.c:1");
    assert_json(answer, "files.0.functions.0.lines.0.matches.0.roles", "['code']");
    ck_assert_str_eq(symbol_named_by(answer, json_at(answer, "files.1.functions.0.lines.0.matches.0.symbol")),
                     "resize_all");
    ck_assert_str_eq(places(query("search", "q", "resize", "sort", "path", "limit", "2", NULL)),
                     "a.txt:1 a.txt:2 b.c:1");
}

TEST(search_finds_files_by_name_alone)
{
    write_file("tree/odd \xFF\n.txt", "needle\n");
    write_file("tree/src/Makefile", "all:\n");
    write_file("tree/src/empty.txt", "");
    index_tree(NULL);
    json_t *answer = query("search", "q", "path:makefile", NULL);
    assert_json(answer, "total", "{'files':1,'lines':0,'exact':true,'omitted':0}");
    assert_json(answer, "files.0.functions", "[]");
    ck_assert_str_eq(ask("search", "q", "path:*.txt -needle", "format", "grep", NULL).body, "src/empty.txt\n");
    ck_assert_str_eq(ask("search", "q", "type:make", "format", "text", NULL).body, "src/Makefile\n1 file\n");
    ck_assert_str_eq(ask("search", "text", "eed", "format", "grep", NULL).body, "odd \uFFFD␊.txt:1:2:needle\n");
}

TEST(a_comment_is_known_in_a_chunk_far_from_its_start)
{
    const char *filler = repeated("a line of \"text that goes on\n", 2000);
    write_file("tree/a.cpp",
               text_of("int mark1;\n/*\n%smark2 */ int mark3;\nauto s = R\"(\n%smark4)\"; // mark5\n", filler, filler));
    index_tree(NULL);
    ck_assert_str_eq(places(query("search", "q", "mark role:code", NULL)), "a.cpp:1 a.cpp:2003");
    ck_assert_str_eq(places(query("search", "q", "mark role:comment", NULL)), "a.cpp:2003 a.cpp:4005");
    ck_assert_str_eq(places(query("search", "q", "mark role:string", NULL)), "a.cpp:4005");
    assert_json(query("search", "q", "goes role:code", NULL), "total.lines", "0");
    ck_assert_str_eq(places(query("search", "q", "mark1 mark5", NULL)), "a.cpp:1 a.cpp:4005");
}

TEST(a_line_of_megabytes_is_searched_whole)
{
    write_file("tree/long.txt", text_of("%sneedle\xFF end\nneedle\n", repeated("some words, ", 400000)));
    index_tree(NULL);
    json_t *answer = query("search", "regex", "\\w+dle", NULL);
    assert_json(answer, "total", "{'files':1,'lines':2,'exact':true,'omitted':0}");
    assert_json(answer, "files.0.functions.0.lines.0.matches.0.column", "4800001");
    assert_contains(string_at(answer, "files.0.functions.0.lines.0.text"), "needle\uFFFD end");
    assert_json(query("search", "text", "e", NULL), "total", "{'files':1,'lines':2,'exact':true,'omitted':0}");
    ck_assert_str_eq(places(query("search", "text", "e\xFF", NULL)), "long.txt:1");
    assert_contains(string_at(query("search", "regex", "s.*w.*d.*\\d", NULL), "total.stopped"), "long.txt:1");
}

TEST(a_pattern_that_backtracks_is_stopped_and_says_where)
{
    write_file("tree/a.txt", text_of("aa\n%s!\n", repeated("a", 60)));
    write_file("tree/b.txt", "aaa\n");
    index_tree(NULL);
    json_t *answer = query("search", "regex", "^(a|aa)+$", NULL);
    ck_assert_str_eq(places(answer), "a.txt:1 b.txt:1");
    assert_json(answer, "total.exact", "false");
    assert_contains(string_at(answer, "total.stopped"), "steps at a.txt:2");
    assert_contains(http_header(ask("search", "regex", "^(a|aa)+$", "format", "grep", NULL), "Refdex-Truncated"),
                    "a.txt:2");
    assert_contains(string_at(ask("search", "q", "x /é(/", NULL).json, "detail"), "q is wrong at character 6");
}

TEST(pages_of_a_search_that_stops_early_neither_overlap_nor_skip)
{
    enum { FILES = 12 };
    for (int i = 0; i < FILES; i++)
        write_file(text_of("tree/%02d.txt", i), repeated("0123456789\n", 5000 + 100 * i));
    index_tree(NULL);
    json_t *page = query("search", "regex", ".", "limit", "3", "lines", "1", NULL);
    assert_json(page, "total.files", "4");
    assert_contains(string_at(page, "total.stopped"), "250000 matches");
    const char *seen = "";
    for (;; page = http_get("%s", string_at(page, "next")).json) {
        assert_json(page, "total.exact", "false");
        seen = text_of("%s %s", seen, places(page));
        if (json_is_null(json_at(page, "next")))
            break;
    }
    for (int i = 0; i < FILES; i++)
        assert_contains(seen, text_of(" %02d.txt:1", i));
    ck_assert_uint_eq(strlen(seen), FILES * strlen(" 00.txt:1"));
    assert_json(http_get("%s", string_at(page, "files.0.more")).json, "total.exact", "true");
}

TEST(a_broad_search_stops_once_it_has_a_page)
{
    enum { FILES = 5200 };
    for (int i = 0; i < FILES; i++)
        write_file(text_of("tree/%04d.txt", i), "xyz\n");
    index_tree(NULL);
    assert_json(query("search", "text", "xyz", NULL), "total", "{'files':5200,'lines':5200,'exact':true,'omitted':0}");
    json_t *page = query("search", "regex", "\\w", "limit", "1024", NULL);
    assert_json(page, "total.exact", "false");
    assert_json(page, "files.1023.path", "'1023.txt'");
    page = http_get("%s", string_at(page, "next")).json;
    assert_json(page, "files.0.path", "'1024.txt'");
    assert_json(page, "total.files", "4176");
}

TEST(a_search_that_is_too_large_is_refused)
{
    write_file("tree/a.txt", "a\n");
    index_tree(NULL);
    assert_json(query("search", "q", repeated("a ", 32), NULL), "total.lines", "1");
    assert_contains(ask("search", "q", repeated("a path:a ", 17), NULL).body, "32 terms");
    assert_contains(ask("search", "q", repeated("( ", 33), NULL).body, "32 deep");
    assert_json(query("search", "text", repeated("+", 4096), "case", "no", NULL), "total.lines", "0");
    assert_contains(ask("search", "text", repeated("a", 4097), NULL).body, "4096 bytes");
    assert_contains(ask("search", "text", "a\nb", NULL).body, "cannot span lines");
}
