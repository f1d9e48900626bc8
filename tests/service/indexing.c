/* The rules of `refdex index`: names, what a project remembers, what is left out, and what a run says. */
#include "common/text.h"
#include "indexer/store/store.h"
#include "tests/support/sql.h"

#include <glib/gstdio.h>
#include <signal.h>

static const char *stored_paths(void)
{
    return sql("SELECT path FROM refdex.files WHERE project = $1 ORDER BY path COLLATE \"C\"");
}

static const char *definitions_of(const char *name)
{
    return places(query("definitions", "name", name, NULL));
}

static void write_database(const char *path, const char *flag)
{
    write_file(path, text_of("[{\"directory\": \"%s\", \"file\": \"a.c\", \"command\": \"cc %s -c a.c\"}]",
                             scratch_path("tree"), flag));
}

TEST(the_first_line_says_that_there_is_no_compile_database)
{
    write_file("tree/a.c", "int a;\n");
    const char *out = index_tree(NULL).out;
    const char *first_line = text_of("%.*s", (int)strcspn(out, "\n"), out);
    assert_contains(first_line, "No compile_commands.json");
    assert_contains(first_line, "--compdb");
}

TEST(an_empty_tree_is_published)
{
    g_mkdir(scratch_path("tree"), 0755);
    assert_contains(index_tree(NULL).out, "0 files");
    ck_assert_str_eq(definitions_of("a"), "");
}

TEST(another_directory_never_replaces_a_project_through_the_default_name)
{
    const char *first = text_of("first/%s", project()), *second = text_of("second/%s", project());
    write_file(text_of("%s/a.c", first), "#define NAME\n");
    write_file(text_of("%s/b.c", second), "#define NAME\n");
    ck_assert_int_eq(refdex("index", scratch_path(first), NULL).status, 0);
    ck_assert_int_eq(refdex("index", text_of("%s/.", scratch_path(first)), NULL).status, 0);

    Run refused = refdex("index", scratch_path(second), NULL);
    ck_assert_int_eq(refused.status, 1);
    assert_contains(refused.err, "--project");
    ck_assert_int_eq(refdex("index", scratch_path(second), "--project", project(), "--version", "v2", NULL).status, 0);
    ck_assert_int_eq(refdex("index", scratch_path(second), "--version", "v2", NULL).status, 0);
    ck_assert_int_eq(refdex("index", scratch_path(second), NULL).status, 1);
    ck_assert_str_eq(definitions_of("NAME"), "a.c:1");
    ck_assert_int_eq(refdex("index", scratch_path(second), "--project", project(), NULL).status, 0);
    ck_assert_str_eq(definitions_of("NAME"), "b.c:1");
}

static const struct {
    const char *option, *name;
} bad_names[] = {{"--project", ""}, {"--project", "a/b"}, {"--project", "\xFF"}, {"--version", "a\nb"}};

TEST_EACH(a_name_must_be_printable_text, bad_names)
{
    write_file("tree/a.c", "int a;\n");
    Run refused = refdex("index", scratch_path("tree"), bad_names[_i].option, bad_names[_i].name, NULL);
    ck_assert_int_eq(refused.status, 1);
    assert_contains(refused.err, bad_names[_i].option);
}

TEST(the_default_version_is_the_chosen_one_then_current_then_the_first)
{
    const char *const preferred = "SELECT version FROM refdex.published WHERE project_name = $1 AND preference = 1";
    const struct {
        const char *version, *option, *preferred;
    } steps[] = {{"v2", NULL, "v2"},        {"v1", NULL, "v2"}, {"v2", NULL, "v2"},       {"current", NULL, "current"},
                 {"v1", "--default", "v1"}, {"v1", NULL, "v1"}, {"v2", "--default", "v2"}};
    write_file("tree/notes", "text\n");
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        index_tree("--version", steps[i].version, steps[i].option, NULL);
        ck_assert_str_eq(sql(preferred), steps[i].preferred);
    }
}

TEST(exclusions_add_up_until_they_are_forgotten)
{
    write_file("tree/a", "");
    write_file("tree/b", "");
    write_file("tree/c", "");
    index_tree("--exclude", "a", NULL);
    assert_contains(index_tree(NULL).out, "Excluding a.");
    ck_assert_str_eq(stored_paths(), "b c");
    index_tree("--exclude", scratch_path("tree/b"), NULL);
    ck_assert_str_eq(stored_paths(), "c");
    index_tree("--exclude", "", "--exclude", "c", NULL);
    ck_assert_str_eq(stored_paths(), "a b");
}

TEST(an_exclusion_as_a_shell_completes_it_holds_and_one_that_misses_is_named)
{
    const char *const files[] = {"private/a", "keys/b.txt", "old/c", "src/secret", "src/kept"};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        write_file(text_of("tree/%s", files[i]), "");
    ck_assert_int_eq(chdir(scratch()), 0);
    Run first = index_tree("--exclude", "tree/private/", "--exclude", "./tree/keys/*.txt", "--exclude", "secret", NULL);
    assert_contains(first.out, "Excluding private, keys/*.txt, secret.\n  Nothing matches secret;");
    ck_assert_int_eq(chdir(scratch_path("tree/src")), 0);
    index_tree("--exclude", "../old", "--exclude", "**/secret", NULL);
    ck_assert_str_eq(stored_paths(), "src/kept");
    Run outside = refdex("index", "..", "--project", project(), "--exclude", "../../src", NULL);
    ck_assert_int_eq(outside.status, 1);
    assert_contains(outside.err, "is outside");
}

