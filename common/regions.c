#include "common/regions.h"

void regions_init(RegionCursor *cursor, const Syntax *syntax, const char *text, size_t size, size_t offset)
{
    *cursor = (RegionCursor){.syntax = syntax};
    lexer_init(&cursor->lexer, text, size, offset);
    for (const char *byte = syntax->is_lexed ? "/\"'#" : syntax->quotes; byte && *byte; byte++)
        cursor->may_open[(uint8_t)*byte] = true;
    const char *openings[] = {syntax->line_comment, syntax->block_open, syntax->long_quote};
    for (size_t i = 0; i < G_N_ELEMENTS(openings); i++)
        if (openings[i])
            cursor->may_open[(uint8_t)*openings[i]] = true;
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
static Region lex_at(Lexer *lexer, uint32_t offset)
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
    Role role = token.type == TOKEN_COMMENT ? ROLE_COMMENT : token.type == TOKEN_STRING ? ROLE_STRING : ROLE_CODE;
    return (Region){token.offset, token.offset + token.length, role};
}

static bool is_at(const Lexer *lexer, uint32_t offset, const char *mark)
{
    return mark && strlen(mark) <= lexer->size - offset && memcmp(lexer->text + offset, mark, strlen(mark)) == 0;
}

static bool ends_line(const Lexer *lexer, uint32_t offset)
{
    return offset >= lexer->size || lexer->text[offset] == '\n' || lexer->text[offset] == '\r';
}

/* The offset after the closing mark, or else the end of the text. */
static uint32_t block_end(const Lexer *lexer, uint32_t offset, const char *closing, bool has_escapes)
{
    for (; offset < lexer->size; offset += 1 + (has_escapes && lexer->text[offset] == '\\'))
        if (lexer->text[offset] == *closing && is_at(lexer, offset, closing))
            return offset + strlen(closing);
    return lexer->size;
}

static Region quoted_at(RegionCursor *cursor, uint32_t start)
{
    const Lexer *lexer = &cursor->lexer;
    char quote = lexer->text[start];
    const char triple[] = {quote, quote, quote, '\0'};
    if (cursor->syntax->has_triple_quotes && is_at(lexer, start, triple))
        return (Region){start, block_end(lexer, start + 3, triple, true), ROLE_STRING};
    if (start >= cursor->unclosed_until) {
        uint32_t end = start + 1;
        while (!ends_line(lexer, end) && lexer->text[end] != quote)
            end += 1 + (lexer->text[end] == '\\' && !ends_line(lexer, end + 1));
        if (!ends_line(lexer, end))
            return (Region){start, end + 1, ROLE_STRING};
        cursor->unclosed_until = end;
    }
    return (Region){start, start + 1, ROLE_CODE};
}

static Region scan_at(RegionCursor *cursor, uint32_t start)
{
    const Syntax *syntax = cursor->syntax;
    const Lexer *lexer = &cursor->lexer;
    if (is_at(lexer, start, syntax->block_open))
        return (Region){start, block_end(lexer, start + strlen(syntax->block_open), syntax->block_close, false),
                        ROLE_COMMENT};
    if (is_at(lexer, start, syntax->line_comment) &&
        (!syntax->comments_are_words || start <= byte_order_mark_size(lexer->text, lexer->size) ||
         g_ascii_isspace(lexer->text[start - 1]))) {
        uint32_t end = start;
        while (!ends_line(lexer, end))
            end++;
        return (Region){start, end, ROLE_COMMENT};
    }
    if (is_at(lexer, start, syntax->long_quote))
        return (Region){start, block_end(lexer, start + strlen(syntax->long_quote), syntax->long_quote, false),
                        ROLE_STRING};
    if (syntax->quotes && strchr(syntax->quotes, lexer->text[start]))
        return quoted_at(cursor, start);
    return (Region){start, start + 1, ROLE_CODE};
}

bool regions_next(RegionCursor *cursor, Region *region)
{
    Lexer *lexer = &cursor->lexer;
    const uint8_t *text = (const uint8_t *)lexer->text;
    do {
        uint32_t offset = lexer->offset, size = lexer->size;
        while (offset < size && !cursor->may_open[text[offset]])
            offset++;
        if (offset >= size) {
            lexer->offset = size;
            return false;
        }
        *region = cursor->syntax->is_lexed ? lex_at(lexer, offset) : scan_at(cursor, offset);
        lexer->offset = MAX(region->end, offset + 1);
    } while (region->role == ROLE_CODE);
    return true;
}

void regions_note_open(const Syntax *syntax, const char *text, size_t size, Chunk *chunks, size_t count)
{
    RegionCursor cursor;
    regions_init(&cursor, syntax, text, size, 0);
    Region region = {0};
    for (size_t i = 1; i < count; i++) {
        while (region.end <= chunks[i].offset)
            if (!regions_next(&cursor, &region))
                return;
        if (region.start < chunks[i].offset)
            chunks[i].open = region;
    }
}
