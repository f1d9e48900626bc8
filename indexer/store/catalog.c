#include "indexer/store/catalog.h"

#include "common/schema.h"
#include "indexer/store/reclaim.h"

static void troubled_unit_clear(void *element)
{
    TroubledUnit *unit = element;
    g_free(unit->path);
    g_free(unit->failure);
}

static void version_status_clear(void *element)
{
    VersionStatus *version = element;
    g_free(version->name);
    g_free(version->root);
    g_free(version->commit);
    g_array_unref(version->troubled);
}

static void round_status_clear(void *element)
{
    g_free(((RoundStatus *)element)->version);
}

static void project_status_clear(void *element)
{
    ProjectStatus *project = element;
    g_free(project->name);
    g_array_unref(project->versions);
    g_array_unref(project->rounds);
}

static GArray *owning_array_new(size_t element_size, GDestroyNotify clear)
{
    GArray *array = g_array_new(false, false, element_size);
    g_array_set_clear_func(array, clear);
    return array;
}

static const Statement list_troubled_units = {"list_troubled_units",
                                              "SELECT path, failure, errors FROM refdex.snapshot_units "
                                              "WHERE project = $1::integer AND snapshot = $2::bigint "
                                              "AND (failure IS NOT NULL OR errors > 0) ORDER BY failure IS NULL, path"};

static bool add_troubled_units(Database *database, Value project, Value snapshot, GArray *troubled, GError **error)
{
    g_autoptr(Rows) rows = database_query(database, &list_troubled_units, VALUES(project, snapshot), error);
    for (int i = 0; rows && i < rows_count(rows); i++) {
        TroubledUnit unit = {g_strdup(rows_string(rows, i, 0)), g_strdup(rows_string(rows, i, 1)),
                             rows_integer(rows, i, 2)};
        g_array_append_val(troubled, unit);
    }
    return rows != NULL;
}

static const Statement list_versions = {
    "list_versions",
    "SELECT s.id, v.version, v.preference = 1, s.root, s.commit, s.indexed, s.clean, s.with_errors, s.spelled, "
    "       s.skipped, s.bytes, "
    "       (SELECT count(*) FROM refdex.snapshot_units u WHERE u.project = s.project AND u.snapshot = s.id) "
    "FROM refdex.published v JOIN refdex.snapshots s ON s.project = v.project AND s.id = v.snapshot "
    "WHERE v.project = $1::integer ORDER BY v.version"};

static bool add_versions(Database *database, Value project, GArray *versions, GError **error)
{
    g_autoptr(Rows) rows = database_query(database, &list_versions, VALUES(project), error);
    for (int i = 0; rows && i < rows_count(rows); i++) {
        VersionStatus version = {.name = g_strdup(rows_string(rows, i, 1)),
                                 .is_default = rows_boolean(rows, i, 2),
                                 .root = g_strdup(rows_string(rows, i, 3)),
                                 .commit = g_strdup(rows_string(rows, i, 4)),
                                 .indexed = rows_time(rows, i, 5),
                                 .clean = rows_integer(rows, i, 6),
                                 .with_errors = rows_integer(rows, i, 7),
                                 .spelled = rows_integer(rows, i, 8),
                                 .skipped = rows_integer(rows, i, 9),
                                 .source_bytes = rows_integer(rows, i, 10),
                                 .units = rows_integer(rows, i, 11),
                                 .troubled = owning_array_new(sizeof(TroubledUnit), troubled_unit_clear)};
        g_array_append_val(versions, version);
        if (!add_troubled_units(database, project, value_int64(rows_integer(rows, i, 0)), version.troubled, error))
            return false;
    }
    return rows != NULL;
}

static const Statement list_rounds = {"list_rounds",
                                      "SELECT version, count(*), total FROM refdex.shards WHERE project = $1::integer "
                                      "GROUP BY version, round, total ORDER BY version, min(stored)"};

