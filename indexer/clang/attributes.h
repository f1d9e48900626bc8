/* Attributes, of which libclang shows only the place: the names in their arguments, and those that keep a symbol in
 * use. */
#pragma once

#include "indexer/clang/walk.h"

/* A name in an attribute, which is looked up once the whole unit is known. */
typedef struct {
    const char *name;
    Place place;
    uint32_t roles;
    Enclosing enclosing;
    CXCursor declaration; /* that has the attribute */
    Symbol *local;        /* if its function has one of that name by then */
} PendingName;

void record_attribute(const Frame *frame);
/* Needs a sorted trace. */
void record_pending_names(const Walk *walk);
