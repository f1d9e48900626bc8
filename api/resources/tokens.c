#include "api/resources/tokens.h"

#include "api/page/present.h"
#include "common/scanner.h"
#include "common/spelling.h"

typedef enum { CLASS_COMMENT, CLASS_STRING, CLASS_NUMBER, CLASS_KEYWORD, CLASS_DIRECTIVE, CLASS_COUNT } TokenClass;

typedef struct {
    const Source *source;
    LineRange range;
    json_t *lists[CLASS_COUNT];
    uint32_t line; /* that the ruler measures; 0 at first */
    Ruler ruler;
} Painter;

static void paint(Painter *painter, TokenClass class, Token token)
{
    const Lines *lines = &painter->source->lines;
    uint32_t end = token.offset + token.length;
    for (uint32_t line = MAX(lines_position(lines, token.offset).line, painter->range.first);
         line <= painter->range.last && lines->starts[line - 1] < end; line++) {
        if (painter->line != line)
            painter->ruler = (Ruler){.text = source_line(painter->source, painter->line = line)};
        uint32_t start = MAX(token.offset, lines->starts[line - 1]);
        AnswerMatch match = ruler_measure(&painter->ruler, start - lines->starts[line - 1] + 1, end - start);
        const uint32_t triple[] = {line, match.column, match.length};
        for (size_t i = 0; i < G_N_ELEMENTS(triple) && match.length; i++)
            json_array_append_new(painter->lists[class], json_integer(triple[i]));
    }
}

/* CLASS_COUNT for none. */
static TokenClass classify(Language language, const char *text, Token token, TokenType before)
{
    switch (token.type) {
    case TOKEN_COMMENT:
        return CLASS_COMMENT;
    case TOKEN_STRING:
        return CLASS_STRING;
    case TOKEN_NUMBER:
        return CLASS_NUMBER;
    case TOKEN_DIRECTIVE:
        return CLASS_DIRECTIVE;
    case TOKEN_IDENTIFIER:
        if (before == TOKEN_DIRECTIVE)
            return CLASS_DIRECTIVE;
        return spelling_is_keyword(language, text + token.offset, token.length) ? CLASS_KEYWORD : CLASS_COUNT;
    default:
        return CLASS_COUNT;
    }
}

json_t *tokens_value(const Source *source, Language language, LineRange range)
{
    static const char *const names[CLASS_COUNT] = {"comment", "string", "number", "keyword", "directive"};
    Painter painter = {source, .range = range};
    json_t *value = json_object();
    for (TokenClass class = 0; class < CLASS_COUNT; class++)
        json_object_set_new(value, names[class], painter.lists[class] = json_array());
    if (language == LANGUAGE_OTHER || range.first > range.last)
        return value;

    Lexer lexer;
    Scanner scanner;
    if (language_is_c_or_cxx(language))
        lexer_init(&lexer, source->bytes.bytes, source->bytes.size, 0);
    else
        scanner_init(&scanner, language, source->bytes.bytes, source->bytes.size);
    for (TokenType before = TOKEN_END;;) {
        Token token = language_is_c_or_cxx(language) ? lexer_next(&lexer) : scanner_next(&scanner);
        if (token.type == TOKEN_END || token.offset >= source->lines.starts[range.last])
            return value;
        TokenClass class = classify(language, source->bytes.bytes, token, before);
        if (class != CLASS_COUNT)
            paint(&painter, class, token);
        before = token.type == TOKEN_COMMENT ? before : token.type;
    }
}
