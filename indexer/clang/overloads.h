/* What tells apart declarations of one name in one scope. The keys are the same in every unit. */
#pragma once

#include "indexer/clang/cursors.h"

#include <stdint.h>

/* 0 for a function that C could call by its name alone. A header's static has one key in both languages. */
uint64_t overload_key(CXCursor function, bool is_cxx, bool is_header_static);
uint64_t specialization_key(CXCursor record);
