/* A limit on the size of files stands in for a full disk: it fails the same writes, and needs no right to mount. */
#include "tests/support/hosting.h"

#include <sys/resource.h>

enum { ROOM_BYTES = 3 << 19, LINES = 50000 };

/* For the programs that are started from now on. */
static void limit_files(rlim_t bytes)
{
    struct rlimit limit;
    ck_assert_int_eq(getrlimit(RLIMIT_FSIZE, &limit), 0);
    limit.rlim_cur = MIN(bytes, limit.rlim_max);
    signal(SIGXFSZ, SIG_IGN);
    ck_assert_int_eq(setrlimit(RLIMIT_FSIZE, &limit), 0);
}

/* Well past the room, however it is compressed. */
static void write_large_version(void)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 0; i < LINES; i++) {
        g_autofree char *digits = g_compute_checksum_for_data(G_CHECKSUM_SHA512, (const guchar *)&i, sizeof i);
        g_string_append_printf(text, "%s\n", digits);
    }
    write_file("tree/digits.txt", text->str);
    write_file("tree/a.c", "\nint x;\n");
}

static void assert_fails_with(Run done, const char *cause)
{
    ck_assert_int_eq(done.status, 1);
    assert_contains(done.err, cause);
}

TEST(a_full_temporary_directory_fails_the_run_and_keeps_the_index)
{
    write_file("tree/a.c", "int x;\n");
    index_tree(NULL);
    write_file("tree/a.c", "\nint x;\n");
    limit_files(64);
    Run done = refdex("index", scratch_path("tree"), "--project", project(), NULL);
    limit_files(RLIM_INFINITY);
    assert_fails_with(done, "TMPDIR");
    ck_assert_str_eq(places(query("definitions", "name", "x", NULL)), "a.c:1");
    index_tree(NULL);
    ck_assert_str_eq(places(query("definitions", "name", "x", NULL)), "a.c:2");
}

TEST(a_full_database_disk_fails_the_run_and_keeps_the_index)
{
    const char *state = scratch_path("state");
    const char *const *index = ARGUMENTS(REFDEX, "index", scratch_path("tree"), "--state", state);
    write_file("tree/a.c", "int x;\n");
    Server *server = server_start(ARGUMENTS(REFDEX, "up", scratch_path("tree")), state);
    session_run(session_on(server->database), "SELECT pg_switch_wal()"); /* so the log goes on within the limit */
    ck_assert_int_eq(server_stop(server, SIGTERM), 0);

    write_large_version();
    limit_files(ROOM_BYTES);
    server = server_start(ARGUMENTS(REFDEX, "up"), state);
    limit_files(RLIM_INFINITY);
    assert_fails_with(run(index), "File too large");
    ck_assert_int_eq(server_stop(server, SIGTERM), 0);

    server = server_start(ARGUMENTS(REFDEX, "up"), state);
    ck_assert_str_eq(places(http_get("%s/api/v1/definitions?name=x", server->url).json), "a.c:1");
    ck_assert_int_eq(run(index).status, 0);
    ck_assert_str_eq(places(http_get("%s/api/v1/definitions?name=x", server->url).json), "a.c:2");
    ck_assert_int_eq(server_stop(server, SIGTERM), 0);
}
