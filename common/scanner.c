#include "common/scanner.h"

#include "common/lines.h"

/* Enough for '\u{10FFFF}'. */
#define CHARACTER_MAX_BYTES 12
#define TAB_WIDTH 8

void scanner_init(Scanner *scanner, Language language, const char *text, size_t size)
{
    uint32_t first = byte_order_mark_size(text, size);
    *scanner = (Scanner){language_grammar(language)->enclosures, text, size, first, .offset = first};
    for (int i = 0; i < MAX_ENCLOSURES && scanner->enclosures[i].opening; i++)
        scanner->openers[(uint8_t)scanner->enclosures[i].opening[0]] |= 1U << i;
}

/* Past the end of the text, a line end. */
static inline char byte_at(const Scanner *scanner, uint32_t offset)
{
    return offset < scanner->size ? scanner->text[offset] : '\n';
}

static inline bool is_line_end(char byte)
{
    return byte == '\n' || byte == '\r';
}

static inline bool is_blank(char byte)
{
    return byte == ' ' || byte == '\t';
}

static inline bool is_in_word(const Scanner *scanner, uint32_t offset)
{
    char byte = byte_at(scanner, offset);
    return g_ascii_isalnum(byte) || byte == '_' ||
           ((uint8_t)byte >= 128 && !wide_space_size(scanner->text, scanner->size, offset));
}

static uint32_t word_end(const Scanner *scanner, uint32_t offset)
{
    while (is_in_word(scanner, offset))
        offset++;
    return offset;
}

static uint32_t line_end(const Scanner *scanner, uint32_t offset)
{
    while (!is_line_end(byte_at(scanner, offset)))
        offset++;
    return offset;
}

static uint32_t blanks_end(const Scanner *scanner, uint32_t offset)
{
    while (is_blank(byte_at(scanner, offset)))
        offset++;
    return offset;
}

static uint32_t blanks_start(const Scanner *scanner, uint32_t offset)
{
    while (offset > scanner->first && is_blank(scanner->text[offset - 1]))
        offset--;
    return offset;
}

static bool is_written_at(const Scanner *scanner, uint32_t offset, const char *text)
{
    for (; *text; text++, offset++)
        if (offset >= scanner->size || scanner->text[offset] != *text)
            return false;
    return true;
}

static bool may_open(const Scanner *scanner, const Enclosure *enclosure, uint32_t start)
{
    if (!is_written_at(scanner, start, enclosure->opening))
        return false;
    if (enclosure->flags & ENCLOSURE_LINE_START) {
        uint32_t indent = blanks_start(scanner, start);
        return indent == scanner->first || is_line_end(scanner->text[indent - 1]);
    }
    return !(enclosure->flags & ENCLOSURE_WORD_START) || start == scanner->first ||
           g_ascii_isspace(scanner->text[start - 1]) || scanner->text[start - 1] == ';';
}

/* The width of the blanks before `offset`. */
static uint32_t indent_before(const Scanner *scanner, uint32_t offset)
{
    uint32_t width = 0;
    for (uint32_t i = blanks_start(scanner, offset); i < offset; i++)
        width += scanner->text[i] == '\t' ? TAB_WIDTH - width % TAB_WIDTH : 1;
    return width;
}

/* The first line of the body says how deep it is. */
static uint32_t indented_end(const Scanner *scanner, uint32_t body)
{
    uint32_t end = blanks_end(scanner, body), depth = 0;
    if (!is_line_end(byte_at(scanner, end)))
        return 0;
    while (end < scanner->size) {
        uint32_t text = blanks_end(scanner, end + 1);
        if (!is_line_end(byte_at(scanner, text))) {
            uint32_t indent = indent_before(scanner, text);
            if (indent < MAX(depth, 1))
                break;
            depth = depth ? depth : indent;
        }
        end = line_end(scanner, text);
    }
    return MIN(end, scanner->size);
}

/* Notes the word of `<<EOF` or `<<-'end'`. One without quotes must be in capitals, since `<<` also shifts. */
static uint32_t open_here_document(Scanner *scanner, uint32_t offset)
{
    offset = blanks_end(scanner, offset + (byte_at(scanner, offset) == '-' || byte_at(scanner, offset) == '~'));
    char quote = byte_at(scanner, offset);
    bool is_quoted = quote == '"' || quote == '\'' || quote == '\\';
    uint32_t word = offset + is_quoted, end = word_end(scanner, word);
    if (end == word || !(is_quoted || g_ascii_isupper(quote) || quote == '_') || byte_at(scanner, end) == ')')
        return 0;
    scanner->here_word = word;
    scanner->here_length = end - word;
    return MIN(end + (is_quoted && byte_at(scanner, end) == quote), scanner->size);
}

