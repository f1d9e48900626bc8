/* Trees that are not UTF-8: --encoding, byte order marks, and what the summary says. */
#include "tests/support/service.h"

static void write_encoded(const char *path, const char *encoding, const char *text)
{
    gsize size;
    g_autofree char *bytes = g_convert(text, -1, encoding, "UTF-8", NULL, &size, NULL);
    write_file(path, "");
    ck_assert(bytes && g_file_set_contents(scratch_path(path), bytes, (gssize)size, NULL));
}

/* As "COLUMN precise: TEXT". */
static const char *first_hit(const char *name)
{
    json_t *line = json_at(query("references", "name", name, NULL), "files.0.functions.0.lines.0");
    ck_assert_ptr_nonnull(line);
    return text_of("%d %s: %s", (int)json_integer_value(json_at(line, "matches.0.column")),
                   json_is_true(json_at(line, "matches.0.precise")) ? "precise" : "spelled",
                   json_string_value(json_at(line, "text")));
}

static void assert_raw_is_the_file(const char *path)
{
    g_autofree char *bytes = NULL;
    gsize size;
    ck_assert(g_file_get_contents(scratch_path(text_of("tree/%s", path)), &bytes, &size, NULL));
    HttpReply raw = ask("raw", "file", path, NULL);
    ck_assert_uint_eq(raw.size, size);
    ck_assert_mem_eq(raw.body, bytes, size);
}

TEST(an_encoding_is_remembered_until_it_is_forgotten)
{
    write_encoded("tree/a.c", "CP1252", "/* é€ */ int café;\n");
    write_encoded("tree/b.py", "CP1252", "s = 'é'; t = size\n");
    write_file("tree/marked.c", "\xEF\xBB\xBF/* é */ int marked;\n");
    index_tree("--encoding", "CP1252", NULL);
    assert_contains(index_tree(NULL).out, "Reading text as CP1252");
    ck_assert_str_eq(first_hit("café"), "14 precise: /* é€ */ int café;");
    ck_assert_str_eq(first_hit("size"), "14 spelled: s = 'é'; t = size");
    ck_assert_str_eq(first_hit("marked"), "13 precise: /* é */ int marked;");
    assert_raw_is_the_file("a.c");

    assert_contains(index_tree("--encoding", "", NULL).out, "2 files not valid UTF-8 (see --encoding): a.c, b.py");
    assert_raw_is_the_file("a.c");
}

TEST(text_search_reads_the_converted_text)
{
    write_encoded("tree/notes.txt", "KOI8-R", "да, привет\n");
    index_tree("--encoding", "KOI8-R", NULL);
    json_t *answer = query("search", "text", "привет", NULL);
    ck_assert_int_eq(json_integer_value(json_at(answer, "files.0.functions.0.lines.0.matches.0.column")), 5);
}

TEST(an_unknown_encoding_is_refused)
{
    write_file("tree/a.c", "int a;\n");
    Run refused = refdex("index", scratch_path("tree"), "--encoding", "klingon", NULL);
    ck_assert_int_ne(refused.status, 0);
    assert_contains(refused.err, "'klingon' is unknown");
    ck_assert_str_eq(strchr(refused.err, '\n'), "\n");
}

TEST(a_byte_that_does_not_convert_costs_only_itself)
{
    write_file("tree/a.c", "/* \x81\xE9 */ int a;\n");
    assert_contains(index_tree("--encoding", "CP1252", NULL).out, "1 file not valid CP1252 (see --encoding): a.c");
    ck_assert_str_eq(first_hit("a"), "14 precise: /* �é */ int a;");
    assert_raw_is_the_file("a.c");
}

/* The second byte of 表 is a backslash. Enough units include the header for it to be precompiled. */
TEST(shift_jis_hides_no_line_and_keeps_its_backslashes)
{
    write_file("tree/table.h", "#pragma once\n#include <stdio.h>\n// \x95\x5C\nextern int /* \x95\x5C */ table;\n"
                               "#define NOT(x) \\\n  ~(x)\n");
    for (int i = 0; i < 12; i++)
        write_file(
            text_of("tree/%02d.c", i),
            text_of("// \x95\x5C\n#include \"table.h\"\nint f%d(void) { return puts(\"\x95\x5C\") + NOT(table); }\n",
                    i));
    assert_contains(index_tree("--encoding", "SHIFT_JIS", NULL).out, "13 parsed cleanly, 0 with errors");
    ck_assert_str_eq(first_hit("table"), "39 precise: int f0(void) { return puts(\"表\") + NOT(table); }");
    json_t *declared = query("references", "name", "table", "role", "declaration", NULL);
    ck_assert_str_eq(places(declared), "table.h:4");
    ck_assert_int_eq(json_integer_value(json_at(declared, "files.0.functions.0.lines.0.matches.0.column")), 20);
    ck_assert_int_eq(
        json_integer_value(json_at(query("references", "name", "table", "precise", "true", NULL), "total.lines")), 13);
}

static const char *const byte_orders[] = {"UTF-16LE", "UTF-16BE"};

TEST_EACH(utf16_with_a_mark_needs_no_option, byte_orders)
{
    write_encoded("tree/include/inner.h", byte_orders[_i], "\uFEFFtypedef int /* é */ inner;\r\n");
    write_encoded("tree/include/outer.h", byte_orders[_i], "\uFEFF#include \"inner.h\"\r\n");
    write_encoded("tree/src/a.c", byte_orders[_i], "\uFEFF#include <outer.h>\r\ninner a;\r\n");
    write_encoded("tree/b.py", byte_orders[_i], "\uFEFFdef emit(): pass\r\n");
    assert_contains(index_tree(NULL).out, "3 parsed cleanly, 0 with errors, 1 not parsed, 0 skipped");
    ck_assert_str_eq(first_hit("inner"), "21 precise: typedef int /* é */ inner;");
    ck_assert_str_eq(places(query("definitions", "name", "emit", NULL)), "b.py:1");
    assert_raw_is_the_file("src/a.c");

    write_file("tree/same.py", "\uFEFFdef emit(): pass\r\n");
    index_tree(NULL);
    assert_raw_is_the_file("same.py");
    assert_raw_is_the_file("b.py");
}
