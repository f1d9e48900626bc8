#include "common/database.h"

#include <libpq-fe.h>

/* A replica cancels a statement that is in the way of replay. */
enum { MOST_CONFLICTS = 5, CONFLICT_PAUSE = 20 * G_TIME_SPAN_MILLISECOND };

struct Database {
    char *options;
    PGconn *connection; /* NULL while there is none */
    GHashTable *prepared;
    int reader_seconds; /* 0 unless it is a reader */
    bool is_pinned;
    bool had_conflict; /* the last failure was one */

    Gate *gate;
    void *gate_data;

    const Statement *check; /* see database_expect */
    GByteArray *expected;
    bool is_checked;
};

/* Every statement goes by key, so one plan serves all values, whatever the statistics say of a table just loaded. */
static const char session_settings[] =
    "SET jit = off; SET plan_cache_mode = force_generic_plan; "
    "SET enable_seqscan = off; SET client_encoding = 'UTF8'; "
    "SET standard_conforming_strings = on; SET default_transaction_isolation = 'read committed'";

Database *database_new(const char *connection)
{
    Database *database = g_new0(Database, 1);
    database->options = g_strdup(connection);
    database->prepared = g_hash_table_new(NULL, NULL);
    database->expected = g_byte_array_new();
    return database;
}

Database *database_new_reader(const char *connection, int seconds)
{
    Database *database = database_new(connection);
    database->reader_seconds = seconds;
    return database;
}

Database *database_new_like(const Database *database)
{
    return database_new_reader(database->options, database->reader_seconds);
}

void database_disconnect(Database *database)
{
    g_clear_pointer(&database->connection, PQfinish);
    g_hash_table_remove_all(database->prepared);
    database->is_checked = false;
}

void database_free(Database *database)
{
    if (!database)
        return;
    database_disconnect(database);
    g_hash_table_unref(database->prepared);
    g_byte_array_unref(database->expected);
    g_free(database->options);
    g_free(database);
}

void database_pin(Database *database)
{
    database->is_pinned = true;
}

void database_set_gate(Database *database, Gate *gate, void *data)
{
    database->gate = gate;
    database->gate_data = data;
}

bool database_may_go_on(Database *database, GError **error)
{
    return !database->gate || database->gate(database->gate_data, error);
}

void database_expect(Database *database, const Statement *check, const GByteArray *array)
{
    database->check = check;
    database->is_checked = true;
    if (check)
        g_byte_array_append(g_byte_array_set_size(database->expected, 0), array->data, array->len);
}

void database_follow(Database *database, const Database *leader)
{
    const GByteArray *own = database->expected, *wanted = leader->expected;
    if (database->check != leader->check || own->len != wanted->len ||
        (own->len && memcmp(own->data, wanted->data, own->len) != 0)) {
        database_expect(database, leader->check, wanted);
        database->is_checked = false;
    }
}

/* libpq quotes the parts of a string that it misreads, and those are often a password with a reserved character. */
static bool is_misread(const char *connection)
{
    if (!strchr(connection, '=') && !strstr(connection, "://"))
        return false; /* a database's name */
    PQconninfoOption *options = PQconninfoParse(connection, NULL);
    bool is_wrong = !options;
    for (const PQconninfoOption *option = options; option && option->keyword; option++) {
        const char *value = option->val;
        if (value && g_str_equal(option->keyword, "port"))
            is_wrong |= value[strspn(value, G_CSET_DIGITS ", ")] != '\0';
        else if (value && g_str_equal(option->keyword, "host"))
            is_wrong |= *value != '/' && *value != '@' && strchr(value, '@');
    }
    PQconninfoFree(options);
    return is_wrong;
}

bool database_check_connection(const char *connection, GError **error)
{
    return !is_misread(connection) ||
           raise_error(error, ERROR_INVALID,
                       "--db or REFDEX_DB is no libpq URI or connection string; in a URI, percent-encode a password, "
                       "and elsewhere quote it");
}

/* `result` may be NULL. */
static bool succeeded(Database *database, const PGresult *result, GError **error)
{
    ExecStatusType status = PQresultStatus(result);
    if (status == PGRES_COMMAND_OK || status == PGRES_TUPLES_OK || status == PGRES_COPY_IN)
        return true;

    const char *message = PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);
    if (!message)
        message = PQerrorMessage(database->connection);
    const char *state = PQresultErrorField(result, PG_DIAG_SQLSTATE);
    if (database->reader_seconds && g_strcmp0(state, "57014") == 0)
        return raise_error(error, ERROR_INVALID, "the request was cancelled, or took over %d seconds",
                           database->reader_seconds);
    /* An error without a state is libpq's own, and may come before it has marked the connection as bad. */
    bool is_lost = PQstatus(database->connection) != CONNECTION_OK || !state || g_str_has_prefix(state, "08") ||
                   g_str_has_prefix(state, "57P");
    database->had_conflict = state && g_str_has_prefix(state, "40") && !database->is_pinned;
    g_set_error(error, REFDEX_ERROR, is_lost || database->had_conflict ? ERROR_UNAVAILABLE : ERROR_FAILED, "%s: %.*s",
                is_lost ? "the database cannot be reached" : "the database refused", (int)strcspn(message, "\n"),
                message);
    if (is_lost)
        database_disconnect(database);
    return false;
}

