/* Commands that start, share and end the servers. Each test has a state directory of its own. */
#include "tests/support/service.h"

#include <sys/stat.h>

static const char *state(void)
{
    return scratch_path("state");
}

static void assert_serves(const Server *server, const char *path, const char *part)
{
    HttpReply reply = http_get("%s/api/v1/%s", server->url, path);
    ck_assert_int_eq(reply.status, 200);
    assert_contains(reply.body, part);
}

/* Each process of the servers has a directory of the state as its descriptor 3. */
static GArray *started_processes(void)
{
    GArray *found = keep(g_array_new(false, false, sizeof(pid_t)), (GDestroyNotify)g_array_unref);
    g_autoptr(GDir) processes = g_dir_open("/proc", 0, NULL);
    for (const char *name; (name = g_dir_read_name(processes));) {
        pid_t pid = (pid_t)g_ascii_strtoll(name, NULL, 10);
        g_autofree char *link = g_strdup_printf("/proc/%d/fd/3", pid);
        g_autofree char *target = pid ? g_file_read_link(link, NULL) : NULL;
        if (target && g_str_has_prefix(target, state()))
            g_array_append_val(found, pid);
    }
    return found;
}

static const int signals[] = {SIGINT, SIGTERM};

TEST_EACH(up_prints_a_query_that_works_and_a_signal_ends_everything, signals)
{
    write_file("my tree/a.c", "int answer(void) { return 42; }\nint main(void) { return answer(); }\n");
    Server *server = server_start(ARGUMENTS(REFDEX, "up", scratch_path("my tree")), state());
    const char *output = read_file(server->output), *url = strstr(output, "curl '") + strlen("curl '");
    assert_contains(text_of("%.*s", (int)strcspn(output, "\n"), output), "--compdb");
    assert_contains(places(http_get("%.*s", (int)strcspn(url, "'"), url).json), "a.c:2");
    ck_assert_uint_gt(started_processes()->len, 3);

    ck_assert_int_eq(server_stop(server, signals[_i]), 0);
    ck_assert_uint_eq(started_processes()->len, 0);
}

TEST(commands_share_the_server_and_the_last_one_stops_it)
{
    write_file("tree/a.c", "int early;\n");
    const char *const *index = ARGUMENTS(REFDEX, "index", scratch_path("tree"), "--state", state());
    GPid racing[] = {start(index, scratch_path("one")),
                     start(ARGUMENTS(REFDEX, "index", scratch_path("tree"), "--state", state(), "--project", "other"),
                           scratch_path("two"))};
    ck_assert_msg(wait_for(racing[0]) == 0, "%s", read_file(scratch_path("one")));
    ck_assert_msg(wait_for(racing[1]) == 0, "%s", read_file(scratch_path("two")));
    ck_assert_uint_eq(started_processes()->len, 0);

    Server *first = server_start(ARGUMENTS(REFDEX, "up"), state());
    Server *second = server_start(ARGUMENTS(REFDEX, "up"), state());
    ck_assert_int_eq(server_stop(first, SIGTERM), 0);
    assert_serves(second, "definitions?name=early", "int early;");
    write_file("tree/a.c", "int late;\n");
    ck_assert_int_eq(run(index).status, 0);
    assert_serves(second, "definitions?name=late", "int late;");
    ck_assert_int_eq(server_stop(second, SIGTERM), 0);
    ck_assert_uint_eq(started_processes()->len, 0);
}

