/* The one answer shape: totals, pages, lines and formats. */
#include "common/database.h"
#include "tests/support/answers.h"

static void index_counters(void)
{
    write_file("tree/a.c", "int n;\nvoid f(void)\n{\n    n++;\n    n = n + 1;\n#if 0\n    n--;\n#endif\n}\n");
    write_file("tree/b.c", "extern int n;\nint g(void) { return n; }\n");
    write_file("tree/c.c", "void h(void) { int n = 0; }\n");
    index_tree(NULL);
}

static void change_database(const char *sql)
{
    g_autoptr(Database) database = database_new(shared_server()->database);
    g_autoptr(GError) error = NULL;
    database_script(database,
                    text_of("%s AND project = (SELECT id FROM refdex.projects WHERE name = '%s')", sql, project()),
                    &error);
    assert_no_error(error);
}

TEST(an_answer_describes_its_symbols_and_counts_what_it_omits)
{
    index_counters();
    json_t *answer = query("references", "name", "::n", NULL);
    assert_json(answer, "total", "{'files':2,'lines':5,'exact':true,'omitted':1}");
    assert_json(answer, "symbols.0.location", "{'path':'a.c','line':1,'column':5}");
    assert_json(answer, "symbols.0.counts", "{'definitions':1,'declarations':1,'references':4}");
    assert_json(answer, "files.0.functions.1.function.line", "2");
    assert_json(answer, "files.0.functions.1.lines.0.matches.0.roles", "['reference','read','write']");
    ck_assert_str_eq(places(query("references", "id", string_at(answer, "symbols.0.id"), NULL)), places(answer));
    assert_json(query("references", "name", "n", NULL), "total", "{'files':3,'lines':7,'exact':true,'omitted':0}");
}

TEST(relevance_puts_definitions_first_and_locals_last)
{
    write_file("tree/a.c", "void f(void) { int size = 0; }\n");
    write_file("tree/b.c", "int size;\n");
    write_file("tree/c.c", "int size;\n");
    write_commands("cc -c a.c", "cc -c c.c", NULL);
    index_tree(NULL);
    ck_assert_str_eq(places(query("definitions", "name", "size", NULL)), "c.c:1 b.c:1 a.c:1");
    ck_assert_str_eq(places(query("definitions", "name", "size", "sort", "path", NULL)), "a.c:1 b.c:1 c.c:1");
    assert_json(query("definitions", "name", "size", NULL), "symbols.0.location.path", "'c.c'");
}

TEST(links_hold_to_their_snapshot_until_it_expires)
{
    index_counters();
    json_t *page = query("references", "name", "n", "limit", "1", "lines", "1", NULL);
    const char *next = string_at(page, "next"), *more = string_at(page, "files.0.more");
    write_file("tree/a.c", "\n");
    index_tree(NULL);

    ck_assert_str_eq(places(http_get("%s", next).json), "b.c:1");
    json_t *rest = http_get("%s", more).json;
    ck_assert_str_eq(places(rest), "a.c:1 a.c:4 a.c:5 a.c:7");
    assert_json(rest, "next", "null");
    change_database("UPDATE refdex.snapshots SET retired = retired - interval '1 hour' WHERE true");
    ck_assert_int_eq(http_get("%s", next).status, 410);
    ck_assert_int_eq(http_get("%s", more).status, 410);
}

TEST(symbols_are_paged_by_rank)
{
    write_file("tree/a.c", "int item_a;\nint item_b;\nint item_c;\nint f(void) { return item_c; }\n");
    index_tree(NULL);
    json_t *page = query("symbols", "q", "item_", "limit", "2", "lines", "1", NULL);
    assert_json(page, "total.symbols", "3");
    assert_json(page, "symbols.0.name", "'item_c'");
    ck_assert_str_eq(places(http_get("%s", string_at(page, "files.0.more")).json), "a.c:1 a.c:3");
    page = http_get("%s", string_at(page, "next")).json;
    ck_assert_str_eq(places(page), "a.c:2");
    assert_json(page, "next", "null");
}

TEST(context_stops_at_the_ends_of_the_file)
{
    index_counters();
    json_t *answer = query("references", "name", "n", "path", "b.c", "context", "2", NULL);
    assert_json(answer, "files.0.functions.0.lines.0.before", "[]");
    assert_json(answer, "files.0.functions.0.lines.0.after", "['int g(void) { return n; }']");
    assert_json(answer, "files.0.functions.1.lines.0.before", "['extern int n;']");
}

