/* raw, file, outline, tree and symbol. */
#include "tests/support/answers.h"

TEST(raw_gives_the_bytes_as_nothing_that_a_browser_runs)
{
    const char *page = "\xef\xbb\xbf<script>alert(1)</script>\r\n\xff";
    write_file("tree/x\"y.html", page);
    write_file("tree/empty.c", "");
    write_bytes("tree/blob.bin", "\0\1\2", 3);
    index_tree(NULL);
    HttpReply reply = ask("raw", "file", "x\"y.html", NULL);
    ck_assert_str_eq(reply.body, page);
    ck_assert(g_str_has_prefix(http_header(reply, "Content-Type"), "text/plain"));
    ck_assert_str_eq(http_header(reply, "X-Content-Type-Options"), "nosniff");
    assert_contains(http_header(reply, "Content-Security-Policy"), "sandbox");
    ck_assert_uint_eq(ask("raw", "file", "empty.c", NULL).size, 0);
    assert_json(query("file", "file", "empty.c", NULL), "text", "''");
    assert_contains(string_at(ask("raw", "file", "blob.bin", NULL).json, "detail"), "is binary");
}

/* As "LINE:LINK LINE:LINK". */
static const char *links_in(const json_t *answer)
{
    const char *text = "";
    size_t index;
    json_t *occurrence;
    json_array_foreach (json_at(answer, "occurrences"), index, occurrence) {
        text =
            text_of("%s%s%s:%s", text, index ? " " : "", shown_at(occurrence, "line"), string_at(occurrence, "link"));
    }
    return text;
}

TEST(every_name_in_a_file_has_a_link_class)
{
    write_file("tree/a.c", "#include <stdio.h>\n#include \"b.h\"\n"
                           "void defined_nowhere(void);\n"
                           "static void once(void) {}\n"
                           "static void idle(void) {\n"
                           "once();\n"
                           "twice();\n"
                           "getchar();\n"
                           "#if 0\n"
                           "once();\n"
                           "#endif\n"
                           "}\n");
    write_file("tree/b.h", "void twice(void);\n");
    write_file("tree/b.c", "void twice(void) {}\n");
    write_file("tree/c.c", "void twice(void) {}\n");
    index_tree(NULL);
    json_t *file = query("file", "file", "a.c", NULL);
    ck_assert_str_eq(links_in(file),
                     "3:declaration 4:references 5:unreferenced 6:definition 7:definitions 8:external 10:definition");
    assert_json(file, "inactive", "[{'first_line':10,'last_line':10}]");
    assert_json(file, "includes.0.path", "null");
    assert_json(file, "includes.1.path", "'b.h'");

    json_t *part = query("file", "file", "a.c", "first_line", "6", "last_line", "7", NULL);
    ck_assert_str_eq(string_at(part, "text"), "once();\ntwice();\n");
    ck_assert_str_eq(links_in(part), "6:definition 7:definitions");
    ck_assert_uint_eq(json_array_size(json_at(part, "symbols")), 2);
}

TEST(an_outline_nests_definitions)
{
    write_file("tree/a.cpp", "namespace ui {\nstruct Box {\n  int size, count;\n  void draw();\n};\n"
                             "void Box::draw()\n{\n  int local;\n}\n}\n#define LAST 1\n");
    index_tree(NULL);
    json_t *outline = query("outline", "file", "a.cpp", NULL);
    assert_json(outline, "symbols.0.extent", "{'first_line':1,'last_line':10}");
    assert_json(outline, "symbols.0.children.0.children.0.qualified_name", "'ui::Box::size'");
    assert_json(outline, "symbols.0.children.0.children.1.name", "'count'");
    assert_json(outline, "symbols.0.children.0.children.2", "(missing)");
    assert_json(outline, "symbols.0.children.1.extent", "{'first_line':6,'last_line':9}");
    assert_json(outline, "symbols.0.children.1.children", "[]");
    assert_json(outline, "symbols.1.kind", "'macro'");
}