static bool add_rounds(Database *database, Value project, GArray *rounds, GError **error)
{
    g_autoptr(Rows) rows = database_query(database, &list_rounds, VALUES(project), error);
    for (int i = 0; rows && i < rows_count(rows); i++) {
        RoundStatus round = {g_strdup(rows_string(rows, i, 0)), rows_integer(rows, i, 1), rows_integer(rows, i, 2)};
        g_array_append_val(rounds, round);
    }
    return rows != NULL;
}

#define BYTES_IN(table, size) "(SELECT coalesce(sum(" size "), 0) FROM refdex." table " WHERE project = p.id) + "

static const Statement list_projects = {
    "list_projects", "SELECT id, name, (" BULK_TABLES(BYTES_IN) "0)::bigint FROM refdex.projects p ORDER BY name"};

GArray *catalog_list(const char *connection, GError **error)
{
    g_autoptr(Database) database = database_new(connection);
    g_autoptr(GArray) projects = owning_array_new(sizeof(ProjectStatus), project_status_clear);
    g_autoptr(GError) problem = NULL;
    if (!schema_check(database, &problem)) {
        if (problem->code == ERROR_NOT_FOUND)
            return g_steal_pointer(&projects);
        g_propagate_error(error, g_steal_pointer(&problem));
        return NULL;
    }

    if (!database_script(database, "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY", error))
        return NULL;
    database_pin(database);
    g_autoptr(Rows) rows = database_query(database, &list_projects, NO_VALUES, error);
    for (int i = 0; rows && i < rows_count(rows); i++) {
        ProjectStatus project = {g_strdup(rows_string(rows, i, 1)), rows_integer(rows, i, 2),
                                 owning_array_new(sizeof(VersionStatus), version_status_clear),
                                 owning_array_new(sizeof(RoundStatus), round_status_clear)};
        g_array_append_val(projects, project);
        Value id = value_int32(rows_integer(rows, i, 0));
        if (!add_versions(database, id, project.versions, error) || !add_rounds(database, id, project.rounds, error))
            return NULL;
    }
    return rows ? g_steal_pointer(&projects) : NULL;
}

static const Statement delete_versions = {
    "delete_versions",
    "WITH versions AS (DELETE FROM refdex.versions WHERE project = $1::integer AND name = coalesce($2::text, name) "
    "                  RETURNING 1), "
    "     shards AS (DELETE FROM refdex.shards WHERE project = $1 AND version = coalesce($2, version) RETURNING 1) "
    "SELECT FROM versions UNION ALL SELECT FROM shards "
    "UNION ALL SELECT FROM refdex.projects WHERE id = $1 AND $2 IS NULL"};
static const Statement delete_snapshots = {"delete_snapshots",
                                           "DELETE FROM refdex.snapshots WHERE project = $1::integer "
                                           "AND version NOT IN (SELECT name FROM refdex.versions WHERE project = $1)"};
static const Statement delete_empty_project = {"delete_empty_project",
                                               "DELETE FROM refdex.projects WHERE id = $1::integer "
                                               "AND NOT EXISTS (SELECT FROM refdex.versions WHERE project = $1) "
                                               "AND NOT EXISTS (SELECT FROM refdex.shards WHERE project = $1)"};

bool catalog_drop(const char *connection, const char *project, const char *version, GCancellable *cancellable,
                  GError **error)
{
    g_autoptr(Store) store = store_open(connection, project, cancellable, error);
    if (!store)
        return false;
    Database *database = store_database(store);
    if (!database_script(database, "BEGIN", error))
        return false;
    Value id = value_int32(store_project(store));
    g_autoptr(Rows) dropped = database_query(database, &delete_versions, VALUES(id, value_string(version)), error);
    if (!dropped)
        return false;
    if (rows_count(dropped) == 0)
        return version
                   ? raise_error(error, ERROR_NOT_FOUND, "there is no version '%s' of a project '%s'", version, project)
                   : raise_error(error, ERROR_NOT_FOUND, "there is no project '%s'", project);

    return database_run(database, &delete_snapshots, VALUES(id), error) &&
           database_run(database, &delete_empty_project, VALUES(id), error) &&
           reclaim_commit(database, store_project(store), error);
}
