/* The user's own PostgreSQL with ordinary roles, another format, and backups; the server is that of `pg_config`. */
#include "common/files.h"
#include "tests/support/service.h"

#include <libpq-fe.h>

static GPid postgres;

static const char *succeed(const char *const *arguments)
{
    Run done = run(arguments);
    ck_assert_msg(done.status == 0, "%s exited with %d: %.3000s", arguments[0], done.status, done.err);
    return done.out;
}

static const char *tool(const char *name)
{
    return text_of("%s/%s", g_strchomp((char *)succeed(ARGUMENTS("pg_config", "--bindir"))), name);
}

/* The socket's directory, which is short enough for one and which PostgreSQL's own user can reach. */
static char *home;

static const char *as_role(const char *role, const char *database)
{
    return text_of("host=%s port=5432 user=%s dbname=%s", home, role, database);
}

#define OWNER as_role("refdex", "refdex")
#define READER as_role("refdex-api", "refdex")

static const char *psql(const char *connection, const char *option, const char *value)
{
    return succeed(ARGUMENTS(tool("psql"), "-XAtq", "-v", "ON_ERROR_STOP=1", "-d", connection, option, value));
}

static void stop_postgres(void *unused G_GNUC_UNUSED)
{
    kill(postgres, SIGINT);
    wait_for(postgres);
    remove_tree(home);
    g_free(home);
}

/* With the roles and the database that the package's script makes. */
static void start_postgres(void)
{
    home = g_dir_make_tmp("refdex-own-XXXXXX", NULL);
    const char *user = geteuid() == 0 ? "postgres" : g_get_user_name();
    succeed(ARGUMENTS("chown", user, home));
    const char *script = "cd \"$0\" && \"$1\" -D data -U postgres --auth=trust --no-sync --locale=C -E UTF8 >&2 && "
                         "exec \"$2\" -D data -F -p 5432 -k \"$0\" --listen_addresses=";
    const char *const *command = ARGUMENTS("setpriv", "--reuid", user, "--pdeathsig", "INT", "sh", "-c", script, home,
                                           tool("initdb"), tool("postgres"));
    postgres = start(command, scratch_path("postgres.log"));
    keep(home, stop_postgres);
    for (int tries = 0; PQping(as_role("postgres", "postgres")) != PQPING_OK; tries++) {
        ck_assert_msg(tries < 6000, "%.3000s", read_file(scratch_path("postgres.log")));
        g_usleep(20 * G_TIME_SPAN_MILLISECOND);
    }
    psql(as_role("postgres", "postgres"), "-f", SOURCE_DIRECTORY "/packaging/create-database.sql");
}

static void index_source(const char *source, const char *option, const char *value)
{
    write_file("tree/a.c", source);
    succeed(ARGUMENTS(REFDEX, "index", scratch_path("tree"), option, value));
}

static Server *serve_as_reader(void)
{
    return server_start(ARGUMENTS(REFDEX, "up", "--db", READER), scratch_path("reader"));
}

static HttpReply get(const Server *server, const char *query)
{
    return http_get("%s/api/v1/%s", server->url, query);
}

static const char *uses_of_n(const Server *server)
{
    return get(server, "references?name=n&format=grep").body;
}

TEST(an_ordinary_role_owns_the_index_and_one_that_can_only_read_serves_it)
{
    start_postgres();
    index_source("int n;\n", "--db", OWNER);
    Server *server = serve_as_reader();
    ck_assert_str_eq(uses_of_n(server), "a.c:1:5:int n;\n");
    index_source("\nlong n;\n", "--db", OWNER);
    ck_assert_str_eq(uses_of_n(server), "a.c:2:6:long n;\n");
    ck_assert_str_eq(places(get(server, "search?q=long").json), "a.c:2");
    assert_contains(succeed(ARGUMENTS(REFDEX, "status", "--db", READER)), "tree");
    ck_assert_str_eq(psql(READER, "-c", "SELECT name, line FROM refdex.occurrences"), "n|2\n");

    Run refused = run(ARGUMENTS(REFDEX, "drop", "tree", "--db", READER));
    ck_assert_int_eq(refused.status, 1);
    assert_contains(refused.err, "permission denied");
    succeed(ARGUMENTS(REFDEX, "drop", "tree", "--db", OWNER));
    ck_assert_int_eq(get(server, "references?name=n&project=tree").status, 404);
    ck_assert_int_eq(server_stop(server, SIGTERM), 0);
}

/* Without the lines that hold a random key. */
static const char *dump_as_text(void)
{
    return succeed(ARGUMENTS("bash", "-o", "pipefail", "-c", "\"$0\" \"$1\" | grep -v '^.\\(un\\)\\?restrict '",
                             tool("pg_dump"), OWNER));
}

