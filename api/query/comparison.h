/* The symbols that two versions of a project declare differently. Only the documents that differ are read. */
#pragma once

#include "api/query/selection.h"

typedef enum { OLD, NEW, SIDES } Side;

/* A place where one version declares or defines a symbol. */
typedef struct Declaration {
    Symbol symbol;
    const char *qualified_name, *signature;
    const char *path;
    Site site;
    struct Declaration *next; /* of the same symbol and version */
} Declaration;

/* An added symbol has no old side, and a removed one no new side. */
typedef struct {
    const Declaration *sides[SIDES];
} Alteration;

/* An array of Alteration. Each query asks for its snapshot alone. */
GArray *comparison_run(const Query *const queries[SIDES], uint32_t kinds, GError **error);
