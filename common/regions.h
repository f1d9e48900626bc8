/* The comments and strings of a text, in order. All else is code, and so is all of a text in no known language. */
#pragma once

#include "common/kinds.h"
#include "common/scanner.h"
#include "common/text.h"

typedef struct {
    Language language;
    union {
        Lexer lexer; /* for C and C++ */
        Scanner scanner;
    };
} RegionCursor;

/* Starts at `offset`, which must not be inside a region. */
void regions_init(RegionCursor *cursor, Language language, const char *text, size_t size, size_t offset);
/* False if there are no more. */
bool regions_next(RegionCursor *cursor, Region *region);

/* Sets `open` in each of a text's chunks. */
void regions_note_open(Language language, const char *text, size_t size, Chunk *chunks, size_t count);
