/* Finds the comment that documents a declaration. */
#pragma once

#include "api/support/unicode.h"

/*
 * The comments just above the declaration that lies between two offsets of a C or C++ text, or else the one that trails
 * it on its last line; without their markers, and in the arena. NULL if there is none.
 */
const char *comment_find(Arena *arena, Span text, uint32_t start, uint32_t end);
