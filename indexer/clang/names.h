/* Looks declarations up by name, for the few places where libclang gives only the text. */
#pragma once

#include "indexer/clang/symbols.h"

/* Each adds to the trace, so that units on a shared header find its names too. */
void names_add_declaration(Translation *translation, CXCursor declaration, const Symbol *symbol, Place name);
void names_add_using(Translation *translation, const Symbol *alias, Place name);

/* The rest need a sorted trace. */

/* What the name means at the declaration: a member of an enclosing class, or the project's one thing of that name in
 * the nearest enclosing namespace. NULL if that is not certain. */
Symbol *names_look_up(Translation *translation, CXCursor declaration, const char *name, bool is_function);

/* libclang shows nothing for a typedef that is named through `using std::string;`. Records those. */
void record_used_typedefs(Translation *translation);
