/* What a segment says of the documents that a later snapshot lacks must not show in that snapshot's answers. */
#include "tests/support/answers.h"
#include "tests/support/compare.h"

/* Enough that one edit leaves the first segment in use. */
static void write_ballast(void)
{
    for (int i = 0; i < 60; i++)
        write_file(text_of("tree/notes/%d.txt", i), text_of("%02000d\n", i));
}

TEST(a_replaced_file_leaves_no_signature_flag_or_use_behind)
{
    write_ballast();
    write_file("tree/a.h",
               "int redeclared(int declared);\nvoid hook(void);\nint item_a(void), item_b(void), item_c(void);\n");
    write_file("tree/edited.c", "#include \"a.h\"\nint redeclared(int defined) { return 0; }\n"
                                "__attribute__((used)) void hook(void) {}\nint item_gone(void);\n"
                                "int f(void) { return item_c() + item_c() + item_c() + item_a() + item_gone(); }\n");
    write_file("tree/kept.c", "#include \"a.h\"\nint item_a(void) { return item_b() + item_b(); }\n");
    index_tree(NULL);
    write_file("tree/edited.c", "#include \"a.h\"\nvoid hook(void) {}\nint f(void) { return item_c(); }\n");
    ck_assert_str_eq(units_parsed(index_tree(NULL)), "1 of 2");

    assert_json(query("symbol", "name", "redeclared", NULL), "symbols.0.signature", "'int redeclared(int declared)'");
    ck_assert_str_eq(places(query("unreferenced", "kind", "function", NULL)), "edited.c:2 edited.c:3 kept.c:2");
    assert_json(query("symbols", "q", "item_", "limit", "1", NULL), "symbols.0.name", "'item_b'");
    assert_json(query("references", "name", "item_", NULL), "suggestions", "['item_b','item_c','item_a']");
    assert_as_full(ARGUMENTS("symbols?q=item", "symbols?q=item&path=kept.c", "symbols?q=item&offset=1", "file?file=a.h",
                             "unreferenced?"));
}
