#include "common/lexer.h"

#include "common/lines.h"

/* What a byte can start. Those from BYTE_DIGIT on continue an identifier. */
typedef enum {
    BYTE_OTHER,
    BYTE_SPACE,
    BYTE_LINE_END,
    BYTE_BACKSLASH,
    BYTE_SLASH,
    BYTE_QUOTE,
    BYTE_HASH,
    BYTE_LESS,
    BYTE_WIDE, /* a letter, unless it starts a wide space */
    BYTE_DOT,
    BYTE_DIGIT,
    BYTE_LETTER,
} ByteClass;

/* clang-format off */
static const uint8_t byte_classes[256] = {
    [0] = BYTE_SPACE, [' '] = BYTE_SPACE, ['\t'] = BYTE_SPACE, ['\v'] = BYTE_SPACE, ['\f'] = BYTE_SPACE,
    ['\n'] = BYTE_LINE_END, ['\r'] = BYTE_LINE_END,
    ['\\'] = BYTE_BACKSLASH, ['/'] = BYTE_SLASH, ['"'] = BYTE_QUOTE, ['\''] = BYTE_QUOTE,
    ['#'] = BYTE_HASH, ['<'] = BYTE_LESS, ['.'] = BYTE_DOT,
    ['0' ... '9'] = BYTE_DIGIT,
    ['a' ... 'z'] = BYTE_LETTER, ['A' ... 'Z'] = BYTE_LETTER, ['_'] = BYTE_LETTER, ['$'] = BYTE_LETTER,
    [0x80 ... 0xC1] = BYTE_LETTER, [0xC2] = BYTE_WIDE, [0xC3 ... 0xE2] = BYTE_LETTER, [0xE3] = BYTE_WIDE,
    [0xE4 ... 0xFF] = BYTE_LETTER,
};
/* clang-format on */

/* How near a directive is to a place where `<` opens a header's name. */
enum { HEADER_NAME_NO, HEADER_NAME_AFTER_HASH, HEADER_NAME_AFTER_HAS_INCLUDE, HEADER_NAME_NEXT };

#define RAW_DELIMITER_MAX 16

/* Past the end of the text, a line end. */
static inline char byte_at(const Lexer *lexer, uint32_t offset)
{
    return offset < lexer->size ? lexer->text[offset] : '\n';
}

static inline ByteClass class_at(const Lexer *lexer, uint32_t offset)
{
    return byte_classes[(uint8_t)byte_at(lexer, offset)];
}

/* Given a backslash, the offset after the line continuation that it starts, or 0. */
static uint32_t continuation_end(const Lexer *lexer, uint32_t offset)
{
    do
        offset++;
    while (class_at(lexer, offset) == BYTE_SPACE);
    if (offset >= lexer->size || class_at(lexer, offset) != BYTE_LINE_END)
        return 0;
    return MIN(offset + 1 + (lexer->text[offset] == '\r' && byte_at(lexer, offset + 1) == '\n'), lexer->size);
}

static uint32_t line_comment_end(const Lexer *lexer, uint32_t offset)
{
    while (class_at(lexer, offset) != BYTE_LINE_END) {
        uint32_t continued = lexer->text[offset] == '\\' ? continuation_end(lexer, offset) : 0;
        offset = continued ? continued : offset + 1;
    }
    return offset;
}

static uint32_t block_comment_end(const Lexer *lexer, uint32_t start)
{
    for (uint32_t offset = start + 3; offset < lexer->size; offset++) {
        const char *slash = memchr(lexer->text + offset, '/', lexer->size - offset);
        if (!slash)
            break;
        offset = slash - lexer->text;
        uint32_t before = offset - 1;
        while (before > start + 2 && class_at(lexer, before) == BYTE_LINE_END)
            before--;
        if (before != offset - 1)
            before = lexer->text[before] == '\\' ? before - 1 : start;
        if (before > start + 1 && lexer->text[before] == '*')
            return offset + 1;
    }
    return lexer->size;
}

