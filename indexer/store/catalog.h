/* What a database holds, for `refdex status` and `refdex drop`. `connection` is a libpq connection string. */
#pragma once

#include <gio/gio.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    char *path;    /* NULL for a batch of headers */
    char *failure; /* NULL if it has a result */
    uint32_t errors;
} TroubledUnit;

typedef struct {
    char *name;
    bool is_default; /* it answers when a query names no version */
    char *root;
    char *commit;                                  /* or NULL */
    int64_t indexed;                               /* in microseconds since the epoch */
    uint32_t clean, with_errors, spelled, skipped; /* files */
    uint64_t source_bytes;
    uint32_t units;
    GArray *troubled; /* of TroubledUnit: the failed ones, then those with errors, by path */
} VersionStatus;

/* Shards that wait for the others. */
typedef struct {
    char *version;
    uint32_t stored, total;
} RoundStatus;

typedef struct {
    char *name;
    uint64_t stored_bytes; /* of all its versions, without the database's own indexes */
    GArray *versions;      /* of VersionStatus, by name */
    GArray *rounds;        /* of RoundStatus */
} ProjectStatus;

/* A GArray of ProjectStatus by name, which owns all that they hold. Empty if there is no schema yet. */
GArray *catalog_list(const char *connection, GError **error);

/* Drops a version, or with NULL the project, and all that only it used. A project goes with its last version.
 * ERROR_NOT_FOUND if there is no such thing. */
bool catalog_drop(const char *connection, const char *project, const char *version, GCancellable *cancellable,
                  GError **error);
