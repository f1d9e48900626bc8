/* The languages whose identifiers are found by spelling: how their files are named, and how they write comments and
 * strings. Prose and data are LANGUAGE_OTHER. */
#pragma once

#include "common/lexer.h"

/* A row of the table in language.c. The numbers are stored. */
typedef uint8_t Language;
enum { LANGUAGE_OTHER, LANGUAGE_C, LANGUAGE_CXX, LANGUAGE_LIMIT = 64 };

static inline bool language_is_c_or_cxx(Language language)
{
    return language == LANGUAGE_C || language == LANGUAGE_CXX;
}

typedef enum {
    ENCLOSURE_ESCAPES = 1 << 0,   /* a backslash hides the next byte */
    ENCLOSURE_ONE_LINE = 1 << 1,  /* it is no enclosure unless its line closes it */
    ENCLOSURE_CHARACTER = 1 << 2, /* or unless it holds one character: a quote may also start a lifetime or a symbol */
    ENCLOSURE_NESTS = 1 << 3,
    ENCLOSURE_WORD_START = 1 << 4, /* it opens only after white space, */
    ENCLOSURE_LINE_START = 1 << 5, /* or only as the first thing on a line */
    ENCLOSURE_HERE = 1 << 6,       /* a here-document, which a word after the opening closes */
    ENCLOSURE_INDENTED = 1 << 7,   /* the opening is alone on its line, and deeper lines follow */
} EnclosureFlag;

/* One way to write a comment or a string. */
typedef struct {
    TokenType type;
    const char *opening;
    const char *closing; /* NULL for the end of the line */
    unsigned flags;
} Enclosure;

#define MAX_ENCLOSURES 8

typedef struct {
    const char *name;
    const char *parser;                   /* of Universal Ctags, or NULL */
    const char *files;                    /* words: `.suffix`, a whole name, or `!interpreter` */
    Enclosure enclosures[MAX_ENCLOSURES]; /* the first that fits wins; C and C++ have common/lexer.h instead */
    const char *keywords;                 /* words, or NULL */
} Grammar;

const Grammar *language_grammar(Language language);

/* Goes by the name, and then by a `#!` line. The caller knows better for the usual names of C and C++. */
Language language_of_file(const char *path, const char *text, size_t size);

/* NULL for LANGUAGE_OTHER. */
const char *language_name(Language language);
/* Takes a name or a suffix without its dot, in any case. LANGUAGE_OTHER if there is none. */
Language language_from_name(const char *name);