/* The offset after the literal or header name that opens at `start`, or 0 if its line does not close it. */
static uint32_t quoted_end(Lexer *lexer, uint32_t start)
{
    char opening = lexer->text[start], closing = opening == '<' ? '>' : opening;
    uint32_t *unclosed_until = &lexer->unclosed_until[(opening == '\'') + 2 * (opening == '<')];
    if (start < *unclosed_until)
        return 0;

    uint32_t offset = start + 1;
    while (class_at(lexer, offset) != BYTE_LINE_END) {
        char byte = lexer->text[offset];
        if (byte == closing)
            return offset + 1;
        uint32_t continued = byte == '\\' ? continuation_end(lexer, offset) : 0;
        offset = continued ? continued : offset + 1 + (byte == '\\');
    }
    *unclosed_until = offset;
    return 0;
}

/* 0 if no delimiter and parenthesis follow the quote. */
static uint32_t raw_string_end(const Lexer *lexer, uint32_t quote)
{
    char closing[RAW_DELIMITER_MAX + 2] = ")";
    uint32_t length = 1;
    for (char byte; (byte = byte_at(lexer, quote + length)) != '('; closing[length++] = byte)
        if (length > RAW_DELIMITER_MAX || !g_ascii_isgraph(byte) || strchr(")\\\"", byte))
            return 0;
    uint32_t body = quote + length + 1;
    closing[length++] = '"';
    const char *end = memmem(lexer->text + body, lexer->size - body, closing, length);
    return end ? (uint32_t)(end - lexer->text) + length : lexer->size;
}

/* Given an identifier that touches a quote, the end of the literal that it is a prefix of, or 0. */
static uint32_t prefixed_literal_end(Lexer *lexer, uint32_t start, uint32_t quote)
{
    bool is_raw = lexer->text[quote - 1] == 'R' && lexer->text[quote] == '"';
    Token encoding = {TOKEN_IDENTIFIER, start, quote - start - is_raw};
    if (encoding.length > 0 && !token_is(lexer, encoding, "L") && !token_is(lexer, encoding, "u") &&
        !token_is(lexer, encoding, "U") && !token_is(lexer, encoding, "u8"))
        return 0;
    return is_raw ? raw_string_end(lexer, quote) : quoted_end(lexer, quote);
}

static uint32_t number_end(const Lexer *lexer, uint32_t offset)
{
    for (offset++;; offset++) {
        char byte = byte_at(lexer, offset);
        if (byte_classes[(uint8_t)byte] >= BYTE_DOT)
            continue;
        char before = g_ascii_tolower(lexer->text[offset - 1]);
        bool is_exponent_sign = (byte == '+' || byte == '-') && (before == 'e' || before == 'p');
        bool is_separator = byte == '\'' && g_ascii_isxdigit(byte_at(lexer, offset + 1));
        if (!is_exponent_sign && !is_separator)
            return offset;
    }
}

static uint8_t next_header_name_state(const Lexer *lexer, Token token)
{
    if (token.type == TOKEN_PUNCTUATION)
        return lexer->header_name_state == HEADER_NAME_AFTER_HAS_INCLUDE && lexer->text[token.offset] == '('
                   ? HEADER_NAME_NEXT
                   : HEADER_NAME_NO;
    if (lexer->header_name_state == HEADER_NAME_AFTER_HASH)
        return token_is(lexer, token, "include") || token_is(lexer, token, "include_next") ||
                       token_is(lexer, token, "import") || token_is(lexer, token, "embed")
                   ? HEADER_NAME_NEXT
                   : HEADER_NAME_NO;
    return token_is(lexer, token, "__has_include") || token_is(lexer, token, "__has_include_next")
               ? HEADER_NAME_AFTER_HAS_INCLUDE
               : HEADER_NAME_NO;
}

static inline Token take(Lexer *lexer, TokenType type, uint32_t start, uint32_t end)
{
    lexer->offset = end;
    return (Token){type, start, end - start};
}

