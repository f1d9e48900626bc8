/* Hits by spelling: the identifiers of a C or C++ text that no parse resolved. They are derived, never stored in facts.
 */
#pragma once

#include "common/facts.h"

typedef struct {
    Position at;
    uint32_t offset; /* of the name in the text */
    uint16_t length;
    uint16_t roles; /* ROLE_SPELLED, with ROLE_REFERENCE and perhaps ROLE_CALL, or with ROLE_DEFINITION */
    Kind kind;      /* KIND_MACRO for the name of a #define, else KIND_NONE */
} SpelledHit;

/* Appends SpelledHits in order of position. `is_cxx` makes C++'s keywords keywords. */
void spelling_find(const char *text, size_t size, const Lines *lines, const Facts *facts, bool is_cxx, GArray *hits);
