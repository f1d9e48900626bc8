/* The preprocessor directives of one file, read from its text alone, whether or not a parse carries them out. */
#pragma once

#include "common/hash.h"
#include "common/lexer.h"

#include <glib.h>

typedef enum {
    WORD_CALLED = 1 << 0, /* before a `(` */
    WORD_ALONE = 1 << 1,  /* a whole macro body, so it is called wherever that macro is */
    WORD_UNDEF = 1 << 2,
} WordFlag;

/* An identifier that may name a macro. */
typedef struct {
    uint64_t name; /* macro_name() */
    uint32_t offset;
    uint16_t length;
    uint16_t flags;
} Word;

typedef struct {
    Word name;
    uint32_t start, body, end; /* offsets of the #, of what follows the parameters, and of the end */
    uint32_t first_word, word_count;
    bool is_function_like;
} Define;

typedef struct {
    GArray *defines;    /* of Define */
    GArray *body_words; /* of Word: without parameters and the operands of ## */
    GArray *tests;      /* of Word: in conditions and in #undef */
    GArray *braced;     /* of uint32_t: the offsets of directives that stand inside braces */
    uint64_t guard;     /* the macro that opens the file with #ifndef and #define, or 0 */
    bool is_pragma_once;
} Directives;

static inline uint64_t macro_name(const char *text, size_t length)
{
    return hash_bytes(0, text, length);
}

Directives *directives_scan(const char *text, size_t size);
void directives_free(Directives *directives);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Directives, directives_free)

/* The #define whose name is at that offset, or NULL. */
const Define *directives_find_define(const Directives *directives, uint32_t name_offset);
bool directives_is_braced(const Directives *directives, uint32_t offset);

/* Reads up to and including the end of the directive that `token` belongs to, and returns that end. */
Token directive_skip(Lexer *lexer, Token token);
