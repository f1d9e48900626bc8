/* The stored relations between symbols, read from their terms. */
#pragma once

#include "api/read/term.h"

typedef struct {
    RelationKind kind;
    bool is_incoming;
} Bond;

#define BOND_BASES ((Bond){RELATION_DERIVES, false})
#define BOND_DERIVED ((Bond){RELATION_DERIVES, true})
#define BOND_OVERRIDDEN ((Bond){RELATION_OVERRIDES, false})
#define BOND_OVERRIDES ((Bond){RELATION_OVERRIDES, true})
#define BOND_TEMPLATES ((Bond){RELATION_SPECIALIZES, false})
#define BOND_SPECIALIZATIONS ((Bond){RELATION_SPECIALIZES, true})
#define BOND_TARGETS ((Bond){RELATION_HOLDS, false})
#define BOND_HOLDERS ((Bond){RELATION_HOLDS, true})

typedef enum { REACH_DIRECT, REACH_ALL } Reach;

/* Fetches the terms of the symbols, and of those that the bond leads to. */
bool ties_fetch(Terms *terms, const GPtrArray *symbols, Bond bond, Reach reach, GError **error);
/* The Symbols that the bond leads to, once ties_fetch() has run for it. The caller owns the array. */
GPtrArray *ties_follow(const Terms *terms, const Symbol *symbol, Bond bond, Reach reach);
