/* The comments and strings of a text, in order. All else is code, and so is a quote that nothing closes. */
#pragma once

#include "common/lexer.h"
#include "common/syntax.h"

typedef struct {
    const Syntax *syntax;
    Lexer lexer;             /* holds the text and the place in it, whatever the language */
    uint32_t unclosed_until; /* no string opens before this */
    bool may_open[256];
} RegionCursor;

/* Starts at `offset`, which must be in code. */
void regions_init(RegionCursor *cursor, const Syntax *syntax, const char *text, size_t size, size_t offset);
/* False if there are no more. */
bool regions_next(RegionCursor *cursor, Region *region);

/* Sets `open` in each of a text's chunks. */
void regions_note_open(const Syntax *syntax, const char *text, size_t size, Chunk *chunks, size_t count);
