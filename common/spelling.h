/* Hits by spelling: the identifiers of a text that its facts do not cover. They are derived, never stored in facts. */
#pragma once

#include "common/facts.h"
#include "common/language.h"

typedef struct {
    Position at;
    uint32_t offset; /* of the name in the text */
    uint16_t length;
    uint16_t roles; /* ROLE_SPELLED, with ROLE_REFERENCE and perhaps ROLE_CALL, or with ROLE_DEFINITION */
    uint16_t kind;  /* KIND_MACRO for the name of a #define, else KIND_NONE */
    bool is_in_directive;
} SpelledHit;

/* Appends SpelledHits in order of position. LANGUAGE_OTHER has none. */
void spelling_find(const char *text, size_t size, const Lines *lines, const Facts *facts, Language language,
                   GArray *hits);

/* The word is not empty. */
bool spelling_is_keyword(Language language, const char *word, size_t size);
