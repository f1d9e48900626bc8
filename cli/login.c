#include "cli/login.h"

#include "cli/relay.h"
#include "common/error.h"

#include <libpq-fe.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(PGconn, PQfinish)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PQconninfoOption, PQconninfoFree)

/* With their places below ~/.postgresql. */
static const char *const tls_files[][2] = {
    {"sslcert", "postgresql.crt"}, {"sslkey", "postgresql.key"}, {"sslrootcert", "root.crt"}, {"sslcrl", "root.crl"}};

/* What these stand for has been resolved, or is about root's own connection. */
static const char *const spent_keywords[] = {"service", "passfile", "requirepeer", NULL};

typedef struct {
    GString *text; /* a later keyword outranks an earlier one */
    const PQconninfoOption *options;
    const char *directory;
    int descriptor;
    Account account;
} Loan;

static void add_option(Loan *loan, const char *keyword, const char *value)
{
    g_autoptr(GString) quoted = g_string_new(value);
    g_string_replace(quoted, "\\", "\\\\", 0);
    g_string_replace(quoted, "'", "\\'", 0);
    g_string_append_printf(loan->text, "%s='%s' ", keyword, quoted->str);
}

static const char *option_or(const Loan *loan, const char *keyword, const char *fallback)
{
    for (const PQconninfoOption *option = loan->options; option->keyword; option++)
        if (g_str_equal(option->keyword, keyword) && option->val && *option->val)
            return option->val;
    return fallback;
}

static bool lend_tls_files(Loan *loan, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(tls_files); i++) {
        const char *keyword = tls_files[i][0], *name = tls_files[i][1];
        g_autofree char *usual = g_build_filename(g_get_home_dir(), ".postgresql", name, NULL);
        g_autofree char *copy = g_build_filename(CHILD_FIRST, name, NULL);
        const char *source = option_or(loan, keyword, usual);
        if (g_file_test(source, G_FILE_TEST_EXISTS) &&
            !copy_owned_file(loan->directory, name, source, loan->account, error))
            return false;
        if (!g_str_equal(source, "system"))
            add_option(loan, keyword, copy);
    }
    return true;
}

/* libpq takes a socket's name from its port, so each relay gets a number as one. */
static bool lend_sockets(Loan *loan, const PGconn *connection, GError **error)
{
    if (option_or(loan, "hostaddr", NULL))
        return true;
    g_auto(GStrv) hosts = g_strsplit(option_or(loan, "host", PQhost(connection)), ",", -1);
    g_auto(GStrv) ports = g_strsplit(option_or(loan, "port", PQport(connection)), ",", -1);
    g_autoptr(GString) host_list = g_string_new(NULL), port_list = g_string_new(NULL);
    for (guint i = 0; hosts[i]; i++) {
        const char *port = ports[MIN(i, g_strv_length(ports) - 1)];
        bool is_socket = *hosts[i] == '/' || *hosts[i] == '@';
        g_autofree char *number = g_strdup_printf("%u", i + 1);
        g_string_append_printf(host_list, "%s%s", i ? "," : "", is_socket ? CHILD_FIRST : hosts[i]);
        g_string_append_printf(port_list, "%s%s", i ? "," : "", is_socket ? number : port);
        if (!is_socket)
            continue;
        g_autofree char *name = g_strconcat(".s.PGSQL.", number, NULL);
        g_autofree char *target = g_strconcat(hosts[i], "/.s.PGSQL.", *port ? port : "5432", NULL);
        int listening = open_owned_socket(loan->descriptor, name, loan->account, error);
        if (listening < 0)
            return false;
        relay_start(listening, target);
    }
    add_option(loan, "host", host_list->str);
    add_option(loan, "port", port_list->str);
    return true;
}

char *login_lend(const char *uri, const char *directory, int descriptor, Account account, GError **error)
{
    g_autoptr(PGconn) connection = PQconnectdbParams((const char *const[]){"connect_timeout", "dbname", NULL},
                                                     (const char *const[]){"5", uri, NULL}, true);
    if (PQstatus(connection) != CONNECTION_OK) {
        const char *message = PQerrorMessage(connection);
        g_set_error(error, REFDEX_ERROR, ERROR_UNAVAILABLE, "the database cannot be reached: %.*s",
                    (int)strcspn(message, "\n"), message);
        return NULL;
    }
    g_autoptr(PQconninfoOption) options = PQconninfo(connection);
    g_autoptr(GString) text = g_string_new(NULL);
    Loan loan = {text, options, directory, descriptor, account};
    for (const PQconninfoOption *option = options; option->keyword; option++)
        if (option->val && *option->val && !g_strv_contains(spent_keywords, option->keyword))
            add_option(&loan, option->keyword, option->val);
    add_option(&loan, "password", PQpass(connection));
    return lend_tls_files(&loan, error) && lend_sockets(&loan, connection, error) ? g_strdup(text->str) : NULL;
}
