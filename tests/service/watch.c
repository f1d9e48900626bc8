/* `refdex index --watch`. */
#include "tests/support/history.h"
#include "tests/support/sql.h"

#include <sys/stat.h>

/* Its temporary files lie in the tree. */
static GPid start_watch(const char *log)
{
    return start(ARGUMENTS("env", text_of("TMPDIR=%s", scratch_path("tree")), REFDEX, "index", scratch_path("tree"),
                           "--project", project(), "--state", shared_server()->state, "--watch", "--exclude", ""),
                 scratch_path(log));
}

/* The test's own time limit ends a wait in vain. */
static void await_places(const char *name, const char *expected)
{
    for (HttpReply reply;
         (reply = ask("definitions", "name", name, NULL)).status != 200 || !g_str_equal(places(reply.json), expected);)
        g_usleep(50000);
}

TEST(a_watch_follows_edits_new_directories_and_a_broken_database)
{
    write_file("tree/a.c", "int first;\n");
    write_commands("cc -c a.c", NULL);
    GPid watch = start_watch("tree/watch.log");
    await_places("first", "a.c:1");
    write_file("tree/new/deep/b.c", "int second;\n");
    await_places("second", "new/deep/b.c:1");
    write_file("tree/new/deep/b.c", "\nint second;\n");
    await_places("second", "new/deep/b.c:2");

    write_file("tree/compile_commands.json", "[{");
    await(strstr(read_file(scratch_path("tree/watch.log")), "The index stays as it was"));
    write_commands("cc -Dfirst=third -c a.c", NULL);
    await_places("third", "a.c:1");
    ck_assert_int_eq(ask("raw", "file", "watch.log", NULL).status, 404);
    kill(watch, SIGINT);
    wait_for(watch);
}

static int64_t last_change_of_tree(void)
{
    struct stat status;
    ck_assert_int_eq(stat(scratch_path("tree"), &status), 0);
    return status.st_mtim.tv_sec * INT64_C(1000000000) + status.st_mtim.tv_nsec;
}

static bool comes_to_rest(void)
{
    for (int tries = 0; tries < 10; tries++) {
        int64_t before = last_change_of_tree();
        g_usleep(G_USEC_PER_SEC);
        if (last_change_of_tree() == before)
            return true;
    }
    return false;
}

TEST(a_watch_rests_until_a_commit_or_a_header_elsewhere_wakes_it)
{
    write_file("library/name.h", "#define NAME first\n");
    in_tree("git init -q --separate-git-dir ../git; printf '#include \"../library/name.h\"\\nint NAME;\\n' >a.c; "
            "commit one");
    GPid watch = start_watch("log");
    await_places("first", "a.c:2");
    ck_assert(comes_to_rest());

    int64_t began = g_get_monotonic_time();
    const char *commit = in_tree("git commit -q --allow-empty -m two; git rev-parse HEAD");
    await(strstr(sql("SELECT commit FROM refdex.snapshots WHERE project = " THIS_PROJECT), commit));
    write_file("library/name.h", "#define NAME second\n");
    await_places("second", "a.c:2");
    ck_assert_int_lt(g_get_monotonic_time() - began, 40 * G_TIME_SPAN_SECOND);
    kill(watch, SIGINT);
    wait_for(watch);
}

TEST(a_watch_undoes_neither_an_exclusion_nor_a_drop)
{
    write_file("tree/a.py", "first = 1\n");
    write_file("tree/secret.txt", "words\n");
    GPid watch = start_watch("log");
    await_places("first", "a.py:1");
    index_tree("--exclude", "secret.txt", NULL);
    write_file("tree/a.py", "second = 1\n");
    await_places("second", "a.py:1");
    ck_assert_int_eq(ask("raw", "file", "secret.txt", NULL).status, 404);

    ck_assert_int_eq(refdex("drop", project(), NULL).status, 0);
    write_file("tree/a.py", "third = 1\n");
    await(strstr(read_file(scratch_path("log")), "was dropped"));
    ck_assert_int_eq(ask("raw", "file", "secret.txt", NULL).status, 404);
    kill(watch, SIGINT);
    wait_for(watch);
}
