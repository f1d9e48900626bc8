/* nginx/site.conf in front of two services, which read from a primary and its streaming replica. */
#include "cli/child.h"
#include "tests/support/hosting.h"

#include <glob.h>
#include <sys/stat.h>

#define URL "https://localhost/api/v1/references?name=x&format=grep"
#define OLD_ANSWER "a.c:1:5:int x;\n"
#define NEW_ANSWER "a.c:2:5:int x;\n"
#define PRIMARY_PORT "5001"
#define REPLICA_PORT "5002"

enum { CLIENTS = 4, REQUESTS = 50 };

static const char *connection_to(const char *ports)
{
    const char *directory = scratch_path("postgresql");
    return text_of("host=%s port=%s user=postgres",
                   strchr(ports, ',') ? text_of("%s,%s", directory, directory) : directory, ports);
}

/* One of PostgreSQL's programs, which refuse root. */
static const char *const *postgresql(const char *program, const char *const *arguments)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    if (geteuid() == 0)
        g_strv_builder_add_many(builder, "setpriv", "--reuid=postgres", "--regid=postgres", "--clear-groups",
                                "--pdeathsig=keep", NULL);
    glob_t found;
    ck_assert_int_eq(glob(text_of("/usr/lib/postgresql/[1-9][0-9]/bin/%s", program), 0, NULL, &found), 0);
    g_strv_builder_add(builder, found.gl_pathv[found.gl_pathc - 1]);
    globfree(&found);
    g_strv_builder_addv(builder, (const char **)arguments);
    return keep(g_strv_builder_end(builder), (GDestroyNotify)g_strfreev);
}

static void run_well(const char *const *arguments)
{
    Run done = run(arguments);
    ck_assert_msg(done.status == 0, "%.3000s", done.err);
}

static const char *data_of(const char *port)
{
    return scratch_path(text_of("postgresql/%s", port));
}

static GPid start_postgres(const char *port)
{
    GPid pid = start(postgresql("postgres", ARGUMENTS("-D", data_of(port), "-p", port, "-k", scratch_path("postgresql"),
                                                      "-F", "--listen_addresses=", "--max_standby_streaming_delay=0")),
                     scratch_path(port));
    Database *session = session_on(connection_to(port));
    await(database_script(session, "SELECT", NULL));
    return pid;
}

/* As when its machine loses power: no backend gets to say goodbye. */
static void kill_postgres(GPid pid)
{
    kill(pid, SIGSTOP);
    for (pid_t backend; (backend = child_named(pid, "postgres"));)
        kill(backend, SIGKILL);
    kill(pid, SIGKILL);
    wait_for(pid);
}

static void stop(GPid pid, int signal)
{
    kill(pid, signal);
    ck_assert_int_eq(wait_for(pid), 0);
}

static void index_source(const char *source)
{
    write_file("tree/a.c", source);
    run_well(ARGUMENTS(REFDEX, "index", scratch_path("tree"), "--db", connection_to(PRIMARY_PORT)));
}

static GPid start_api(const char *name, const char *ports)
{
    g_setenv("REFDEX_DB", connection_to(ports), true);
    GPid pid = start(ARGUMENTS(REFDEX "-api", "--cache", "0", "--listen", text_of("unix:%s", scratch_path(name))),
                     scratch_path(text_of("%s.log", name)));
    await(g_file_test(scratch_path(name), G_FILE_TEST_EXISTS));
    return pid;
}

static HttpRequest through_nginx(void)
{
    return (HttpRequest){URL, .unix_socket = scratch_path("https"), .authority = scratch_path("certificate.pem")};
}

static GPid start_nginx(void)
{
    const char *const changes[][2] = {
        {"server unix:/run/refdex/api.socket;",
         text_of("server unix:%s; server unix:%s;", scratch_path("one"), scratch_path("two"))},
        {"listen 443", text_of("listen unix:%s", scratch_path("https"))},
        {"/etc/refdex", scratch()},
        {"/var/log/nginx", scratch()},
        {"/usr/share/refdex", SOURCE_DIRECTORY},
    };
    g_autoptr(GString) site = g_string_new(read_file(SOURCE_DIRECTORY "/nginx/site.conf"));
    for (size_t i = 0; i < G_N_ELEMENTS(changes); i++)
        ck_assert_uint_gt(g_string_replace(site, changes[i][0], changes[i][1], 0), 0);
    write_certificate();
    write_file(
        "nginx.conf",
        text_of("daemon off; master_process off; pid nginx.pid; events {} http { client_body_temp_path 1;"
                " fastcgi_temp_path 2; proxy_temp_path 3; scgi_temp_path 4; uwsgi_temp_path 5; access_log off; %s }",
                site->str));
    GPid pid = start(ARGUMENTS("/usr/sbin/nginx", "-p", scratch(), "-c", "nginx.conf", "-e", "stderr"),
                     scratch_path("nginx.log"));
    await(http_send(through_nginx()).status == 200);
    return pid;
}

typedef struct {
    GPid primary, replica, one, two, nginx;
    Database *on_primary, *on_replica;
} Fleet;

