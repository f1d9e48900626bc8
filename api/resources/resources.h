/* The endpoints whose answers have a shape of their own. */
#pragma once

#include "api/read/query.h"
#include "api/reply.h"

typedef bool Resource(const Query *query, Reply *reply, GError **error);

Resource serve_health, serve_specification, serve_specification_as_json, serve_projects, serve_diagnostics;
Resource serve_raw, serve_file, serve_outline, serve_tree;
Resource serve_symbol;
Resource serve_history, serve_annotate, serve_diff;