static uint32_t here_document_end(Scanner *scanner, uint32_t end)
{
    uint32_t length = scanner->here_length;
    scanner->here_length = 0;
    while (end < scanner->size) {
        uint32_t text = blanks_end(scanner, end + 1);
        end = line_end(scanner, text);
        if (end - text == length && memcmp(scanner->text + text, scanner->text + scanner->here_word, length) == 0)
            break;
    }
    return MIN(end, scanner->size);
}

static uint32_t character_end(const Scanner *scanner, uint32_t body)
{
    char first = byte_at(scanner, body);
    uint32_t end = body + (first == '\\' ? 2 : g_utf8_skip[(uint8_t)first]);
    while (first == '\\' && end < body + CHARACTER_MAX_BYTES && byte_at(scanner, end) != '\'')
        end++;
    return byte_at(scanner, end) == '\'' ? end + 1 : 0;
}

static uint32_t closed_end(const Scanner *scanner, const Enclosure *enclosure, uint32_t offset)
{
    unsigned flags = enclosure->flags, depth = 1;
    while (offset < scanner->size) {
        char byte = scanner->text[offset];
        if (byte == *enclosure->closing && is_written_at(scanner, offset, enclosure->closing)) {
            offset += strlen(enclosure->closing);
            if (--depth == 0)
                return offset;
        } else if (flags & ENCLOSURE_NESTS && is_written_at(scanner, offset, enclosure->opening)) {
            offset += strlen(enclosure->opening);
            depth++;
        } else if (flags & ENCLOSURE_ONE_LINE && is_line_end(byte)) {
            return 0;
        } else if (flags & ENCLOSURE_ESCAPES && byte == '\\') {
            offset += 2 + is_written_at(scanner, offset + 1, "\r\n");
        } else {
            offset++;
        }
    }
    return flags & ENCLOSURE_ONE_LINE ? 0 : scanner->size;
}

/* 0 if it turns out not to be one. */
static uint32_t enclosure_end(Scanner *scanner, const Enclosure *enclosure, uint32_t start)
{
    uint32_t body = start + strlen(enclosure->opening);
    if (enclosure->flags & ENCLOSURE_INDENTED)
        return indented_end(scanner, body);
    if (enclosure->flags & ENCLOSURE_HERE)
        return start > 0 && scanner->text[start - 1] == '<' ? 0 : open_here_document(scanner, body);
    if (enclosure->flags & ENCLOSURE_CHARACTER)
        return character_end(scanner, body);
    return enclosure->closing ? closed_end(scanner, enclosure, body) : line_end(scanner, body);
}

static inline Token take(Scanner *scanner, TokenType type, uint32_t start, uint32_t end)
{
    scanner->offset = end;
    return (Token){type, start, end - start};
}

Token scanner_next(Scanner *scanner)
{
    for (uint32_t start = scanner->offset, end; start < scanner->size; start++) {
        char byte = scanner->text[start];
        if (scanner->here_length && is_line_end(byte))
            return take(scanner, TOKEN_STRING, start, here_document_end(scanner, start));
        const Enclosure *enclosure = scanner->enclosures;
        for (unsigned bits = scanner->openers[(uint8_t)byte]; bits; bits >>= 1, enclosure++)
            if (bits & 1 && may_open(scanner, enclosure, start) && (end = enclosure_end(scanner, enclosure, start)))
                return take(scanner, enclosure->type, start, end);
        if (is_in_word(scanner, start))
            return take(scanner, g_ascii_isdigit(byte) ? TOKEN_NUMBER : TOKEN_IDENTIFIER, start,
                        word_end(scanner, start));
        /* An escaped mark opens nothing. So a quote that its line does not close is the line's last. */
        if (byte == '\\' && g_ascii_ispunct(byte_at(scanner, start + 1)))
            return take(scanner, TOKEN_PUNCTUATION, start, start + 2);
        if ((uint8_t)byte >= 128)
            start += wide_space_size(scanner->text, scanner->size, start) - 1;
        else if (!g_ascii_isspace(byte))
            return take(scanner, TOKEN_PUNCTUATION, start, start + 1);
    }
    return take(scanner, TOKEN_END, scanner->size, scanner->size);
}
