/*
 * The one door to PostgreSQL. Statements are named, prepared on first use, and exchange binary values, so SQL casts
 * each parameter (`$1::bigint`) and callers read each column as its exact type. A batch is an array parameter.
 *
 * A server that cannot be reached is ERROR_UNAVAILABLE. A Database belongs to one thread at a time.
 */
#pragma once

#include "common/error.h"
#include "common/hash.h"

#include <stdbool.h>

typedef struct Database Database;

/* For a string from the user, before it is used. Unlike libpq's, this error quotes none of it. */
bool database_check_connection(const char *connection, GError **error);

/* Connects on first use, and again after a connection is lost. `connection` is a libpq string or URI. */
Database *database_new(const char *connection);
/* For serving: it cannot write, and a statement that takes longer than this is ERROR_INVALID. */
Database *database_new_reader(const char *connection, int seconds);
/* Another connection to the same place. */
Database *database_new_like(const Database *database);
void database_free(Database *database);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Database, database_free)

/* From now on a lost connection stays lost: for a session that holds a lock or a transaction. */
void database_pin(Database *database);

/* Closes the connection, so that the next statement goes to the first host that answers. */
void database_disconnect(Database *database);

/* Asked before each statement, which it can fail: the way to end work that has had its time. */
typedef bool Gate(void *data, GError **error);
void database_set_gate(Database *database, Gate *gate, void *data);
/* Asks the gate, for work that goes long without a statement. */
bool database_may_go_on(Database *database, GError **error);

/* Must have static storage, and a name that no other statement has. */
typedef struct {
    const char *name;
    const char *sql;
} Statement;

/* A parameter or a column of a COPY. It borrows what it points to. */
typedef struct {
    const void *data; /* NULL if the value is in `small` */
    int size;         /* -1 for null */
    uint8_t small[16];
} Value;

static inline const void *value_data(const Value *value)
{
    return value->data ? value->data : value->small;
}

Value value_null(void);
Value value_boolean(bool truth);
Value value_int32(int32_t number);
Value value_int64(int64_t number);
Value value_digest(Digest digest);    /* a uuid */
Value value_string(const char *text); /* text or bytea; NULL is null */
Value value_bytes(const void *data, size_t size);
Value value_blob(GBytes *bytes);

typedef enum {
    ELEMENT_BYTEA = 17,
    ELEMENT_INT64 = 20,
    ELEMENT_INT32 = 23,
    ELEMENT_TEXT = 25,
    ELEMENT_UUID = 2950,
} ElementType;

/* Builds an array value. */
GByteArray *array_new(ElementType type);
void array_add(GByteArray *array, Value element);
Value value_array(const GByteArray *array);

#define VALUES(...) (const Value[]){__VA_ARGS__}, sizeof((const Value[]){__VA_ARGS__}) / sizeof(Value)
#define NO_VALUES NULL, 0

/* Says what the present server is known to hold. Any other, such as a replica that lags, is ERROR_UNAVAILABLE unless
 * `check` gives true for the array there. A NULL check ends that. */
void database_expect(Database *database, const Statement *check, const GByteArray *array);
/* Expects the same as another connection, whose thread must not be changing it. */
void database_follow(Database *database, const Database *leader);

typedef struct pg_result Rows;

/* For example: database_query(database, &find_project, VALUES(value_string(name)), error). NULL on error. */
Rows *database_query(Database *database, const Statement *statement, const Value *values, size_t count, GError **error);
/* The same, when no rows are wanted. */
bool database_run(Database *database, const Statement *statement, const Value *values, size_t count, GError **error);
/* Fixed SQL without parameters, which may be several statements. */
bool database_script(Database *database, const char *sql, GError **error);

void rows_free(Rows *rows);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rows, rows_free)

int rows_count(const Rows *rows);
bool rows_is_null(const Rows *rows, int row, int column);
bool rows_boolean(const Rows *rows, int row, int column);
/* A smallint, integer or bigint; 0 for null. A timestamptz is read with rows_time. */
int64_t rows_integer(const Rows *rows, int row, int column);
/* In microseconds since the epoch. */
int64_t rows_time(const Rows *rows, int row, int column);
Digest rows_digest(const Rows *rows, int row, int column);
/* A text or bytea, followed by a NUL, that lives as long as the rows; NULL for null. */
const char *rows_string(const Rows *rows, int row, int column);
size_t rows_size(const Rows *rows, int row, int column);

/* Appends a row in COPY's binary form. */
void copy_add_row(GByteArray *rows, const Value *values, size_t count);
/* `sql` is a COPY ... FROM STDIN (FORMAT binary). */
bool database_copy(Database *database, const char *sql, const GByteArray *rows, GError **error);
