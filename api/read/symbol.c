#include "api/read/symbol.h"

#include <string.h>

guint symbol_hash(const void *symbol)
{
    return (guint)((const Symbol *)symbol)->id;
}

gboolean symbol_equal(const void *a, const void *b)
{
    const Symbol *left = a, *right = b;
    return left->id == right->id &&
           (left->project == right->project || !((left->flags | right->flags) & SYMBOL_PRIVATE));
}

SymbolSet *symbol_set_new(Arena *arena)
{
    SymbolSet *set = arena_allocate(arena, sizeof *set);
    *set = (SymbolSet){arena, arena_new_pointers(arena), arena_new_table(arena, symbol_hash, symbol_equal)};
    return set;
}

bool symbol_set_add(SymbolSet *set, const Symbol *symbol)
{
    if (symbol_set_has(set, symbol))
        return false;
    g_hash_table_add(set->members, (Symbol *)symbol);
    g_ptr_array_add(set->list, (Symbol *)symbol);
    return true;
}

const Symbol *symbol_set_add_copy(SymbolSet *set, Symbol symbol)
{
    Symbol *member = g_hash_table_lookup(set->members, &symbol);
    if (!member) {
        member = arena_allocate(set->arena, sizeof *member);
        *member = symbol;
        member->name = arena_copy(set->arena, symbol.name, strlen(symbol.name));
        symbol_set_add(set, member);
    }
    return member;
}

const GSList *symbols_prepend(Arena *arena, const GSList *list, const Symbol *symbol)
{
    GSList *node = arena_allocate(arena, sizeof *node);
    *node = (GSList){(Symbol *)symbol, (GSList *)list};
    return node;
}
