/* Which field or variable a function's address is stored in. */
#pragma once

#include "indexer/clang/walk.h"

/* `frame` names the function, in an assignment or an initializer or neither. */
void record_holder(const Frame *frame, Symbol *function);