TEST(a_tree_lists_one_directory)
{
    write_file("tree/src.c", "\n");
    write_file("tree/src/a.c", "int a;\n");
    write_file("tree/src/deep/b.c", "int b;\n");
    run(ARGUMENTS("touch", "-d", "2020-01-01Z", scratch_path("tree/src/a.c")));
    run(ARGUMENTS("touch", "-d", "2020-01-02Z", scratch_path("tree/src/deep/b.c")));
    index_tree(NULL);
    json_t *root = query("tree", NULL);
    json_object_del(json_at(root, "entries.1"), "links");
    assert_json(root, "entries.1",
                "{'name':'src','path':'src','type':'directory','size':14,'lines':2,'modified':'2020-01-02T00:00:00Z','"
                "files':2}");
    json_t *listing = query("tree", "path", "src/", NULL);
    assert_json(listing, "entries.0.path", "'src/a.c'");
    assert_json(listing, "entries.1.name", "'deep'");
    assert_json(listing, "entries.2", "(missing)");
    ck_assert_int_eq(ask("tree", "path", "sr", NULL).status, 404);
}

TEST(a_symbol_has_its_doc_layout_parent_and_relations)
{
    write_file("tree/a.h", "struct Base { virtual int area(); };\n"
                           "/** A disc. */\n"
                           "struct Disc : Base {\n"
                           "  int radius; ///< In metres.\n"
                           "  /// Pi r squared.\n"
                           "  int area() override;\n"
                           "};\n");
    write_file("tree/a.cpp", "#include \"a.h\"\n#include <stdio.h>\nint Disc::area() { return getchar(); }\n");
    index_tree(NULL);
    json_t *disc = json_at(query("symbol", "name", "Disc", NULL), "symbols.0");
    assert_json(disc, "doc", "'A disc.'");
    assert_json(disc, "size", "16");
    assert_json(disc, "relations.bases.0.name", "'Base'");

    json_t *radius = json_at(query("symbol", "at", "a.h:4:7", NULL), "symbols.0");
    assert_json(radius, "doc", "'In metres.'");
    assert_json(radius, "type", "'int'");
    assert_json(radius, "offset", "8");
    assert_json(radius, "parent.name", "'Disc'");

    json_t *area = json_at(query("symbol", "name", "Disc::area", NULL), "symbols.0");
    assert_json(area, "doc", "'Pi r squared.'");
    assert_json(area, "relations.overridden.0.qualified_name", "'Base::area'");

    json_t *outside = json_at(query("symbol", "name", "getchar", NULL), "symbols.0");
    assert_json(outside, "location", "null");
    assert_contains(string_at(outside, "signature"), "getchar(");
}

TEST(a_macro_from_outside_has_its_head_as_its_signature)
{
    write_file("tree/a.c", "#include <assert.h>\n#include <stdio.h>\n#define END EOF\nvoid f(int n) { assert(n); }\n");
    index_tree(NULL);
    json_t *called = json_at(query("symbol", "name", "assert", NULL), "symbols.0");
    json_t *in_body = json_at(query("symbol", "name", "EOF", NULL), "symbols.0");
    ck_assert_str_eq(string_at(called, "signature"), "#define assert(expr)");
    ck_assert_str_eq(string_at(in_body, "signature"), "#define EOF");
}

TEST(tokens_are_given_by_line_in_code_points)
{
    write_file("tree/a.c", "\xEF\xBB\xBF# include <a.h>\r\nint é = 0x1F; /* a\r\n\r\n b */ char *s = \"é\";\r\n");
    write_file("tree/a.py", "def f(): # c\n");
    index_tree(NULL);
    assert_json(query("file", "file", "a.c", "tokens", "true", NULL), "tokens",
                "{'comment':[2,15,4,4,1,5],'string':[1,11,5,4,17,3],'number':[2,9,4],'keyword':[2,1,3,4,7,4],"
                "'directive':[1,1,1,1,3,7]}");
    assert_json(query("file", "file", "a.c", "tokens", "true", "first_line", "3", NULL), "tokens.comment", "[4,1,5]");
    assert_json(query("file", "file", "a.py", "tokens", "true", NULL), "tokens.comment", "[1,10,3]");
    assert_json(query("file", "file", "a.c", NULL), "tokens", "(missing)");
}
