/* What the commands print, and what bad input costs. */
#include "tests/support/service.h"

#include <fcntl.h>
#include <sys/stat.h>

static void assert_refused(Run done, const char *cause)
{
    ck_assert_msg(done.status == 1 || done.status == 2, "exited with %d: %s", done.status, done.err);
    assert_contains(done.err, cause);
    ck_assert_msg(g_str_has_prefix(done.err, "refdex: ") && strchr(done.err, '\n')[1] == '\0', "not one line: %s",
                  done.err);
}

static void publish_a_project(void)
{
    write_file("tree/a.c", "int published;\n");
    index_tree(NULL);
    write_file("tree/a.c", "\nint published;\n");
}

static void assert_project_is_unchanged(void)
{
    ck_assert_str_eq(places(query("definitions", "name", "published", NULL)), "a.c:1");
}

TEST(help_and_version_need_no_state)
{
    assert_contains(run(ARGUMENTS(REFDEX, "--help")).out, "drop PROJECT");
    assert_contains(run(ARGUMENTS(REFDEX, "index", "--help")).out, "--only-built");
    assert_contains(run(ARGUMENTS(REFDEX, "up", "--help")).out, "--listen");
    ck_assert_str_eq(run(ARGUMENTS(REFDEX, "--version")).out, "refdex " REFDEX_VERSION "\n");
    assert_contains(run(ARGUMENTS(REFDEX, "status", "--state", scratch_path("state"))).out, "No projects");
    ck_assert(!g_file_test(scratch_path("state"), G_FILE_TEST_EXISTS));
}

static const struct {
    const char *arguments[5], *cause;
} refusals[] = {
    {{"serve"}, "unknown command 'serve'"},
    {{"index"}, "index needs a DIR"},
    {{"index", "/no/such\n\033[2Jplace"}, "/no/such\\x0a\\x1b[2Jplace: No such file or directory"},
    {{"up", "/dev/null"}, "/dev/null: Not a directory"},
    {{"index", ".", "again"}, "unexpected argument 'again'"},
    {{"index", ".", "--fast"}, "--fast"},
    {{"index", ".", "--jobs", "0"}, "--jobs takes a number"},
    {{"index", ".", "--jobs", "many"}, "many"},
    {{"up", "--project", "p"}, "need a DIR"},
    {{"up", "--listen", "0.0.0.0:0"}, "loopback"},
    {{"up", "--listen", ":0"}, "numeric address"},
    {{"up", "--listen", "127.0.0.1:65536"}, "--listen takes"},
    {{"up", "--listen", "unix:/no/such/socket"}, "No such file or directory"},
    {{"up", "--listen=0", "--state", "/dev/null/state"}, "Not a directory"},
    {{"drop"}, "drop needs a PROJECT"},
    {{"drop", "nothing"}, "no project 'nothing'"},
};

TEST_EACH(a_bad_command_line_gets_one_line, refusals)
{
    const char *const *words = refusals[_i].arguments;
    assert_refused(run(ARGUMENTS(REFDEX, words[0], words[1], words[2], words[3])), refusals[_i].cause);
    ck_assert(!g_file_test(g_getenv("REFDEX_STATE"), G_FILE_TEST_EXISTS));
}

TEST(a_malformed_or_missing_database_leaves_the_index)
{
    publish_a_project();
    write_file("tree/compile_commands.json", "[\n{\"file\": }]");
    const char *tree = scratch_path("tree");
    assert_refused(refdex("index", tree, "--project", project(), NULL), "compile_commands.json:2:");
    assert_refused(refdex("index", tree, "--project", project(), "--compdb", "gone.json", NULL), "gone.json");
    assert_project_is_unchanged();
}

TEST(a_busy_port_leaves_the_index_and_the_server_that_has_it)
{
    publish_a_project();
    const char *address = shared_server()->url + strlen("http://");
    assert_refused(refdex("up", scratch_path("tree"), "--project", project(), "--listen", address, NULL),
                   text_of("%s: Address already in use", address));
    assert_project_is_unchanged();
}

