#include "tests/support/hosting.h"

Database *session_on(const char *connection)
{
    return keep(database_new(connection), (GDestroyNotify)database_free);
}

void session_run(Database *session, const char *sql)
{
    g_autoptr(GError) error = NULL;
    database_script(session, sql, &error);
    assert_no_error(error);
}

int64_t session_number(Database *session, const char *sql)
{
    static int count;
    Statement *statement = keep(g_new(Statement, 1), g_free);
    *statement = (Statement){text_of("test_%d", count++), sql};
    g_autoptr(GError) error = NULL;
    g_autoptr(Rows) rows = database_query(session, statement, NO_VALUES, &error);
    assert_no_error(error);
    return rows_integer(rows, 0, 0);
}

const char *own_database(void)
{
    static const char *connection;
    if (!connection) {
        session_run(session_on(shared_server()->database), text_of("CREATE DATABASE \"%s\"", project()));
        connection = text_of("%s dbname=%s", shared_server()->database, project());
    }
    return connection;
}

static const char *const *on_own_database(const char *subcommand, const char *const *arguments)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, REFDEX, subcommand, "--db", own_database(), NULL);
    g_strv_builder_addv(builder, (const char **)arguments);
    return keep(g_strv_builder_end(builder), (GDestroyNotify)g_strfreev);
}

const char *own_refdex(const char *const *arguments)
{
    Run done = run(on_own_database(arguments[0], arguments + 1));
    ck_assert_msg(done.status == 0, "%s exited with %d: %.2000s", arguments[0], done.status, done.err);
    return g_strchomp(keep(g_strdup(done.out), g_free));
}

void own_project(const char *name, const char *source)
{
    write_file(text_of("%s/a.c", name), source);
    own_refdex(ARGUMENTS("index", scratch_path(name)));
}

Server *own_server(const char *const *options)
{
    return server_start(on_own_database("up", options), scratch_path("state"));
}

void write_certificate(void)
{
    Run done = run(ARGUMENTS("openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256",
                             "-noenc", "-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost,IP:127.0.0.1",
                             "-out", scratch_path("certificate.pem"), "-keyout", scratch_path("key.pem")));
    ck_assert_msg(done.status == 0, "%s", done.err);
}

pid_t child_named(pid_t parent, const char *name)
{
    g_autoptr(GDir) processes = g_dir_open("/proc", 0, NULL);
    g_autofree char *pattern = g_strdup_printf("* (%s) ? %d *", name, parent);
    for (const char *pid; (pid = g_dir_read_name(processes));) {
        g_autofree char *path = g_strdup_printf("/proc/%s/stat", pid), *status = NULL;
        if (g_ascii_isdigit(*pid) && g_file_get_contents(path, &status, NULL, NULL) &&
            g_pattern_match_simple(pattern, status) && !strstr(status, ") Z "))
            return (pid_t)g_ascii_strtoll(pid, NULL, 10);
    }
    return 0;
}
