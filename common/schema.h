/* Makes and checks the tables of schema.sql. */
#pragma once

#include "common/database.h"

/* ERROR_NOT_FOUND if there is no schema yet, ERROR_INVALID if it has another format version. Writes nothing. */
bool schema_check(Database *database, GError **error);

/* Makes the schema if it is missing, and else checks it. Safe beside another process that does the same. */
bool schema_ensure(Database *database, GError **error);
