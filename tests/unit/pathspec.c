#include "common/pathspec.h"
#include "tests/support/service.h"

static const char *const paths[] = {"README", "a.c",       "a/b.c",        "a/b.h",   "a/c/d.c",
                                    "ab/e.c", "lib/[x].c", "lib/a/test/f", "lib/x.c", "test/g"};

static const struct {
    const char *first, *second;
} pathspecs[] = {
    {.first = "."},
    {.first = "a"},
    {.first = "a/"},
    {.first = "a.c/"},
    {.first = "./a//c/../b.c"},
    {.first = "b.c"},
    {.first = "*.c"},
    {.first = "a/*.c"},
    {.first = "a?/*"},
    {.first = "*/test"},
    {.first = "*test/*"},
    {.first = "**/*.c"},
    {.first = "lib/[x].c"},
    {.first = "a/*.[ch]"},
    {.first = ":(literal)lib/[x].c"},
    {.first = ":(glob)a/*.c"},
    {.first = ":(glob)**/*.c"},
    {.first = ":(glob)**/test/**"},
    {.first = ":(glob)a/**/*.c"},
    {.first = ":(icase,top)readme"},
    {.first = ":/lib"},
    {.first = ":!a"},
    {"a", "lib"},
    {"*.c", ":(exclude)a/c"},
};

TEST(a_pathspec_matches_what_it_does_in_git)
{
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++)
        write_file(paths[i], "");
    ck_assert_int_eq(run(ARGUMENTS("git", "init", "--quiet", scratch())).status, 0);
    ck_assert_int_eq(run(ARGUMENTS("git", "-C", scratch(), "add", ".")).status, 0);

    for (size_t i = 0; i < G_N_ELEMENTS(pathspecs); i++) {
        const char *patterns[] = {pathspecs[i].first, pathspecs[i].second};
        g_autoptr(Pathspec) pathspec = pathspec_new(patterns, patterns[1] ? 2 : 1, NULL);
        g_autoptr(GString) ours = g_string_new(NULL);
        for (size_t j = 0; j < G_N_ELEMENTS(paths); j++)
            if (pathspec_matches(pathspec, paths[j]))
                g_string_append_printf(ours, "%s\n", paths[j]);
        Run git = run(ARGUMENTS("git", "-C", scratch(), "ls-files", "--", patterns[0], patterns[1]));
        ck_assert_msg(g_str_equal(ours->str, git.out), "%s matches\n%sand in git\n%s", patterns[0], ours->str, git.out);
    }
}

static const char *const malformed[] = {":(attr:x)a", ":(glob", ":()a"};

TEST_EACH(unknown_magic_is_refused, malformed)
{
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(pathspec_new(&malformed[_i], 1, &error));
    assert_contains(error->message, malformed[_i]);
}
