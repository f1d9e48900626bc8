/* Universal Ctags in a run: what it is given, what it gives, and what its failure costs. */
#include "tests/support/service.h"

#include <glib/gstdio.h>

static const char *text_at(const json_t *answer, const char *path)
{
    return json_string_value(json_at(answer, path));
}

TEST(an_outline_nests_tags_and_has_the_macros_of_unparsed_c)
{
    write_file("tree/a.py", "class Box:\n    def open(self):\n        pass\n");
    write_file("tree/b.c", "#define TWO \\\n  2\nint f(void)\n{\n}\n");
    index_tree("--only-built", NULL);
    json_t *outline = query("outline", "file", "a.py", NULL);
    ck_assert_str_eq(text_at(outline, "symbols.0.kind"), "class");
    ck_assert_str_eq(text_at(outline, "symbols.0.children.0.qualified_name"), "Box::open");

    outline = query("outline", "file", "b.c", NULL);
    ck_assert_str_eq(text_at(outline, "symbols.0.name"), "TWO");
    ck_assert_str_eq(text_at(outline, "symbols.1.name"), "f");
    ck_assert_str_eq(
        text_at(query("definitions", "name", "f", "body", "true", NULL), "files.0.functions.0.lines.0.body"),
        "int f(void)\n{\n}");
}

TEST(definitions_on_one_line_are_siblings)
{
    write_file("tree/a.c", "struct s { int a, b; }; int f(void) { return x; } int g(void) { return x; }\n");
    index_tree("--only-built", NULL);
    json_t *outline = query("outline", "file", "a.c", NULL);
    ck_assert_str_eq(text_at(outline, "symbols.0.children.1.name"), "b");
    ck_assert_str_eq(text_at(outline, "symbols.2.name"), "g");
    ck_assert_str_eq(text_at(query("references", "name", "x", NULL), "files.0.functions.1.function.name"), "g");
}

TEST(a_tag_keeps_its_id_when_it_moves)
{
    write_file("tree/a.py", "def emit():\n    pass\n");
    index_tree(NULL);
    const char *id = text_at(query("symbols", "q", "emit", NULL), "symbols.0.id");
    write_file("tree/a.py", "first = 1\ndef emit():\n    pass\n");
    index_tree(NULL);
    ck_assert_str_eq(places(query("definitions", "id", id, "precise", "false", NULL)), "a.py:2");
}

static const char *const odd_names[] = {"--version.py", "new\nline.py", "tab\t .py", "caf\xE9.py"};

TEST_EACH(a_file_name_means_nothing_to_ctags, odd_names)
{
    write_file(text_of("tree/%s", odd_names[_i]), "def emit():\n    pass\n");
    index_tree(NULL);
    ck_assert_str_eq(text_at(query("definitions", "name", "emit", NULL), "symbols.0.kind"), "function");
}

TEST(no_option_file_configures_ctags)
{
    write_file("tree/a.py", "def emit():\n    pass\n");
    write_file("tree/.ctags.d/off.ctags", "--kinds-Python=-f\n");
    const Server *server = shared_server();
    Run done = run(ARGUMENTS("env", "-C", scratch_path("tree"), text_of("HOME=%s", scratch_path("tree")), REFDEX,
                             "index", ".", "--project", project(), "--state", server->state));
    ck_assert_int_eq(done.status, 0);
    ck_assert_str_eq(places(query("definitions", "name", "emit", NULL)), "a.py:1");
}

static const char *const misfortunes[] = {"kill -SEGV $$", "exec sleep 600"};

/* The first Ctags that starts reads its first request and fails; those after it are the real one. */
TEST_EACH(a_file_that_ctags_fails_on_costs_only_its_own_tags, misfortunes)
{
    write_file("tree/a.py", "def lost():\n    pass\n");
    write_file("tree/b.py", "def kept():\n    lost()\n");
    g_autofree char *real = g_find_program_in_path("ctags-universal");
    write_file("bin/ctags-universal", text_of("#!/bin/sh\nmkdir '%s' || exec '%s' \"$@\"\nread -r request\n%s\n",
                                              scratch_path("failed"), real, misfortunes[_i]));
    g_chmod(scratch_path("bin/ctags-universal"), 0755);
    Run done = run(ARGUMENTS("env", text_of("PATH=%s:%s", scratch_path("bin"), g_getenv("PATH")), REFDEX, "index",
                             scratch_path("tree"), "--project", project(), "--state", shared_server()->state,
                             "--unit-seconds", "3"));
    ck_assert_int_eq(done.status, 0);
    assert_contains(done.out, "since Ctags crashed or passed a limit: a.py\n");
    ck_assert_str_eq(places(query("definitions", "name", "lost", NULL)), "");
    ck_assert_str_eq(places(query("references", "name", "lost", NULL)), "a.py:1 b.py:2");
    ck_assert_str_eq(places(query("definitions", "name", "kept", NULL)), "b.py:1");
}