TEST(another_format_is_refused_by_every_command_and_left_untouched)
{
    start_postgres();
    index_source("int n;\n", "--db", OWNER);
    Server *server = serve_as_reader();
    psql(OWNER, "-c", "UPDATE refdex.format SET version = 999");
    const char *before = dump_as_text(), *tree = scratch_path("tree");

    const char *const commands[][4] = {
        {"index", tree},
        {"index", tree, "--full"},
        {"status"},
        {"drop", "tree"},
        {"up", "--listen=127.0.0.1:0"},
        {"up", tree, "--listen=127.0.0.1:0"},
        {"token", "add", "a"},
        {"token", "list"},
        {"token", "revoke", "a"},
        {"user", "add", "a"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        Run done = run(ARGUMENTS(REFDEX, commands[i][0], "--db", OWNER, commands[i][1], commands[i][2]));
        ck_assert_msg(done.status == 1 && strstr(done.err, "the index has format 999"), "%s: %s", commands[i][0],
                      done.err);
    }
    HttpReply reply = get(server, "references?name=n");
    ck_assert_int_eq(reply.status, 503);
    assert_contains(reply.body, "the index has format 999");
    ck_assert_int_eq(server_stop(server, SIGTERM), 0);
    ck_assert_str_eq(dump_as_text(), before);
}

/* A program of the private cluster's own version. */
static const char *private_tool(const Server *server, const char *name)
{
    const char *version = read_file(text_of("%s/postgresql/data/PG_VERSION", server->state));
    return text_of("/usr/lib/postgresql/%.*s/bin/%s", (int)strcspn(version, "\n"), version, name);
}

/* These two are as docs/install.md has them. */
static void back_up(const char *program, const char *connection)
{
    bool target_has_lz4 = strstr(succeed(ARGUMENTS("pg_config", "--libs")), "lz4");
    succeed(ARGUMENTS(program, "--format=custom", "--schema=refdex", "--file", scratch_path("refdex.dump"), connection,
                      target_has_lz4 ? NULL : "--no-toast-compression"));
}

static void restore(const char *program, const char *connection)
{
    succeed(ARGUMENTS(program, "--clean", "--if-exists", "--single-transaction", "--no-owner", "--no-acl", "--dbname",
                      connection, scratch_path("refdex.dump")));
}

TEST(a_backup_restores_under_a_running_service_whose_caches_held_another_index)
{
    start_postgres();
    Server *private = server_start(ARGUMENTS(REFDEX, "up"), scratch_path("state"));
    index_source("int n;\nint f(void) { return n; }\n", "--state", private->state);
    const char *uses = uses_of_n(private), *search = get(private, "search?q=return").body;
    assert_contains(uses, "return n");
    back_up(private_tool(private, "pg_dump"), private->database);

    /* Both projects have the same name and number. */
    index_source("char n;\n", "--db", OWNER);
    Server *own = serve_as_reader();
    HttpReply replaced = get(own, "references?name=n&format=grep");
    ck_assert_str_eq(replaced.body, "a.c:1:6:char n;\n");
    restore(tool("pg_restore"), OWNER);
    const char *stale = text_of("If-None-Match: %s", http_header(replaced, "ETag"));
    const char *url = text_of("%s/api/v1/references?name=n&format=grep", own->url);
    ck_assert_str_eq(http_send((HttpRequest){url, .headers = ARGUMENTS(stale)}).body, uses);
    ck_assert_str_eq(places(get(own, "search?q=return").json), "a.c:2");

    index_source("short n;\n", "--state", private->state);
    ck_assert_str_eq(uses_of_n(private), "a.c:1:7:short n;\n");
    restore(private_tool(private, "pg_restore"), private->database);
    ck_assert_str_eq(uses_of_n(private), uses);
    ck_assert_str_eq(get(private, "search?q=return").body, search);

    /* Indexing goes on from a restored index, with new numbers. */
    index_source("long n;\n", "--db", OWNER);
    ck_assert_str_eq(uses_of_n(own), "a.c:1:6:long n;\n");
    succeed(ARGUMENTS(REFDEX, "index", scratch_path("tree"), "--project", "second", "--db", OWNER));
    ck_assert_int_eq(server_stop(own, SIGTERM), 0);
    ck_assert_int_eq(server_stop(private, SIGTERM), 0);
}

TEST(a_schema_made_beforehand_and_unusual_settings_work_and_a_narrow_encoding_is_refused)
{
    start_postgres();
    const char *administrator = as_role("postgres", "postgres");
    psql(administrator, "-c", "CREATE DATABASE narrow OWNER refdex ENCODING 'LATIN1' TEMPLATE template0");
    psql(administrator, "-c",
         "CREATE SCHEMA refdex AUTHORIZATION refdex; ALTER ROLE refdex SET standard_conforming_strings = off; "
         "ALTER ROLE refdex SET default_transaction_isolation = serializable; ALTER ROLE refdex SET search_path = ''");
    index_source("int n;\n", "--db", as_role("refdex", "postgres"));
    assert_contains(succeed(ARGUMENTS(REFDEX, "status", "--db", as_role("refdex", "postgres"))), "1 parsed cleanly");

    Run refused = run(ARGUMENTS(REFDEX, "index", scratch_path("tree"), "--db", as_role("refdex", "narrow")));
    ck_assert_int_eq(refused.status, 1);
    assert_contains(refused.err, "encoding is LATIN1");
}
