/* Lists the identifiers and overloads that shared headers use, against which the units on them are checked. */
#pragma once

#include "indexer/clang/walk.h"

/* Adds to the trace every active identifier but those in macro bodies, which count where the macro is used. Comes after
 * the syntax tree's facts. */
void collect_uses(Translation *translation);

/* `frame` names the function, which is not a member. */
void note_function_use(const Frame *frame, CXCursor function, const Symbol *symbol, bool is_call);
void note_only_candidate(const Frame *frame, CXCursor function, const Symbol *symbol);

/* A rough hash of its parameters' types, equal for all functions that the same arguments fit exactly. 0 for a template.
 */
uint32_t parameter_shape(CXCursor function);
/* A hash of the name of the class, or class template, that is its first parameter; 0 for any other type. */
uint32_t parameter_head(CXCursor function);
