#include "indexer/tree/tree.h"
#include "indexer/tree/file.h"
#include "indexer/tree/git.h"
#include "tests/support/service.h"

#include <glib/gstdio.h>
#include <unistd.h>

static Scope scope_of(const char *root, const char *const *excludes)
{
    return (Scope){.root = (char *)scratch_path(root), .excludes = (GStrv)excludes};
}

/* The paths that a scan lists, with spaces between. */
static const char *listing(const char *root, const char *const *excludes)
{
    Scope scope = scope_of(root, excludes);
    g_autoptr(GError) error = NULL;
    g_auto(Tree) tree;
    tree_scan(&tree, &scope, &error);
    assert_no_error(error);
    GString *paths = g_string_new(NULL);
    for (guint i = 0; i < tree.files->len; i++)
        g_string_append_printf(paths, "%s%s", i ? " " : "", ((TreeFile *)tree.files->pdata[i])->path);
    return keep(g_string_free(paths, false), g_free);
}

static void touch(const char *const *paths)
{
    for (; *paths; paths++)
        write_file(text_of("tree/%s", *paths), "x\n");
}

#define git(directory, ...)                                                                                            \
    ck_assert_int_eq(run(ARGUMENTS("git", "-C", scratch_path(directory), __VA_ARGS__)).status, 0)

TEST(a_scan_lists_regular_files_once_in_byte_order)
{
    touch(ARGUMENTS("a/b.c", "a.c", "a0", "\xFF\n.c", "../outside/o.c"));
    ck_assert_int_eq(symlink("..", scratch_path("tree/a/up")), 0);
    ck_assert_int_eq(symlink("a.c", scratch_path("tree/again.c")), 0);
    ck_assert_int_eq(symlink("../outside", scratch_path("tree/out")), 0);
    ck_assert_int_eq(mkfifo(scratch_path("tree/pipe.c"), 0600), 0);
    ck_assert_str_eq(listing("tree", ARGUMENTS(NULL)), "a.c a/b.c a0 \xFF\n.c");
}

TEST(secrets_are_left_out_by_name)
{
    touch(ARGUMENTS(".git/config", "sub/.git", ".env", "a/.env.local", "prod.env", "id_ed25519", "id_rsa.pub",
                    "tls.key", ".netrc", "a/.git-credentials", "env.c", ".gitignore"));
    ck_assert_str_eq(listing("tree", ARGUMENTS(NULL)), ".gitignore env.c id_rsa.pub");
}

static const struct {
    const char *pattern, *left;
} exclusions[] = {
    {"a", "ab/c.h top.h"},           {"a/", "ab/c.h top.h"},           {"*.h", "a/b.c a/gen/d.c"},
    {"*/gen", "a/b.c ab/c.h top.h"}, {"*/gen/", "a/b.c ab/c.h top.h"}, {"**/top.h", "a/b.c a/gen/d.c ab/c.h"},
};

TEST_EACH(an_excluded_path_is_neither_listed_nor_in_scope, exclusions)
{
    const char *const *paths = ARGUMENTS("a/b.c", "a/gen/d.c", "ab/c.h", "top.h");
    const char *const *excludes = ARGUMENTS(exclusions[_i].pattern);
    touch(paths);
    ck_assert_str_eq(listing("tree", excludes), exclusions[_i].left);
    Scope scope = scope_of("tree", excludes);
    for (; *paths; paths++) {
        g_autofree char *path = scope_project_path(&scope, text_of("%s/%s", scope.root, *paths));
        ck_assert_pstr_eq(path, strstr(exclusions[_i].left, *paths) ? *paths : NULL);
    }
}

TEST(only_the_root_and_the_build_directory_are_in_scope)
{
    Scope scope = {"/src/tree", "/src/build", (GStrv)ARGUMENTS("@build/private"), "tree", NULL};
    ck_assert_str_eq(keep(scope_project_path(&scope, "/src/build/gen/a.h"), g_free), "@build/gen/a.h");
    ck_assert_str_eq(keep(scope_real_path(&scope, "@build/gen/a.h"), g_free), "/src/build/gen/a.h");
    ck_assert_ptr_null(scope_project_path(&scope, "/src/tree2/a.h"));
    ck_assert_ptr_null(scope_project_path(&scope, "/src/build/private/a.h"));
    ck_assert_ptr_null(scope_project_path(&scope, "/src/tree/.git/a.h"));
}

static void make_repository(void)
{
    touch(ARGUMENTS("a.c", "a.o", "kept.o", "new/b.c", "new/b.o", "out/deep/c.c", "out/deep/c.o", "module/d.o",
                    "module/d.tmp"));
    write_file("tree/.gitignore", "*.o\nout/\n");
    write_file("tree/module/.gitignore", "*.tmp\n");
    git("tree", "init", "--quiet");
    git("tree/module", "init", "--quiet");
    git("tree", "add", "--force", "kept.o");
}

#define NOT_IGNORED ".gitignore a.c kept.o module/.gitignore module/d.o new/b.c"

TEST(untracked_files_that_git_ignores_are_left_out)
{
    make_repository();
    ck_assert_str_eq(listing("tree", ARGUMENTS(NULL)), NOT_IGNORED);
    ck_assert_str_eq(listing("tree/new", ARGUMENTS(NULL)), "b.c");
}

