/* refdex token and refdex user. */
#include "cli/grants.h"

#include "cli/storage.h"
#include "cli/subcommands.h"
#include "common/grants.h"
#include "common/printable.h"
#include "common/schema.h"

#include <sodium.h>

enum { SECRET_BYTES = 32, LONGEST_NAME = 256 };

static const Statement count_grants = {
    "count_grants",
    "SELECT count(*) FILTER (WHERE kind = '" GRANT_TOKEN "' AND revoked IS NULL),"
    "       count(*) FILTER (WHERE kind = '" GRANT_USER "' AND revoked IS NULL), count(*) > 0 FROM refdex.grants",
};

/* No row if a token has that name. */
static const Statement add_token = {
    "add_token",
    "INSERT INTO refdex.grants VALUES ($1::bytea, '" GRANT_TOKEN "', $2::text, $3::text[], now(), NULL)"
    " ON CONFLICT DO NOTHING RETURNING name",
};

static const Statement add_user = {
    "add_user",
    "INSERT INTO refdex.grants VALUES ($1::bytea, '" GRANT_USER "', $2::text, $3::text[], now(), NULL)"
    " ON CONFLICT (key) DO UPDATE SET projects = excluded.projects, created = now(), revoked = NULL RETURNING name",
};

static const Statement unknown_projects = {
    "unknown_projects",
    "SELECT wanted FROM unnest($1::text[]) wanted WHERE NOT EXISTS (SELECT FROM refdex.projects WHERE name = wanted)",
};

static const Statement list_grants = {
    "list_grants",
    "SELECT name, coalesce(array_to_string(projects, ', '), 'every project'), created::date::text, revoked::date::text"
    " FROM refdex.grants WHERE kind = $1::text ORDER BY revoked IS NOT NULL, name, created",
};

static const Statement revoke_grant = {
    "revoke_grant",
    "UPDATE refdex.grants SET revoked = now() WHERE kind = $1::text AND name = $2::text AND revoked IS NULL RETURNING "
    "name",
};

bool grants_count(const char *connection, GrantCounts *counts, GError **error)
{
    g_autoptr(Database) database = database_new(connection);
    g_autoptr(Rows) rows =
        schema_ensure(database, error) ? database_query(database, &count_grants, NO_VALUES, error) : NULL;
    if (rows)
        *counts = (GrantCounts){rows_integer(rows, 0, 0), rows_integer(rows, 0, 1), rows_boolean(rows, 0, 2)};
    return rows != NULL;
}

static char *new_secret(void)
{
    uint8_t bytes[SECRET_BYTES];
    char digits[2 * SECRET_BYTES + 1];
    randombytes_buf(bytes, sizeof bytes);
    return g_strconcat(TOKEN_PREFIX, sodium_bin2hex(digits, sizeof digits, bytes, sizeof bytes), NULL);
}

/* Standard output gets the secret alone, for `TOKEN=$(refdex token add ci)`. */
static bool add(Database *database, const char *kind, const GrantOptions *grant, GError **error)
{
    g_autofree char *secret = g_str_equal(kind, GRANT_TOKEN) ? new_secret() : NULL;
    GrantKey key = grant_key(kind, secret ? secret : grant->name);
    g_autoptr(GByteArray) projects = array_new(ELEMENT_TEXT);
    for (char **project = grant->projects; project && *project; project++)
        array_add(projects, value_string(*project));
    g_autoptr(Rows) unknown = database_query(database, &unknown_projects, VALUES(value_array(projects)), error);
    g_autoptr(Rows) added = !unknown ? NULL
                                     : database_query(database, secret ? &add_token : &add_user,
                                                      VALUES(value_bytes(&key, sizeof key), value_string(grant->name),
                                                             grant->projects ? value_array(projects) : value_null()),
                                                      error);
    if (!added)
        return false;
    if (rows_count(added) == 0)
        return raise_error(error, ERROR_INVALID, "there is a token named '%s'; revoke it, or choose another name",
                           grant->name);
    for (int row = 0; row < rows_count(unknown); row++)
        print_line(stderr, "There is no project '%s' yet.", rows_string(unknown, row, 0));
    print_line(stderr, "Added the %s %s.%s", kind, grant->name, secret ? " Its secret is shown only this once." : "");
    if (secret)
        print_line(stdout, "%s", secret);
    return true;
}

static bool list(Database *database, const char *kind, GError **error)
{
    g_autoptr(Rows) rows = database ? database_query(database, &list_grants, VALUES(value_string(kind)), error) : NULL;
    if (database && !rows)
        return false;
    if (!rows || rows_count(rows) == 0)
        print_line(stdout, "No %ss. Add one with: refdex %s add NAME", kind, kind);
    for (int row = 0; rows && row < rows_count(rows); row++) {
        const char *revoked = rows_string(rows, row, 3);
        print_line(stdout, "%s: %s; added %s%s%s", rows_string(rows, row, 0), rows_string(rows, row, 1),
                   rows_string(rows, row, 2), revoked ? ", revoked " : "", revoked ? revoked : "");
    }
    return true;
}

static bool withdraw(Database *database, const char *kind, const char *name, GError **error)
{
    g_autoptr(Rows) rows =
        database ? database_query(database, &revoke_grant, VALUES(value_string(kind), value_string(name)), error)
                 : NULL;
    if (database && !rows)
        return false;
    if (!rows || rows_count(rows) == 0)
        return raise_error(error, ERROR_NOT_FOUND, "no %s of that name is in force; see refdex %s list", kind, kind);
    print_line(stdout, "Revoked the %s %s.", kind, name);
    return true;
}

static bool check_name(const char *name, GError **error)
{
    return (*name && strlen(name) <= LONGEST_NAME && g_utf8_validate(name, -1, NULL)) ||
           raise_error(error, ERROR_INVALID, "a name must be 1 to %d bytes of UTF-8, not '%s'", LONGEST_NAME, name);
}

static bool run_grant(const char *kind, const Options *options, GCancellable *cancellable, GError **error)
{
    const GrantOptions *grant = &options->grant;
    if (grant->name && !check_name(grant->name, error))
        return false;
    for (char **project = grant->projects; project && *project; project++)
        if (!check_name(*project, error))
            return false;
    g_auto(Storage) storage = {0};
    g_autoptr(Database) database = NULL; /* stays so if there is none, and nothing to put in one */
    if (grant->action == ACTION_ADD || storage_exists(options)) {
        if (!storage_open(&storage, options, cancellable, error))
            return false;
        database = database_new(storage.connection);
        if (!schema_ensure(database, error))
            return false;
    }
    if (grant->action == ACTION_LIST)
        return list(database, kind, error);
    return grant->action == ACTION_ADD ? add(database, kind, grant, error)
                                       : withdraw(database, kind, grant->name, error);
}

bool run_token(const Options *options, GCancellable *cancellable, GError **error)
{
    return run_grant(GRANT_TOKEN, options, cancellable, error);
}

bool run_user(const Options *options, GCancellable *cancellable, GError **error)
{
    return run_grant(GRANT_USER, options, cancellable, error);
}
