/* Looks into the shared server's database. */
#pragma once

#include "common/database.h"
#include "tests/support/service.h"

/* Runs SQL as the owner. `$1` is project(). Gives the first column, which must be text, with a space between rows. */
const char *sql(const char *text);

/* The id of project(), for that SQL. */
#define THIS_PROJECT "(SELECT id FROM refdex.projects WHERE name = $1)"