TEST(killing_processes_blocks_no_later_start_and_loses_nothing)
{
    write_file("tree/a.c", "int kept;\n");
    const char *listen = text_of("unix:%s", scratch_path("socket"));
    const char *const *up = ARGUMENTS(REFDEX, "up", "--listen", listen);
    server_stop(server_start(ARGUMENTS(REFDEX, "up", scratch_path("tree")), state()), SIGKILL);

    Server *server = server_start(up, state());
    kill(server->pid, SIGSTOP); /* or it would clean up when its children end */
    const GArray *processes = started_processes();
    for (guint i = 0; i < processes->len; i++)
        kill(g_array_index(processes, pid_t, i), SIGKILL);
    server_stop(server, SIGKILL);

    server = server_start(up, state());
    HttpRequest request = {.url = "http://localhost/api/v1/definitions?name=kept",
                           .unix_socket = scratch_path("socket")};
    ck_assert_str_eq(places(http_send(request).json), "a.c:1");
    struct stat status;
    ck_assert(stat(request.unix_socket, &status) == 0 && (status.st_mode & 0777) == 0600);
    ck_assert_int_eq(server_stop(server, SIGTERM), 0);
    ck_assert_uint_eq(started_processes()->len, 0);
    ck_assert(!g_file_test(request.unix_socket, G_FILE_TEST_EXISTS));
}

TEST(the_default_state_works_below_a_private_home_with_a_long_odd_path)
{
    g_autofree char *long_name = g_strnfill(120, 'x');
    const char *home = scratch_path(text_of("it's a \"home\", %s", long_name));
    ck_assert_int_eq(mkdir(home, 0700), 0);
    write_file("tree/a.c", "int x;\n");
    g_setenv("HOME", home, true);
    g_setenv("PGHOSTADDR", "127.0.0.1", true);
    g_unsetenv("XDG_DATA_HOME");
    g_unsetenv("REFDEX_STATE");
    ck_assert_int_eq(run(ARGUMENTS(REFDEX, "index", scratch_path("tree"))).status, 0);

    Server *server = server_start(ARGUMENTS(REFDEX, "up"), text_of("%s/.local/share/refdex", home));
    assert_serves(server, "definitions?name=x", "int x;");
    ck_assert_int_eq(server_stop(server, SIGTERM), 0);
    struct stat status;
    ck_assert(stat(home, &status) == 0 && (status.st_mode & 0777) == 0700);
}

TEST(an_ordinary_user_can_index_and_serve)
{
    write_file("tree/a.c", "int mine;\n");
    /* The build may lie where only root can go. */
    ck_assert_int_eq(run(ARGUMENTS("cp", REFDEX, REFDEX "-api", REFDEX "-parse", scratch())).status, 0);
    const char *const *command = ARGUMENTS("setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups",
                                           "--pdeathsig=keep", scratch_path("refdex"), "up", scratch_path("tree"));
    if (geteuid() == 0)
        ck_assert_int_eq(run(ARGUMENTS("chown", "-R", "nobody", scratch())).status, 0);
    else
        command += 5;
    Server *server = server_start(command, state());
    assert_serves(server, "definitions?name=mine&precise=true", "int mine;");
    ck_assert_int_eq(server_stop(server, SIGTERM), 0);
    ck_assert_uint_eq(started_processes()->len, 0);
}

TEST(no_server_runs_as_root)
{
    Server *server = server_start(ARGUMENTS(REFDEX, "up"), state());
    const GArray *processes = started_processes();
    ck_assert_uint_gt(processes->len, 3);
    for (guint i = 0; i < processes->len; i++) {
        pid_t pid = g_array_index(processes, pid_t, i);
        if (pid != server->pid)
            assert_lacks(read_file(text_of("/proc/%d/status", pid)), "Uid:\t0\t");
    }
    ck_assert_int_eq(server_stop(server, SIGTERM), 0);
}

TEST(the_users_own_database_needs_no_private_one)
{
    write_file("tree/a.c", "int hosted;\n");
    Server *server = server_start(
        ARGUMENTS(REFDEX, "up", scratch_path("tree"), "--project", project(), "--db", shared_server()->database),
        state());
    assert_serves(server, text_of("definitions?name=hosted&project=%s", project()), "int hosted;");
    ck_assert_int_eq(server_stop(server, SIGTERM), 0);
    ck_assert(!g_file_test(scratch_path("state/postgresql"), G_FILE_TEST_EXISTS));
    g_setenv("REFDEX_DB", shared_server()->database, true);
    assert_contains(run(ARGUMENTS(REFDEX, "status")).out, project());
}
