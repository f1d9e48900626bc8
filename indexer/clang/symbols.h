/*
 * Which symbol a declaration is.
 *
 * An id hashes the id of the enclosing scope, the name, what tells overloads and specializations apart and, for what a
 * file keeps to itself, that file's path. No offset goes into it, so edits elsewhere leave it alone, and any one unit
 * can compute it. An instantiation is the symbol of its template.
 */
#pragma once

#include "indexer/clang/classify.h"

typedef struct Symbol Symbol;
struct Symbol {
    SymbolDescription description; /* no name for an unnamed scope, which is never recorded */
    CXCursor cursor;               /* its first declaration, or null for a symbol that comes from a trace */
    const Symbol *named_scope;     /* itself or the nearest ancestor that qualified names show; NULL at the top */
    Spot declared;
    bool is_specialization; /* explicit or partial */
    bool is_described;
    /* The facts that it was last added to, and its index there. */
    const File *last_file;
    uint32_t last_index;
};

Symbols *symbols_new(void);
void symbols_free(Symbols *symbols);

/* NULL for what is not a symbol, such as a lambda's methods or a compiler's builtin. */
Symbol *symbol_of(Translation *translation, CXCursor declaration);
/* The one symbol with that id, made from the description if it is new. */
Symbol *symbol_by_id(Translation *translation, const SymbolDescription *description);
/* The symbol that a trace's record stands for. */
Symbol *symbol_of_definition(Translation *translation, const Trace *trace, const Definition *definition);

/* Locals, arguments, labels and template parameters belong to the declaration being walked, and same-named ones are
 * numbered in it. Returns the owner before, to be set again afterwards. */
Symbol *symbols_set_owner(Translation *translation, Symbol *owner);
/* The owner's latest local of that name, or NULL. */
Symbol *symbols_find_local(Translation *translation, const char *name);

uint64_t macro_id(const char *name, const File *file);