TEST(listening_never_replaces_a_file)
{
    write_file("precious", "text");
    assert_refused(refdex("up", "--listen", text_of("unix:%s", scratch_path("precious")), NULL), "already in use");
    ck_assert_str_eq(read_file(scratch_path("precious")), "text");
}

TEST(an_unreachable_database_gets_one_line_without_its_password)
{
    write_file("tree/a.c", "");
    const char *uri = text_of("postgresql://me:hunter2@/refdex?host=%s", scratch());
    const char *const commands[][2] = {
        {"index", scratch_path("tree")}, {"up", "--listen=0"}, {"drop", "p"}, {"status"}};
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        Run done = run(ARGUMENTS(REFDEX, commands[i][0], "--db", uri, commands[i][1]));
        assert_refused(done, scratch());
        assert_lacks(done.err, "hunter2");
    }
}

/* Outside the tree, so that only the compiler opens it. */
static const char *write_hanging_source(void)
{
    ck_assert_int_eq(mkfifo(scratch_path("pipe.h"), 0600), 0);
    write_file("tree/hangs.c", "#include \"../pipe.h\"\n");
    return scratch_path("pipe.h");
}

TEST(a_unit_that_hangs_crashes_or_fails_costs_only_itself)
{
    write_hanging_source();
    write_file("tree/crashes.c", "#pragma clang __debug crash\n");
    write_file("tree/fails.c", "int broken = ;\n");
    write_file("tree/good.c", "int survivor;\n");
    write_commands("cc crashes.c", "cc hangs.c", "cc fails.c", "cc good.c", NULL);
    Run done = index_tree("--unit-seconds", "3", "--jobs", "1", NULL);

    ck_assert_str_eq(places(query("definitions", "name", "survivor", "precise", "true", NULL)), "good.c:1");
    const char *reports[] = {done.out, ask("diagnostics", NULL).body, strstr(refdex("status", NULL).out, project())};
    for (size_t i = 0; i < G_N_ELEMENTS(reports); i++) {
        assert_contains(reports[i], "hangs.c");
        assert_contains(reports[i], "crashes.c");
        assert_contains(reports[i], "fails.c");
    }
}

static const int signals[] = {SIGINT, SIGTERM};

TEST_EACH(an_interrupted_run_ends_its_workers_and_leaves_the_index, signals)
{
    publish_a_project();
    const char *pipe = write_hanging_source();
    GPid pid = start(
        ARGUMENTS(REFDEX, "index", scratch_path("tree"), "--project", project(), "--state", shared_server()->state),
        scratch_path("output"));
    int writer = open(pipe, O_WRONLY); /* returns once a worker reads it */
    kill(pid, signals[_i]);
    ck_assert_int_eq(wait_for(pid), 128 + signals[_i]);
    ck_assert_msg(open(pipe, O_WRONLY | O_NONBLOCK) < 0, "a worker is left");
    close(writer);
    assert_project_is_unchanged();
}

TEST(status_lists_versions_until_they_are_dropped)
{
    write_file("tree/a.c", "int x;\n");
    index_tree("--version", "one", NULL);
    index_tree("--version", "two", "--default", NULL);
    const char *status = strstr(refdex("status", NULL).out, project());
    assert_contains(status, "\n  one: indexed ");
    assert_contains(status, "\n  two (default): indexed ");
    assert_contains(status, "files: 1 parsed cleanly");

    assert_refused(refdex("drop", project(), "--version", "three", NULL), "three");
    ck_assert_int_eq(refdex("drop", project(), "--version", "two", NULL).status, 0);
    ck_assert_str_eq(json_string_value(json_at(query("definitions", "name", "x", NULL), "files.0.version")), "one");
    ck_assert_int_eq(refdex("drop", project(), NULL).status, 0);
    assert_lacks(refdex("status", NULL).out, project());
    ck_assert_int_eq(ask("definitions", "name", "x", NULL).status, 404);
}
