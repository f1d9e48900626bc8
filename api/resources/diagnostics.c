/* diagnostics: the units that had errors or no result. */
#include "api/page/paging.h"
#include "api/read/shelf.h"
#include "api/render/values.h"
#include "api/resources/resources.h"

static const Statement troubled_units = {
    "api_troubled_units",
    "SELECT unit, path, parsed, errors, failure FROM refdex.snapshot_units"
    " WHERE project = $1::integer AND snapshot = $2::bigint AND (errors > 0 OR failure IS NOT NULL)"
    " ORDER BY path, unit",
};

static const Statement unit_diagnostics = {
    "api_unit_diagnostics",
    "SELECT path, line, col, message FROM refdex.unit_diagnostics($1::integer, $2::uuid) ORDER BY depth DESC, number",
};

typedef struct {
    const Snapshot *snapshot;
    const Rows *rows;
    int row;
} TroubledUnit;

static bool list_units(const Query *query, const Snapshot *snapshot, GArray *units, GError **error)
{
    Rows *rows = database_query(query->database, &troubled_units,
                                VALUES(value_int32(snapshot->project), value_int64(snapshot->id)), error);
    if (!arena_own(query->arena, rows, (GDestroyNotify)rows_free))
        return false;
    for (int row = 0; row < rows_count(rows); row++) {
        const char *path = rows_string(rows, row, 1);
        if (path ? query_admits_path(query, path) : !query->paths)
            g_array_append_val(units, ((TroubledUnit){snapshot, rows, row}));
    }
    return true;
}

/* False if it has no place in a stored file. */
static bool find_place(const Snapshot *snapshot, const Rows *rows, int row, File *file, Position *at)
{
    const char *path = rows_string(rows, row, 0);
    *file = (File){snapshot, path ? manifest_find(snapshot->manifest, path) : NO_DOCUMENT};
    *at = (Position){rows_integer(rows, row, 1), rows_integer(rows, row, 2)};
    return file->document != NO_DOCUMENT && at->line > 0;
}

static json_t *load_diagnostics(const Query *query, TroubledUnit unit, GError **error)
{
    g_autoptr(Rows) rows = database_query(
        query->database, &unit_diagnostics,
        VALUES(value_int32(unit.snapshot->project), value_digest(rows_digest(unit.rows, unit.row, 0))), error);
    if (!rows)
        return NULL;
    Shelf *shelf = shelf_new(query, query->scratch);
    File file;
    Position at;
    for (int row = 0; row < rows_count(rows); row++)
        if (find_place(unit.snapshot, rows, row, &file, &at))
            excerpt_want_lines(shelf_excerpt(shelf, file), at.line, at.line);
    if (!shelf_fetch(shelf, error))
        return NULL;

    json_t *diagnostics = json_array();
    for (int row = 0; row < rows_count(rows); row++) {
        bool has_place = find_place(unit.snapshot, rows, row, &file, &at);
        json_t *value = json_object();
        put(value, "path", value_of_string(has_place ? file_path(file) : NULL));
        put(value, "line", has_place ? json_integer(at.line) : json_null());
        put(value, "column", has_place ? json_integer(shelf_column(shelf, file, at)) : json_null());
        put(value, "message", value_of_string(rows_string(rows, row, 3)));
        json_array_append_new(diagnostics, value);
    }
    return diagnostics;
}

static json_t *load_unit(const Query *query, TroubledUnit unit, GError **error)
{
    json_t *diagnostics = load_diagnostics(query, unit, error);
    if (!diagnostics)
        return NULL;
    json_t *value = json_object();
    put(value, "project", value_of_string(unit.snapshot->name));
    put(value, "version", value_of_string(unit.snapshot->version));
    put(value, "path", value_of_string(rows_string(unit.rows, unit.row, 1)));
    put(value, "parsed", value_of_string(rows_string(unit.rows, unit.row, 2)));
    put(value, "errors", json_integer(rows_integer(unit.rows, unit.row, 3)));
    put(value, "failure", value_of_string(rows_string(unit.rows, unit.row, 4)));
    put(value, "diagnostics", diagnostics);
    return value;
}

bool serve_diagnostics(const Query *query, Reply *reply, GError **error)
{
    GArray *units = arena_new_array(query->arena, sizeof(TroubledUnit));
    for (uint32_t i = 0; i < query->snapshot_count; i++)
        if (!list_units(query, &query->snapshots[i], units, error))
            return false;
    Window window = page_window(query->request, units->len);
    ListWriter list = list_begin(reply, page_head_value(query, window, "units"), "units");
    for (uint32_t i = window.first; i < window.end; i++) {
        ArenaMark mark = arena_mark(query->scratch);
        json_t *unit = load_unit(query, g_array_index(units, TroubledUnit, i), error);
        if (!unit || !list_add(&list, unit, error))
            return false;
        arena_rewind(query->scratch, mark);
    }
    return list_end(&list);
}
