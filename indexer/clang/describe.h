/* A declaration's signature, type and layout. */
#pragma once

#include "indexer/clang/symbols.h"

/* The symbol as this declaration gives it. No initializer, default argument or body is quoted. */
SymbolDescription describe(Translation *translation, const Symbol *symbol, CXCursor declaration);

/* The declaration without its body, but with its attributes. */
char *print_with_attributes(CXCursor declaration);
