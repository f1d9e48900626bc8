/* The calls that a range-for makes. */
#pragma once

#include "indexer/clang/walk.h"

/* Records begin, end and the iterator's operators at the loop's variable. */
void record_range_calls(const Frame *variable);
