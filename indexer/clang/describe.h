/* A declaration's signature, type and layout. */
#pragma once

#include "indexer/clang/symbols.h"

/* The symbol as this declaration gives it. No initializer, default argument or body is quoted. */
SymbolDescription describe(Translation *translation, const Symbol *symbol, CXCursor declaration);

/* The declaration without its body, but with its attributes. */
char *print_with_attributes(CXCursor declaration);
/* The signature is the head of the #define whose name is there, and never its body. */
SymbolDescription describe_macro(Translation *translation, const Symbol *symbol, Spot name);