static Fleet start_fleet(const char *ports)
{
    Account owner = account_unprivileged("postgres");
    ck_assert(mkdir(scratch_path("postgresql"), 0700) == 0 &&
              chown(scratch_path("postgresql"), owner.uid, owner.gid) == 0);
    run_well(postgresql("initdb", ARGUMENTS("-D", data_of(PRIMARY_PORT), "--no-sync", "--auth=trust", "-U", "postgres",
                                            "--locale=C", "-E", "UTF8")));
    Fleet fleet = {.primary = start_postgres(PRIMARY_PORT)};
    index_source("int x;\n");
    run_well(postgresql("pg_basebackup", ARGUMENTS("-D", data_of(REPLICA_PORT), "-d", connection_to(PRIMARY_PORT),
                                                   "--write-recovery-conf", "--checkpoint=fast", "--no-sync")));
    fleet.replica = start_postgres(REPLICA_PORT);
    fleet.one = start_api("one", ports);
    fleet.two = start_api("two", ports);
    fleet.nginx = start_nginx();
    fleet.on_primary = session_on(connection_to(PRIMARY_PORT));
    fleet.on_replica = session_on(connection_to(REPLICA_PORT));
    return fleet;
}

static void start_clients(GPid *clients)
{
    for (int i = 0; i < CLIENTS; i++)
        clients[i] = start(ARGUMENTS("curl", "-sS", "--noproxy", "*", "--unix-socket", scratch_path("https"),
                                     "--cacert", scratch_path("certificate.pem"), text_of(URL "#[1-%d]", REQUESTS)),
                           scratch_path(text_of("client%d", i)));
}

static void assert_clients_got(const GPid *clients, const char *answer)
{
    for (int i = 0; i < CLIENTS; i++) {
        ck_assert_int_eq(wait_for(clients[i]), 0);
        g_autoptr(GString) rest = g_string_new(read_file(scratch_path(text_of("client%d", i))));
        guint count = g_string_replace(rest, answer, "", 0);
        ck_assert_msg(count == REQUESTS && rest->len == 0, "%u right answers, and: %.2000s", count, rest->str);
    }
}

/* Switching the log sends the lock to the replica. Every request then waits in the middle of its work. */
static void hold_texts(const Fleet *fleet)
{
    session_run(fleet->on_primary, "BEGIN; LOCK refdex.chunks; SELECT pg_switch_wal()");
    await(session_number(fleet->on_replica, "SELECT count(*) FROM pg_locks WHERE mode = 'AccessExclusiveLock'") > 0);
}

static void *read_slowly(void *connection)
{
    static const Statement slow = {"test_slow", "SELECT pg_sleep(0.5) FROM refdex.format"};
    g_autoptr(Database) database = database_new(connection);
    GError *error = NULL;
    database_run(database, &slow, NO_VALUES, &error);
    return error;
}

static void assert_a_conflict_is_retried(const Fleet *fleet)
{
    do {
        GThread *reader = g_thread_new("reader", read_slowly, (char *)connection_to(REPLICA_PORT));
        g_usleep(100 * G_TIME_SPAN_MILLISECOND);
        session_run(fleet->on_primary, "BEGIN; LOCK refdex.format; SELECT pg_switch_wal(); COMMIT");
        g_autoptr(GError) error = g_thread_join(reader);
        assert_no_error(error);
    } while (!strstr(read_file(scratch_path(REPLICA_PORT)), "conflict with recovery"));
}

TEST(answers_stay_right_while_a_service_and_then_the_replica_is_killed)
{
    Fleet fleet = start_fleet(REPLICA_PORT "," PRIMARY_PORT);
    assert_a_conflict_is_retried(&fleet);
    index_source("\nint x;\n");
    await(g_str_equal(http_send(through_nginx()).body, NEW_ANSWER));

    /* Tokens aside, the site answers only this machine, under its own name. */
    HttpRequest foreign = through_nginx();
    foreign.headers = ARGUMENTS("Host: refdex.example.com");
    ck_assert_int_eq(http_send(foreign).status, 401);

    GPid clients[CLIENTS];
    hold_texts(&fleet);
    start_clients(clients);
    await(session_number(fleet.on_replica, WAITING_FOR_LOCKS) == CLIENTS);
    kill(fleet.one, SIGKILL);
    wait_for(fleet.one);
    session_run(fleet.on_primary, "COMMIT");
    assert_clients_got(clients, NEW_ANSWER);

    hold_texts(&fleet);
    start_clients(clients);
    await(session_number(fleet.on_replica, WAITING_FOR_LOCKS) == CLIENTS);
    kill_postgres(fleet.replica);
    await(session_number(fleet.on_primary, WAITING_FOR_LOCKS) == CLIENTS);
    session_run(fleet.on_primary, "COMMIT");
    assert_clients_got(clients, NEW_ANSWER);

    stop(fleet.nginx, SIGTERM);
    stop(fleet.two, SIGTERM);
    stop(fleet.primary, SIGQUIT);
}

TEST(a_replica_that_lags_answers_from_its_own_snapshot_and_never_a_mixture)
{
    Fleet fleet = start_fleet(PRIMARY_PORT "," REPLICA_PORT);
    session_run(fleet.on_replica, "SELECT pg_wal_replay_pause()");
    await(session_number(fleet.on_replica, "SELECT pg_get_wal_replay_pause_state() = 'paused'"));
    index_source("\nint x;\n");

    GPid clients[CLIENTS];
    session_run(fleet.on_primary, "BEGIN; LOCK refdex.blocks");
    start_clients(clients);
    await(session_number(fleet.on_primary, WAITING_FOR_LOCKS) == CLIENTS);
    kill(fleet.primary, SIGQUIT);
    wait_for(fleet.primary);
    assert_clients_got(clients, OLD_ANSWER);

    stop(fleet.nginx, SIGTERM);
    stop(fleet.one, SIGTERM);
    stop(fleet.two, SIGTERM);
    stop(fleet.replica, SIGQUIT);
}
