/* health and projects. */
#include "api/render/values.h"
#include "api/resources/resources.h"

/* Opening the query has shown that the database answers. */
bool serve_health(const Query *query G_GNUC_UNUSED, Reply *reply, GError **error G_GNUC_UNUSED)
{
    return value_reply(reply, json_pack("{ss ss}", "status", "ok", "version", REFDEX_VERSION));
}

static const Statement project_versions = {
    "api_project_versions",
    "SELECT v.project, v.project_name, v.version, v.preference = 1, s.commit,"
    "       to_char(s.indexed AT TIME ZONE 'UTC', 'YYYY-MM-DD\"T\"HH24:MI:SS\"Z\"'), s.bytes,"
    "       s.clean, s.with_errors, s.spelled, s.skipped, s.inferred, cardinality(s.repositories) > 0"
    " FROM refdex.published v JOIN refdex.snapshots s ON s.project = v.project AND s.id = v.snapshot"
    " WHERE v.project = ANY ($1::integer[]) ORDER BY v.project_name, v.preference",
};

static json_t *version_value(const Rows *rows, int row)
{
    json_int_t clean = rows_integer(rows, row, 7), with_errors = rows_integer(rows, row, 8);
    json_int_t spelled = rows_integer(rows, row, 9), skipped = rows_integer(rows, row, 10);
    json_t *value = json_object();
    put(value, "name", value_of_string(rows_string(rows, row, 2)));
    put(value, "default", json_boolean(rows_boolean(rows, row, 3)));
    put(value, "commit", value_of_string(rows_string(rows, row, 4)));
    put(value, "history", json_boolean(rows_boolean(rows, row, 12)));
    put(value, "indexed", value_of_string(rows_string(rows, row, 5)));
    put(value, "files", json_integer(clean + with_errors + spelled + skipped));
    put(value, "bytes", json_integer(rows_integer(rows, row, 6)));
    put(value, "coverage",
        json_pack("{sI sI sI sI sI}", "clean", clean, "with_errors", with_errors, "spelled", spelled, "skipped",
                  skipped, "inferred", (json_int_t)rows_integer(rows, row, 11)));
    return value;
}

bool serve_projects(const Query *query, Reply *reply, GError **error)
{
    g_autoptr(GByteArray) ids = array_new(ELEMENT_INT32);
    for (uint32_t i = 0; i < query->snapshot_count; i++)
        array_add(ids, value_int32(query->snapshots[i].project));
    g_autoptr(Rows) rows = NULL;
    if (query->snapshot_count &&
        !(rows = database_query(query->database, &project_versions, VALUES(value_array(ids)), error)))
        return false;

    json_t *projects = json_array(), *versions = NULL;
    for (int row = 0; rows && row < rows_count(rows); row++) {
        if (row == 0 || rows_integer(rows, row, 0) != rows_integer(rows, row - 1, 0)) {
            json_t *project = json_object();
            versions = json_array();
            put(project, "name", value_of_string(rows_string(rows, row, 1)));
            put(project, "default_version", value_of_string(rows_string(rows, row, 2)));
            put(project, "versions", versions);
            json_array_append_new(projects, project);
        }
        json_array_append_new(versions, version_value(rows, row));
    }
    return value_reply(reply, json_pack("{so}", "projects", projects));
}
