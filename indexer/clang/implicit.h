/* The C++ calls that nobody spells. Only the project's own functions are recorded so. */
#pragma once

#include "indexer/clang/walk.h"

void record_call_at(const Walk *walk, CXSourceLocation location, Symbol *function, uint32_t roles);
/* `functions` holds Symbols, and may be NULL. */
void record_calls_at(const Walk *walk, CXSourceLocation location, const GPtrArray *functions, bool may_dispatch);

/* A call that the expression makes without naming it. It stands at the variable being initialized, if there is one. */
void record_implicit_call(const Frame *expression, Symbol *function, uint32_t roles);
/* For a CallExpr: a constructor, what a generated member calls, and the destructor of a temporary. */
void record_call(const Frame *frame);
/* For one that the tree does not show. */
void record_unseen_construction(Walk *walk, CXCursor constructor, CXSourceLocation location);
void record_deletion(const Frame *frame);
/* For a declaration: a variable's destructor, a loop's begin and end, what a constructor or destructor adds. */
void record_implicit_calls(const Frame *frame);
/* Whether the compiler wrote the expression, to give a range-for's variable its value. */
bool is_in_range_for_header(const Frame *frame);
