/* Looks declarations up by name, for the few places where libclang gives only the text. */
#pragma once

#include "indexer/clang/walk.h"

/* A name that is looked up once the whole unit is known. */
typedef struct {
    const char *name;
    uint32_t kinds; /* that it can have outside a class */
    Place place;
    uint32_t roles;
    Enclosing enclosing;
    CXCursor declaration; /* that it stands in */
    Symbol *local;        /* if its function has one of that name by then */
} PendingName;

/* Each adds to the trace, so that units on a shared header find its names too. */
void names_add_declaration(Translation *translation, CXCursor declaration, const Symbol *symbol, Place name);
void names_add_using(Translation *translation, CXCursor using);

/* The rest need a sorted trace. */

/* Records those whose meaning is certain. */
void record_pending_names(const Walk *walk);

/* libclang shows nothing for a typedef that is named through `using std::string;`. Records those. */
void record_used_typedefs(Translation *translation);