TEST(a_compile_database_is_remembered_and_its_loss_degrades_nothing)
{
    write_file("tree/a.c", "int NAME;\n");
    write_database("elsewhere/commands.json", "-DNAME=configured");
    index_tree("--compdb", scratch_path("elsewhere/commands.json"), NULL);
    index_tree(NULL);
    ck_assert_str_eq(definitions_of("configured"), "a.c:1");

    g_remove(scratch_path("elsewhere/commands.json"));
    Run refused = refdex("index", scratch_path("tree"), "--project", project(), NULL);
    ck_assert_int_eq(refused.status, 1);
    assert_contains(refused.err, "commands.json");
    ck_assert_str_eq(definitions_of("configured"), "a.c:1");
    index_tree("--compdb", "", NULL);
    ck_assert_str_eq(definitions_of("configured"), "");
}

TEST(a_run_that_fails_changes_nothing_and_leaves_no_scratch)
{
    g_mkdir(scratch_path("temporary"), 0755);
    g_setenv("TMPDIR", scratch_path("temporary"), true);
    write_file("tree/a.c", "int a;\n");
    index_tree(NULL);
    write_file("tree/compile_commands.json", "[{");
    ck_assert_int_eq(refdex("index", scratch_path("tree"), "--project", project(), "--exclude", "a.c", NULL).status, 1);
    ck_assert_str_eq(definitions_of("a"), "a.c:1");
    ck_assert_str_eq(sql("SELECT unnest(excludes) FROM refdex.projects WHERE name = $1"), "");
    ck_assert_int_eq(g_rmdir(scratch_path("temporary")), 0);
}

TEST(a_compile_brings_in_ignored_files_but_not_excluded_or_secret_ones)
{
    write_file("tree/a.c", "#include \"read.gen\"\n#include \"private.h\"\n#include \".env\"\n");
    write_file("tree/read.gen", "int generated;\n");
    write_file("tree/unread.gen", "int unread;\n");
    write_file("tree/private.h", "int private;\n");
    write_file("tree/.env", "int password;\n");
    write_file("tree/.gitignore", "*.gen\n*.json\n.gitignore\n");
    write_commands("cc -c a.c", NULL);
    run(ARGUMENTS("git", "init", "--quiet", scratch_path("tree")));
    index_tree("--exclude", "private.h", NULL);
    ck_assert_str_eq(stored_paths(), "a.c read.gen");
    ck_assert_str_eq(definitions_of("generated"), "read.gen:1");
}

TEST(a_directory_above_the_tree_is_not_a_build_directory)
{
    write_file("tree/a.c", "#include \"../sibling/b.h\"\n");
    write_file("sibling/b.h", "int b;\n");
    write_database("compile_commands.json", "");
    index_tree("--compdb", scratch_path("compile_commands.json"), NULL);
    ck_assert_str_eq(stored_paths(), "a.c");
}

TEST(a_link_to_flags_elsewhere_makes_no_build_directory)
{
    write_file("home/notes.txt", "-DA\n");
    write_file("home/private.h", "int hidden;\n");
    write_file("tree/a.c", "#include \"../home/private.h\"\n");
    ck_assert_int_eq(symlink("../home/notes.txt", scratch_path("tree/compile_flags.txt")), 0);
    index_tree(NULL);
    ck_assert_int_eq(ask("raw", "file", "@build/private.h", NULL).status, 404);
}

TEST(the_state_directory_is_not_indexed)
{
    write_file("tree/a", "");
    write_file("tree/[state]/settings", "");
    Run indexed = run(ARGUMENTS(REFDEX, "index", scratch_path("tree"), "--project", project(), "--db",
                                shared_server()->database, "--state", scratch_path("tree/[state]")));
    ck_assert_int_eq(indexed.status, 0);
    ck_assert_str_eq(stored_paths(), "a");
}

TEST(the_summary_names_what_was_degraded)
{
    g_autofree char *huge = g_strnfill(TEXT_MAX_BYTES + 1, 'x');
    write_file("tree/huge.txt", huge);
    write_bytes("tree/\033[2Jimage", "\0\1", 2);
    write_file("tree/server.pem", "-----BEGIN PRIVATE KEY-----\n");
    write_file("tree/broken.c", "int a = undeclared;\n");
    write_file("tree/unbuilt.c", "int b;\n");
    write_commands("cc -c broken.c", NULL);
    const char *out = index_tree("--only-built", NULL).out;
    assert_contains(out, "0 parsed cleanly, 1 with errors, 2 not parsed, 2 skipped");
    assert_contains(out, "larger than 32 MiB: huge.txt");
    assert_contains(out, "binary: \\x1b[2Jimage");
    assert_contains(out, "private key: server.pem");
    assert_contains(out, "compile errors: broken.c");
    assert_contains(out, "by spelling only: unbuilt.c");
    assert_lacks(stored_paths(), "server.pem");
}

static GPid start_waiting_run(const char *output)
{
    GPid pid = start(
        ARGUMENTS(REFDEX, "index", scratch_path("tree"), "--project", project(), "--state", shared_server()->state),
        scratch_path(output));
    while (!strstr(read_file(scratch_path(output)), "Waiting for another run"))
        g_usleep(20000);
    return pid;
}

TEST(a_second_run_waits_for_the_first_and_can_be_interrupted)
{
    write_file("tree/a", "");
    Store *first = store_open(shared_server()->database, project(), NULL, NULL);
    GPid interrupted = start_waiting_run("interrupted"), patient = start_waiting_run("patient");
    kill(interrupted, SIGINT);
    ck_assert_int_eq(wait_for(interrupted), 128 + SIGINT);
    ck_assert_str_eq(stored_paths(), "");
    store_free(first);
    ck_assert_int_eq(wait_for(patient), 0);
    ck_assert_str_eq(stored_paths(), "a");
}
