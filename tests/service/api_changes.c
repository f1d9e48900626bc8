/* changes, between two versions. */
#include "tests/support/history.h"

static json_t *changes(const char *parameter, const char *value)
{
    return query("changes", "old", "v1", "new", "v2", parameter, value, NULL);
}

TEST(changes_are_additions_removals_and_new_signatures)
{
    write_file("tree/a.h", "int kept(int);\nint widened(int);\nint dropped(void);\nstruct s { int a; int b; };\n");
    write_file("tree/a.c", "#include \"a.h\"\nint kept(int n) { return n; }\nint widened(int n) { return n; }\n"
                           "int dropped(void) { return 0; }\n");
    write_file("tree/gone.c", "int gone;\n");
    index_tree("--version", "v1", NULL);
    write_file("tree/a.h", "int kept(int);\nlong widened(long);\nstruct s { long a; int b; };\n#define FRESH 1\n");
    write_file("tree/a.c",
               "#include \"a.h\"\n\nint kept(int n) { int m = n; return m; }\nlong widened(long n) { return n; }\n");
    in_tree("rm gone.c");
    index_tree("--version", "v2", NULL);

    json_t *answer = changes(NULL, NULL);
    ck_assert_str_eq(places(answer), "a.c:4 a.c:4 a.h:3 a.h:4 gone.c:1");
    assert_each(answer, "files", "version", "v1 v2 v2 v1");
    assert_each(answer, "symbols", "qualified_name", "widened s::a FRESH dropped gone");
    assert_each(answer, "symbols", "change", "changed changed added removed removed");
    assert_json(answer, "symbols.0.old_signature", "'int widened(int n)'");
    assert_json(answer, "symbols.4.location", "{'path':'gone.c','line':1,'column':5}");
    assert_json(answer, "files.0.functions.0.lines.0.text", "'int dropped(void) { return 0; }'");
    assert_each(changes("change", "removed"), "symbols", "name", "dropped gone");
    assert_each(changes("kind", "local"), "symbols", "name", "m");
    assert_each(changes("path", "*.h"), "symbols", "name", "a FRESH");
    assert_contains(ask("changes", "old", "v1", "new", "v2", "format", "text", NULL).body,
                    "int gone;  variable removed\n");
    assert_json(query("changes", "old", "v2", "new", "v2", NULL), "files", "[]");
    assert_refused(ask("changes", "old", "v0", "new", "v2", NULL), 404, "no version 'v0'");
    assert_refused(ask("changes", "old", "v1", "new", "v3", NULL), 404, "no version 'v3'");
}

TEST(a_move_is_no_change_and_an_overload_can_change)
{
    write_file("tree/a.cpp",
               "static int helper() { return 1; }\n#define LIMIT 4\nint moved() { return helper(); }\n"
               "struct Own { int field; };\nvoid draw(int) {}\nvoid draw(char) {}\nint declared(int n);\n");
    write_file("tree/z.cpp", "int declared(int) { return 0; }\n");
    index_tree("--version", "v1", NULL);
    write_file("tree/a.cpp", "void draw(int) {}\nvoid draw(double) {}\n");
    write_file("tree/b.cpp", "static int helper() { return 1; }\n#define LIMIT 4\nint moved() { return helper(); }\n"
                             "struct Own { int field; };\n");
    index_tree("--version", "v2", NULL);
    json_t *answer = changes(NULL, NULL);
    ck_assert_str_eq(places(answer), "a.cpp:2");
    assert_each(answer, "symbols", "change", "changed");
    assert_each(answer, "symbols", "old_signature", "void draw(char)");
}

TEST(pages_of_changes_hold_to_both_versions)
{
    write_file("tree/a.c", "int a1;\nint a2;\n");
    write_file("tree/b.c", "int b1;\nint b2;\n");
    index_tree("--version", "v1", NULL);
    write_file("tree/a.c", "int a3;\nint a4;\n");
    in_tree("rm b.c");
    index_tree("--version", "v2", NULL);
    json_t *page = query("changes", "old", "v1", "new", "v2", "limit", "1", "lines", "1", NULL);
    write_file("tree/a.c", "int other;\n");
    index_tree("--version", "v1", NULL);
    index_tree("--version", "v2", NULL);

    const char *const expected[] = {"a1 a2", "a3 a4", "b1 b2"};
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++) {
        page = i ? http_get("%s", string_at(page, "next")).json : page;
        assert_each(http_get("%s", string_at(page, "files.0.more")).json, "symbols", "name", expected[i]);
    }
    assert_json(page, "next", "null");
}
