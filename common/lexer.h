/*
 * Splits C and C++ text into tokens without preprocessing it. Any bytes are valid input.
 *
 * It knows line continuations between tokens and inside comments and literals, raw strings, encoding prefixes, digit
 * separators, and `$` and bytes above 127 in identifiers. A byte order mark is skipped. A quote that its line does not
 * close (prose in `#if 0`) is punctuation, so it hides nothing.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef enum {
    TOKEN_END,
    TOKEN_IDENTIFIER, /* keywords too */
    TOKEN_NUMBER,
    TOKEN_STRING, /* a string or character literal, or the <name> of an #include or __has_include */
    TOKEN_COMMENT,
    TOKEN_PUNCTUATION,   /* a single byte */
    TOKEN_DIRECTIVE,     /* the # that opens a directive; the directive's name is the next identifier */
    TOKEN_DIRECTIVE_END, /* empty; every directive has one, even at the end of the text */
} TokenType;

typedef struct {
    TokenType type;
    uint32_t offset;
    uint32_t length;
} Token;

/* A plain value: copy it to look ahead. */
typedef struct {
    const char *text;
    uint32_t size;
    uint32_t offset;
    bool at_line_start;
    bool in_directive;
    uint8_t header_name_state;
    uint32_t unclosed_until[3]; /* for ", ' and <: where the last search for its end failed */
} Lexer;

/* Starts at `offset`, which is 0 or the start of a token. The text needs no terminator. */
void lexer_init(Lexer *lexer, const char *text, size_t size, size_t offset);
Token lexer_next(Lexer *lexer);
/* The next token that is not a comment. */
Token lexer_next_code(Lexer *lexer);

/* The size of the no-break or ideographic space at the offset, or 0. Compilers take these for white space. */
static inline uint32_t wide_space_size(const char *text, size_t size, size_t offset)
{
    if (size - offset >= 2 && memcmp(text + offset, "\xC2\xA0", 2) == 0)
        return 2;
    return size - offset >= 3 && memcmp(text + offset, "\xE3\x80\x80", 3) == 0 ? 3 : 0;
}

/* Whether the token is spelled exactly so. */
static inline bool token_is(const Lexer *lexer, Token token, const char *spelling)
{
    return token.length == strlen(spelling) && memcmp(lexer->text + token.offset, spelling, token.length) == 0;
}

/* The character of a punctuation token, else NUL. */
static inline char token_sign(const Lexer *lexer, Token token)
{
    return token.type == TOKEN_PUNCTUATION ? lexer->text[token.offset] : '\0';
}
