/* Enough of a symbol to find the rest: its name leads to its term. */
#pragma once

#include "api/support/arena.h"
#include "common/facts.h"

typedef struct {
    uint64_t id;
    const char *name;
    int32_t project; /* where it was met; part of its identity only if it is SYMBOL_PRIVATE */
    uint16_t kind, flags;
} Symbol;

/* For tables whose keys point to a Symbol. */
guint symbol_hash(const void *symbol);
gboolean symbol_equal(const void *a, const void *b);

/* Symbols without repeats, in the order that they were added. */
typedef struct {
    Arena *arena;
    GPtrArray *list;
    GHashTable *members;
} SymbolSet;

SymbolSet *symbol_set_new(Arena *arena);
/* True if it is new. The symbol must outlive the set. */
bool symbol_set_add(SymbolSet *set, const Symbol *symbol);
/* Adds a copy if it is new, and returns the member. */
const Symbol *symbol_set_add_copy(SymbolSet *set, Symbol symbol);

static inline bool symbol_set_has(const SymbolSet *set, const Symbol *symbol)
{
    return g_hash_table_contains(set->members, symbol);
}

/* Borrows the name from the facts. */
static inline Symbol symbol_from_facts(const Facts *facts, uint32_t index, int32_t project)
{
    const SymbolRecord *record = &facts->symbols[index];
    return (Symbol){record->id, facts_string(facts, record->name), project, record->kind, record->flags};
}

/* A list node that lives in the arena. */
const GSList *symbols_prepend(Arena *arena, const GSList *list, const Symbol *symbol);