TEST(a_body_is_the_whole_definition)
{
    write_file("tree/a.c", "int before;\r\nstatic int\r\nf(void)\r\n{\r\n}\r\n#define TWO \\\r\n  2\r\nint after;\r\n");
    index_tree(NULL);
    const char *body = "files.0.functions.0.lines.0.body";
    ck_assert_str_eq(string_at(query("definitions", "name", "f", "body", "true", NULL), body),
                     "static int\nf(void)\n{\n}");
    ck_assert_str_eq(string_at(query("definitions", "name", "TWO", "body", "true", NULL), body), "#define TWO \\\n  2");
    assert_contains(ask("definitions", "name", "f", "body", "true", "format", "text", NULL).body,
                    "    2-static int\n    3 f(void)  in f() function\n    4-{\n    5-}\n");
}

TEST(a_long_line_is_an_excerpt_around_its_match)
{
    g_autoptr(GString) line = g_string_new("/*");
    for (int i = 0; i < 1000; i++)
        g_string_append(line, "é");
    write_file("tree/a.c", text_of("%s*/int wanted;%s*/\n", line->str, line->str));
    index_tree(NULL);
    json_t *shown = json_at(query("definitions", "name", "wanted", NULL), "files.0.functions.0.lines.0");
    assert_json(shown, "matches.0.column", "1009");
    const char *text = string_at(shown, "text");
    ck_assert_int_eq(g_utf8_strlen(text, -1), 500);
    long offset = 1009 - json_integer_value(json_at(shown, "text_column"));
    ck_assert(g_str_has_prefix(g_utf8_offset_to_pointer(text, offset), "wanted;"));
}

TEST(text_and_grep_show_each_line_once)
{
    index_counters();
    HttpReply grep = ask("references", "name", "n", "format", "grep", "path", "a.c", "context", "1", NULL);
    ck_assert_str_eq(grep.body,
                     "a.c:1:5:int n;\na.c-2-void f(void)\na.c-3-{\na.c:4:5:    n++;\na.c:5:5:    n = n + 1;\n"
                     "a.c-6-#if 0\na.c:7:5:    n--;\na.c-8-#endif\n");
    ck_assert_ptr_null(http_header(grep, "Refdex-Truncated"));
    ck_assert_str_eq(ask("references", "name", "n", "format", "text", "exclude", "[ab].c", NULL).body,
                     "c.c\n\n    1 void h(void) { int n = 0; }  in h() local\n\n1 line in 1 file\n");

    HttpReply cut = ask("references", "name", "n", "format", "text", "limit", "1", "lines", "2", NULL);
    ck_assert_str_eq(http_header(cut, "Refdex-Truncated"), "2 of 7 lines");
    assert_contains(cut.body, "[all 4 lines: /api/v1/references?");
    assert_contains(cut.body, "[next page: /api/v1/references?");
}

TEST(text_formats_pass_on_no_terminal_escape)
{
    write_file("tree/\x1b[1m\n.c", "int x; /* \x1b]0;title\x07 \xc2\x9b */\n");
    index_tree(NULL);
    ck_assert_str_eq(ask("references", "name", "x", "format", "grep", NULL).body,
                     "␛[1m␊.c:1:5:int x; /* ␛]0;title␇ \uFFFD */\n");
    assert_lacks(ask("references", "name", "x", "format", "text", NULL).body, "\x1b");
}

TEST(a_path_need_not_be_text)
{
    write_file("tree/d\xe9/caf\xe9.c", "int x;\nint *y = &x;\n");
    index_tree(NULL);
    json_t *file = json_at(query("references", "name", "x", "lines", "1", NULL), "files.0");
    ck_assert_str_eq(string_at(file, "path"), "d\uFFFD/caf\uFFFD.c");
    ck_assert_str_eq(http_get("%s", string_at(file, "links.download")).body, "int x;\nint *y = &x;\n");
    assert_json(http_get("%s", string_at(file, "more")).json, "total.lines", "2");
    ck_assert_int_eq(ask("raw", "file", string_at(file, "path"), NULL).status, 200);
    assert_json(query("tree", "path", "d\uFFFD", NULL), "entries.0.name", "'caf\uFFFD.c'");
}

TEST(a_stream_that_is_cut_short_is_no_success)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 0; i < 100; i++)
        g_string_append(text, "extern int everywhere; /* and some words to make the line long */\n");
    for (int i = 0; i < 300; i++)
        write_file(text_of("tree/%03d.h", i), text_of("%s// %d\n", text->str, i));
    write_commands(NULL);
    index_tree("--only-built", NULL);
    HttpReply whole = ask("references", "name", "everywhere", "format", "grep", "exclude", "299.h", NULL);
    ck_assert_int_eq(whole.status, 200);
    ck_assert_uint_eq(whole.size, 299 * (text->len + 100 * strlen("000.h:10:12:") - 9 + 1));

    change_database("DELETE FROM refdex.chunks WHERE text IN (SELECT text FROM refdex.documents WHERE path = '299.h')");
    ck_assert_int_eq(ask("references", "name", "everywhere", "format", "grep", NULL).status, 0);
    ck_assert_int_eq(ask("references", "name", "everywhere", "path", "299.h", NULL).status, 410);
}
