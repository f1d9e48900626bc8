/* Which files on disk belong to the project, and under what path. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define BUILD_PREFIX "@build/"
/* Starts the name of any run's temporary directory, which is left out. */
#define SCRATCH_PREFIX "refdex-scratch-"

typedef struct {
    char *root;          /* a real path */
    char *build;         /* the real path of the compile database's directory if that is outside the root, or NULL */
    GStrv excludes;      /* globs, as in git's pathspecs, that also exclude what lies below a match; never NULL */
    const char *project; /* its name, which goes into the ids of what a file keeps to itself */
    char *encoding;      /* of its files that have no byte order mark; NULL for UTF-8 */
} Scope;

/* The project's path for a real path. NULL if it is outside, excluded, or has the name of a secret. Reads no file. */
char *scope_project_path(const Scope *scope, const char *real_path);
char *scope_real_path(const Scope *scope, const char *project_path);

/* What follows the directory and its slash, or NULL if the path is not below it. Goes by the names alone. */
const char *path_below(const char *directory, const char *path);

/* Whether the path's last part is left out, given that its directory is not. */
bool scope_leaves_out(const Scope *scope, const char *project_path, bool is_directory);

typedef enum {
    SOURCE_OTHER,
    SOURCE_C,
    SOURCE_CXX,
    SOURCE_HEADER,   /* .h, .hpp and the like: may be parsed alone */
    SOURCE_FRAGMENT, /* .inc, .def, .inl and the like: C or C++ that makes sense only where it is included */
} SourceType;

/* Goes by the name alone. */
SourceType source_type_of(const char *path);