TEST(an_ignored_directory_can_be_a_root)
{
    make_repository();
    ck_assert_str_eq(listing("tree/out", ARGUMENTS(NULL)), "deep/c.c deep/c.o");
    ck_assert_str_eq(listing("tree/out/deep", ARGUMENTS(NULL)), "c.c c.o");
}

TEST(outside_a_work_tree_nothing_is_ignored)
{
    touch(ARGUMENTS("a.o"));
    write_file("tree/.gitignore", "*.o\n");
    ck_assert_str_eq(listing("tree", ARGUMENTS(NULL)), ".gitignore a.o");
    ck_assert_ptr_null(git_head(scratch_path("tree")));
}

TEST(a_repository_of_another_user_is_read_and_its_programs_are_not_run)
{
    make_repository();
    git("tree", "-c", "user.name=test", "-c", "user.email=test@localhost", "commit", "--quiet", "-m", "first");
    git("tree", "config", "core.fsmonitor", text_of("touch %s", scratch_path("ran")));
    g_setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1", true);
    ck_assert_str_eq(listing("tree", ARGUMENTS(NULL)), NOT_IGNORED);
    ck_assert_uint_eq(strlen(keep(git_head(scratch_path("tree")), g_free)), 40);
    ck_assert(!g_file_test(scratch_path("ran"), G_FILE_TEST_EXISTS));
}

TEST(a_broken_repository_is_an_error_rather_than_exposed)
{
    make_repository();
    write_file("tree/.git/index", "not an index, but long enough to be taken for one");
    Scope scope = scope_of("tree", ARGUMENTS(NULL));
    g_autoptr(GError) error = NULL;
    g_auto(Tree) tree;
    ck_assert(!tree_scan(&tree, &scope, &error));
    assert_contains(error->message, "cannot ask git");
}

/* In two parts, so that this file holds no key. */
#define HEADING                                                                                                        \
    "-----BEGIN RSA "                                                                                                  \
    "PRIVATE KEY-----"
#define BYTES(text) text, sizeof(text) - 1

static const struct {
    const char *bytes;
    size_t size;
    bool is_source;
    FileStatus status;
    Content content;
} contents[] = {
    {BYTES(""), false, FILE_LISTED, CONTENT_TEXT},
    {BYTES("ELF\0 and some text"), false, FILE_LISTED, CONTENT_BINARY},
    {BYTES("int\0 stray;"), true, FILE_LISTED, CONTENT_TEXT},
    {BYTES("i\0n\0t\0"), true, FILE_LISTED, CONTENT_BINARY},
    {BYTES("\xEF\xBB\xBF" HEADING "\r\nabc\r\n"), false, FILE_SECRET, CONTENT_TEXT},
    {BYTES(HEADING "\nabc\n"), true, FILE_SECRET, CONTENT_TEXT},
    {BYTES("a certificate\n" HEADING "\nMIIEowIBAAKCAQEA\n"), false, FILE_SECRET, CONTENT_TEXT},
    {BYTES("{\"key\": \"" HEADING "\\nMIIEowIBAAKCAQEA\"}"), false, FILE_SECRET, CONTENT_TEXT},
    {BYTES("A key starts with " HEADING " and ends likewise."), false, FILE_LISTED, CONTENT_TEXT},
    {BYTES("char *heading = \"" HEADING "\";"), true, FILE_LISTED, CONTENT_TEXT},
};

TEST_EACH(a_file_is_judged_by_its_content, contents)
{
    const char *path = contents[_i].is_source ? "file.c" : "file";
    write_bytes(text_of("tree/%s", path), contents[_i].bytes, contents[_i].size);
    Scope scope = scope_of("tree", ARGUMENTS(NULL));
    g_auto(ProjectFile) file;
    project_file_read(&file, &scope, path, false);
    ck_assert_int_eq(file.status, contents[_i].status);
    ck_assert_int_eq(file.content, contents[_i].content);
    ck_assert_int_eq(file.text != NULL, file.status == FILE_LISTED && file.content == CONTENT_TEXT);
}

TEST(a_file_that_became_a_link_is_not_followed)
{
    touch(ARGUMENTS("a.c", "../outside"));
    ck_assert_int_eq(symlink("../outside", scratch_path("tree/b.c")), 0);
    Scope scope = scope_of("tree", ARGUMENTS(NULL));
    g_auto(ProjectFile) file;
    project_file_read(&file, &scope, "b.c", true);
    ck_assert_int_eq(file.status, FILE_VANISHED);
}

TEST(what_cannot_be_read_is_reported)
{
    touch(ARGUMENTS("closed/a.c", "b.c"));
    g_chmod(scratch_path("tree/closed"), 0);
    g_chmod(scratch_path("tree/b.c"), 0);
    Scope scope = scope_of("tree", ARGUMENTS(NULL));
    bool is_root = geteuid() == 0;
    ck_assert(!is_root || seteuid(65534) == 0);
    g_auto(Tree) tree;
    tree_scan(&tree, &scope, NULL);
    g_auto(ProjectFile) file;
    project_file_read(&file, &scope, "b.c", true);
    ck_assert(!is_root || seteuid(0) == 0);
    g_chmod(scratch_path("tree/closed"), 0755);

    ck_assert_uint_eq(tree.files->len, 1);
    ck_assert_uint_eq(tree.unreadable->len, 1);
    ck_assert_str_eq(tree.unreadable->pdata[0], "closed/");
    ck_assert_int_eq(file.status, FILE_LISTED);
    ck_assert_int_eq(file.content, CONTENT_UNREADABLE);
}
