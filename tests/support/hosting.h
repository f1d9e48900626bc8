/* For tests of access and operations, which need a database and a server of their own. */
#pragma once

#include "common/database.h"
#include "tests/support/service.h"

/* A connection string for an empty database on the shared server; the same throughout a test. */
const char *own_database(void);
/* Runs `refdex ARGUMENT... --db` on it, and asserts success. Gives standard output without its last line end. */
const char *own_refdex(const char *const *arguments);
/* Indexes one file, a.c, as a project in it. */
void own_project(const char *name, const char *source);
/* `refdex up OPTION...` on it. */
Server *own_server(const char *const *options);

/* A session that ends with the test. */
Database *session_on(const char *connection);
void session_run(Database *session, const char *sql);
/* The first column of the first row, which must be an integer or a boolean. */
int64_t session_number(Database *session, const char *sql);
#define WAITING_FOR_LOCKS "SELECT count(*) FROM pg_locks WHERE NOT granted"

/* Writes certificate.pem and key.pem for localhost into scratch(). */
void write_certificate(void);
/* The child of a process that runs this program, or 0. */
pid_t child_named(pid_t parent, const char *name);
