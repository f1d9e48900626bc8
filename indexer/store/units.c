#include "indexer/store/units.h"

static Value digest_or_null(Digest digest)
{
    return digest_is_zero(digest) ? value_null() : value_digest(digest);
}

static void encode_unit(const Unit *unit, int32_t project, Digest key, GByteArray *row, GByteArray *diagnostics)
{
    g_autoptr(GByteArray) facts = array_new(ELEMENT_UUID);
    for (guint i = 0; i < unit->contributions->len; i++)
        array_add(facts, value_digest(g_array_index(unit->contributions, Contribution, i).digest));
    g_autofree char *failure = unit->failure ? g_utf8_make_valid(unit->failure, -1) : NULL;
    copy_add_row(row,
                 VALUES(value_int32(project), value_digest(key), value_digest(unit->command), value_string(unit->path),
                        unit->base ? value_digest(unit->base->key) : value_null(), value_boolean(unit->is_shared),
                        value_string(parsed_name(unit->parsed)), value_int32(unit->errors), value_string(failure),
                        digest_or_null(unit->state), value_array(facts), value_blob(unit->inputs)));

    for (guint i = 0; i < unit->diagnostics->len; i++) {
        const Diagnostic *diagnostic = &g_array_index(unit->diagnostics, Diagnostic, i);
        copy_add_row(diagnostics, VALUES(value_int32(project), value_digest(key), value_int32(i),
                                         value_string(diagnostic->path), value_int32(diagnostic->at.line),
                                         value_int32(diagnostic->at.column), value_string(diagnostic->message)));
    }
}

Digest unit_key(const Unit *unit)
{
    g_autoptr(GByteArray) content = g_byte_array_new();
    encode_unit(unit, 0, (Digest){0}, content, content);
    return digest_of(content->data, content->len);
}

bool unit_store(Store *store, const Unit *unit, GError **error)
{
    if (!store_claim(store, TABLE_UNITS, unit->key))
        return true;
    g_autoptr(GByteArray) row = g_byte_array_new();
    g_autoptr(GByteArray) diagnostics = g_byte_array_new();
    encode_unit(unit, store_project(store), unit->key, row, diagnostics);
    return store_add_rows(store, TABLE_UNITS, row, error) &&
           store_add_rows(store, TABLE_DIAGNOSTICS, diagnostics, error);
}

#define UNITS_BY(column)                                                                                               \
    {"units_by_" column,                                                                                               \
     "SELECT key, command, path, base, is_shared, parsed = 'built', errors, failure, state, contributions, inputs "    \
     "FROM refdex.units WHERE project = $1::integer AND " column " = ANY ($2::uuid[]) AND state IS NOT NULL"}

static const Statement find_units[] = {[UNITS_BY_KEY] = UNITS_BY("key"), [UNITS_BY_COMMAND] = UNITS_BY("command")};

static Unit *read_unit(const Rows *rows, int row)
{
    Unit *unit = unit_new();
    unit->key = rows_digest(rows, row, 0);
    unit->command = rows_digest(rows, row, 1);
    unit->path = g_strdup(rows_string(rows, row, 2));
    unit->base_key = rows_is_null(rows, row, 3) ? (Digest){0} : rows_digest(rows, row, 3);
    unit->is_shared = rows_boolean(rows, row, 4);
    unit->parsed = rows_boolean(rows, row, 5) ? PARSED_BUILT : PARSED_INFERRED;
    unit->errors = rows_integer(rows, row, 6);
    unit->failure = g_strdup(rows_string(rows, row, 7));
    unit->state = rows_digest(rows, row, 8);
    g_autoptr(GArray) facts = rows_digests(rows, row, 9);
    for (guint i = 0; i < facts->len; i++)
        g_array_append_vals(unit->contributions, &((Contribution){.digest = g_array_index(facts, Digest, i)}), 1);
    unit->inputs = g_bytes_new(rows_string(rows, row, 10), rows_size(rows, row, 10));
    return unit;
}

GPtrArray *units_load(Store *store, UnitField field, const Digest *values, size_t count, GError **error)
{
    g_autoptr(GByteArray) wanted = array_of_digests(values, count);
    g_autoptr(Rows) rows =
        store_query(store, &find_units[field], VALUES(value_int32(store_project(store)), value_array(wanted)), error);
    GPtrArray *units = rows ? g_ptr_array_new() : NULL;
    for (int i = 0; rows && i < rows_count(rows); i++)
        g_ptr_array_add(units, read_unit(rows, i));
    return units;
}
