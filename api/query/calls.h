/* Calls, which reach a function by name, through a method that it overrides, or through a pointer that holds it. */
#pragma once

#include "api/query/walk.h"

/* The calls that lead to the chosen symbols, to the request's depth. */
bool select_callers_of(const Query *query, const Choice *choice, Selection *selection, GError **error);

/* Adds a link's call, with an edge to `callee` unless that is NULL. */
void selection_add_call(Selection *selection, const Link *link, const Symbol *callee);
