/* Attributes, of which libclang shows only the place: the names in their arguments, and those that keep a symbol in
 * use. */
#pragma once

#include "indexer/clang/walk.h"

void record_attribute(const Frame *frame);