static inline Token take_code(Lexer *lexer, TokenType type, uint32_t start, uint32_t end)
{
    Token token = take(lexer, type, start, end);
    lexer->at_line_start = false;
    if (lexer->in_directive)
        lexer->header_name_state = next_header_name_state(lexer, token);
    return token;
}

static inline Token take_word(Lexer *lexer, uint32_t start)
{
    uint32_t end = start + 1, literal_end;
    while (class_at(lexer, end) >= BYTE_DIGIT ||
           (class_at(lexer, end) == BYTE_WIDE && !wide_space_size(lexer->text, lexer->size, end)))
        end++;
    if (class_at(lexer, end) == BYTE_QUOTE && (literal_end = prefixed_literal_end(lexer, start, end)))
        return take_code(lexer, TOKEN_STRING, start, literal_end);
    return take_code(lexer, TOKEN_IDENTIFIER, start, end);
}

void lexer_init(Lexer *lexer, const char *text, size_t size, size_t offset)
{
    size_t first = byte_order_mark_size(text, size);
    *lexer = (Lexer){.text = text, .size = size, .offset = CLAMP(offset, first, size)};
    uint32_t indent = lexer->offset;
    while (indent > first && class_at(lexer, indent - 1) == BYTE_SPACE)
        indent--;
    lexer->at_line_start = indent == first || class_at(lexer, indent - 1) == BYTE_LINE_END;
}

Token lexer_next(Lexer *lexer)
{
    for (uint32_t start = lexer->offset, end;; start++) {
        while (class_at(lexer, start) == BYTE_SPACE)
            start++;
        switch (class_at(lexer, start)) {
        case BYTE_LETTER:
            return take_word(lexer, start);
        case BYTE_WIDE:
            if (!(end = wide_space_size(lexer->text, lexer->size, start)))
                return take_word(lexer, start);
            start += end - 1;
            continue;
        case BYTE_LINE_END:
            lexer->at_line_start = true;
            if (lexer->in_directive) {
                lexer->in_directive = false;
                lexer->header_name_state = HEADER_NAME_NO;
                return take(lexer, TOKEN_DIRECTIVE_END, start, start);
            }
            if (start >= lexer->size)
                return take(lexer, TOKEN_END, start, start);
            continue;
        case BYTE_BACKSLASH:
            if (!(end = continuation_end(lexer, start)))
                break;
            start = end - 1;
            continue;
        case BYTE_SLASH:
            if (byte_at(lexer, start + 1) == '*')
                return take(lexer, TOKEN_COMMENT, start, block_comment_end(lexer, start));
            if (byte_at(lexer, start + 1) == '/')
                return take(lexer, TOKEN_COMMENT, start, line_comment_end(lexer, start));
            break;
        case BYTE_LESS:
            if (lexer->header_name_state == HEADER_NAME_NEXT && (end = quoted_end(lexer, start)))
                return take_code(lexer, TOKEN_STRING, start, end);
            break;
        case BYTE_QUOTE:
            if ((end = quoted_end(lexer, start)))
                return take_code(lexer, TOKEN_STRING, start, end);
            break;
        case BYTE_HASH:
            if (!lexer->at_line_start)
                break;
            lexer->at_line_start = false;
            lexer->in_directive = true;
            lexer->header_name_state = HEADER_NAME_AFTER_HASH;
            return take(lexer, TOKEN_DIRECTIVE, start, start + 1);
        case BYTE_DOT:
            if (class_at(lexer, start + 1) == BYTE_DIGIT)
                return take_code(lexer, TOKEN_NUMBER, start, number_end(lexer, start));
            break;
        case BYTE_DIGIT:
            return take_code(lexer, TOKEN_NUMBER, start, number_end(lexer, start));
        default:
            break;
        }
        return take_code(lexer, TOKEN_PUNCTUATION, start, start + 1);
    }
}

Token lexer_next_code(Lexer *lexer)
{
    Token token;
    do
        token = lexer_next(lexer);
    while (token.type == TOKEN_COMMENT);
    return token;
}
