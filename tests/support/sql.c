#include "tests/support/sql.h"

const char *sql(const char *text)
{
    g_autoptr(Database) database = database_new(shared_server()->database);
    g_autoptr(GError) error = NULL;
    Statement statement = {"test", text};
    Value name = value_string(project());
    g_autoptr(Rows) rows = database_query(database, &statement, &name, strstr(text, "$1") ? 1 : 0, &error);
    assert_no_error(error);
    GString *values = g_string_new(NULL);
    for (int i = 0; i < rows_count(rows); i++)
        g_string_append_printf(values, "%s%s", i ? " " : "", rows_string(rows, i, 0));
    return keep(g_string_free(values, false), g_free);
}
