/* What the project's code causes a library's templates to call. */
#pragma once

#include "indexer/clang/walk.h"

/* For a use of a library function: if it is one like make_unique or emplace, the constructors behind it. */
void record_forwarded_constructors(const Frame *frame, CXCursor function, const Symbol *symbol);
/* Marks as kept what a library's instantiated function uses of the project. */
void keep_what_library_calls(Walk *walk, CXCursor function);
