/* Splits the text of a language other than C and C++ into identifiers, comments, strings and single bytes of
 * punctuation, by its Grammar. Any bytes are valid input, and the time is linear. */
#pragma once

#include "common/language.h"

typedef struct {
    const Enclosure *enclosures;
    const char *text;
    uint32_t size, first, offset;
    uint8_t openers[256]; /* by first byte, a bit for each enclosure */

    /* The here-document that starts on the next line. */
    uint32_t here_word, here_length;
} Scanner;

void scanner_init(Scanner *scanner, Language language, const char *text, size_t size);
Token scanner_next(Scanner *scanner);
