#include "common/regions.h"

static bool is_lexed(Language language)
{
    return language == LANGUAGE_C || language == LANGUAGE_CXX;
}

void regions_init(RegionCursor *cursor, Language language, const char *text, size_t size, size_t offset)
{
    cursor->language = language;
    if (is_lexed(language)) {
        lexer_init(&cursor->lexer, text, size, offset);
    } else {
        scanner_init(&cursor->scanner, language, text, size);
        cursor->scanner.offset = language == LANGUAGE_OTHER ? size : CLAMP(offset, cursor->scanner.offset, size);
    }
}

static bool is_word_byte(char byte)
{
    return g_ascii_isalnum(byte) || byte == '_';
}

static bool starts_line(const Lexer *lexer, uint32_t offset)
{
    while (offset > 0 && (lexer->text[offset - 1] == ' ' || lexer->text[offset - 1] == '\t'))
        offset--;
    return offset <= byte_order_mark_size(lexer->text, lexer->size) || g_ascii_isspace(lexer->text[offset - 1]);
}

/* The lexer sees only the tokens that could matter, which is several times as fast as all of them. */
static Token lex_at(Lexer *lexer, uint32_t offset)
{
    bool is_hash = lexer->text[offset] == '#';
    uint32_t start = offset;
    /* A quote may follow a prefix, or separate digits. */
    while (!is_hash && lexer->text[offset] != '/' && start > lexer->offset && is_word_byte(lexer->text[start - 1]))
        start--;
    lexer->offset = start;
    lexer->in_directive = false;
    lexer->header_name_state = 0;
    lexer->at_line_start = is_hash && starts_line(lexer, offset);

    Token token;
    do
        token = lexer_next(lexer);
    while (token.type != TOKEN_COMMENT && token.type != TOKEN_STRING && token.type != TOKEN_END &&
           (lexer->offset <= offset || lexer->header_name_state));
    return token;
}

static Token lex_onward(Lexer *lexer)
{
    static const bool may_open[256] = {['/'] = true, ['"'] = true, ['\''] = true, ['#'] = true};
    uint32_t offset = lexer->offset;
    while (offset < lexer->size && !may_open[(uint8_t)lexer->text[offset]])
        offset++;
    return offset < lexer->size ? lex_at(lexer, offset) : (Token){.type = TOKEN_END};
}

bool regions_next(RegionCursor *cursor, Region *region)
{
    for (;;) {
        Token token = is_lexed(cursor->language) ? lex_onward(&cursor->lexer) : scanner_next(&cursor->scanner);
        if (token.type == TOKEN_END)
            return false;
        if (token.type == TOKEN_COMMENT || token.type == TOKEN_STRING) {
            *region = (Region){token.offset, token.offset + token.length,
                               token.type == TOKEN_COMMENT ? ROLE_COMMENT : ROLE_STRING};
            return true;
        }
    }
}

void regions_note_open(Language language, const char *text, size_t size, Chunk *chunks, size_t count)
{
    RegionCursor cursor;
    regions_init(&cursor, language, text, size, 0);
    Region region = {0};
    for (size_t i = 1; i < count; i++) {
        while (region.end <= chunks[i].offset)
            if (!regions_next(&cursor, &region))
                return;
        if (region.start < chunks[i].offset)
            chunks[i].open = region;
    }
}
