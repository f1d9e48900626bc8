/* What a file's own text says about how to compile it. */
#pragma once

#include "indexer/tree/tree.h"

typedef struct {
    GPtrArray *includes; /* the name in each #include, after its opening " or < */
    bool is_cxx;         /* it has code that only C++ allows, outside any test of __cplusplus */
    bool is_guarded;
} Hints;

/* A file that cannot be read gives no hints. */
void hints_init(Hints *hints, const char *path, const char *encoding);
/* The same, but the TreeFile keeps them, so that a later run need not read it. */
void hints_of_file(Hints *hints, TreeFile *file, const Scope *scope);
void hints_release(Hints *hints);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Hints, hints_release)