static void ignore_notice(void *context G_GNUC_UNUSED, const char *message G_GNUC_UNUSED)
{
}

static bool ensure_connection(Database *database, GError **error)
{
    if (database->connection)
        return true;
    if (database->is_pinned)
        return raise_error(error, ERROR_UNAVAILABLE, "the connection to the database was lost");

    /* What the user's string says comes last, and so wins. The keepalives notice a host that has vanished. */
    const char *keywords[] = {"connect_timeout",
                              "keepalives_idle",
                              "keepalives_interval",
                              "keepalives_count",
                              "tcp_user_timeout",
                              "fallback_application_name",
                              "dbname",
                              NULL};
    const char *values[] = {"5", "10", "5", "3", database->reader_seconds ? "15000" : NULL, "refdex", database->options,
                            NULL};
    database->connection = PQconnectdbParams(keywords, values, true);
    if (PQstatus(database->connection) != CONNECTION_OK)
        return succeeded(database, NULL, error);
    PQsetNoticeProcessor(database->connection, ignore_notice, NULL);
    g_autofree char *settings =
        database->reader_seconds
            ? g_strdup_printf("%s; SET default_transaction_read_only = on; SET statement_timeout = '%ds'",
                              session_settings, database->reader_seconds)
            : g_strdup(session_settings);
    g_autoptr(Rows) result = PQexec(database->connection, settings);
    return succeeded(database, result, error);
}

static Rows *execute(Database *database, const Statement *statement, const Value *values, size_t count, GError **error)
{
    if (!ensure_connection(database, error))
        return NULL;
    if (!g_hash_table_contains(database->prepared, statement)) {
        g_autoptr(Rows) result = PQprepare(database->connection, statement->name, statement->sql, 0, NULL);
        if (!succeeded(database, result, error))
            return NULL;
        g_hash_table_add(database->prepared, (void *)statement);
    }

    const char *data[count + 1];
    int sizes[count + 1], formats[count + 1];
    for (size_t i = 0; i < count; i++) {
        data[i] = values[i].size < 0 ? NULL : value_data(&values[i]);
        sizes[i] = values[i].size;
        formats[i] = 1;
    }
    g_autoptr(Rows) rows = PQexecPrepared(database->connection, statement->name, count, data, sizes, formats, 1);
    return succeeded(database, rows, error) ? g_steal_pointer(&rows) : NULL;
}

static bool check_expectation(Database *database, GError **error)
{
    if (!database->check || database->is_checked)
        return true;
    g_autoptr(Rows) rows = execute(database, database->check, VALUES(value_array(database->expected)), error);
    if (!rows)
        return false;
    database->is_checked = rows_boolean(rows, 0, 0);
    if (database->is_checked)
        return true;
    database_disconnect(database);
    return raise_error(error, ERROR_UNAVAILABLE, "the database that took over lacks the snapshot being read");
}

Rows *database_query(Database *database, const Statement *statement, const Value *values, size_t count, GError **error)
{
    if (!database_may_go_on(database, error))
        return NULL;
    for (int attempt = 0;; attempt++) {
        /* A kept connection may have died with a server that is back by now, or that another host stands in for. */
        bool was_kept = attempt == 0 && database->connection && !database->is_pinned;
        g_autoptr(GError) failure = NULL;
        database->had_conflict = false;
        Rows *rows =
            check_expectation(database, &failure) ? execute(database, statement, values, count, &failure) : NULL;
        if (rows)
            return rows;
        if (database->had_conflict && attempt < MOST_CONFLICTS) {
            database->is_checked = false; /* replay may have removed what was expected */
            g_usleep(CONFLICT_PAUSE);
        } else if (!was_kept || failure->code != ERROR_UNAVAILABLE) {
            g_propagate_error(error, g_steal_pointer(&failure));
            return NULL;
        }
    }
}

bool database_run(Database *database, const Statement *statement, const Value *values, size_t count, GError **error)
{
    g_autoptr(Rows) rows = database_query(database, statement, values, count, error);
    return rows != NULL;
}

bool database_script(Database *database, const char *sql, GError **error)
{
    if (!ensure_connection(database, error))
        return false;
    g_autoptr(Rows) result = PQexec(database->connection, sql);
    return succeeded(database, result, error);
}

bool database_copy(Database *database, const char *sql, const GByteArray *rows, GError **error)
{
    static const char header[19] = "PGCOPY\n\377\r\n", trailer[] = {-1, -1};
    /* Pieces that fit a socket's buffer spare libpq from moving what is left after each partial write. */
    const guint piece = 64 << 10;
    if (!database_script(database, sql, error))
        return false;

    PGconn *connection = database->connection;
    bool is_sent = PQputCopyData(connection, header, sizeof header) == 1;
    for (guint offset = 0; is_sent && offset < rows->len; offset += piece)
        is_sent = PQputCopyData(connection, (const char *)rows->data + offset, MIN(piece, rows->len - offset)) == 1;
    is_sent = is_sent && PQputCopyData(connection, trailer, sizeof trailer) == 1;
    if (PQputCopyEnd(connection, is_sent ? NULL : "the rows could not be sent") != 1)
        return succeeded(database, NULL, error);

    g_autoptr(Rows) result = PQgetResult(connection);
    PQclear(PQgetResult(connection));
    return succeeded(database, result, error);
}
