/* What a file's own text says about how to compile it. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    GPtrArray *includes; /* the name in each #include, after its opening " or < */
    bool is_cxx;         /* it has code that only C++ allows, outside any test of __cplusplus */
} Hints;

/* A file that cannot be read gives no hints. */
void hints_init(Hints *hints, const char *path, const char *encoding);
void hints_release(Hints *hints);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Hints, hints_release)
