/* The C++ calls that nobody spells, and the relations that only an instantiation shows. Only the project's own
 * functions are recorded so. */
#pragma once

#include "indexer/clang/walk.h"

Implicit *implicit_new(void);
void implicit_free(Implicit *implicit);

/* A call that the expression makes without naming it. It stands at the variable being initialized, if there is one. */
void record_implicit_call(const Frame *expression, Symbol *function, uint32_t roles);
/* For a CallExpr, if it calls a constructor. */
void record_construction(const Frame *frame);
void record_deletion(const Frame *frame);
/* For a declaration: a variable's destructor, a loop's begin and end, what a constructor or destructor adds. */
void record_implicit_calls(const Frame *frame);
/* Whether the compiler wrote the expression, to give a range-for's variable its value. */
bool is_in_range_for_header(const Frame *frame);

/* For a use of a library function, if it is one like make_unique or emplace. */
void record_forwarded_constructors(const Frame *frame, CXCursor function, const Symbol *symbol);
/* Marks as kept what a library's instantiated function uses of the project. */
void keep_what_library_calls(Walk *walk, CXCursor function);

void record_overrides(Walk *walk, CXCursor method);
/* The bases and overrides of an instantiated class, as its template's. */
void record_instance_relations(Walk *walk, CXType type);
