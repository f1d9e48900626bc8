/* The queries whose answers have the one shape. Each adds what it finds to the selection. */
#pragma once

#include "api/query/selection.h"

typedef bool Selector(const Query *query, Selection *selection, GError **error);

Selector select_definitions, select_references;
Selector select_symbols, select_search;
Selector select_callers, select_callees, select_call_path;
Selector select_bases, select_derived, select_overrides, select_overridden, select_targets, select_members,
    select_specializations;
Selector select_unreferenced;
Selector select_includes, select_includers;
Selector select_impact, select_changes;
