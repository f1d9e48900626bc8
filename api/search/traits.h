/* What a search can tell of a file without reading it. */
#pragma once

#include "api/read/query.h"

/* As `path:` has it: a substring, or a glob for the path or any tail of it. */
bool path_resembles(const char *path, const char *pattern, bool ignores_case);

/* A value of `type:` that is ready to be tried on many files. */
typedef struct {
    Language language;
    const char *suffix, *other_suffix; /* of prose and data, which have no Language; else NULL */
} FileType;

/* False if nothing is called so. */
bool type_find(const char *name, FileType *type);
bool type_includes(const FileType *type, File file);

/* Whether it looks like a test, or like generated or vendored code. */
bool path_is_peripheral(const char *path);
