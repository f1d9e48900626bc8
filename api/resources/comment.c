#include "api/resources/comment.h"

#include "common/lexer.h"

/* Counts up to two, which is a blank line. */
static unsigned line_ends_between(Span text, uint32_t start, uint32_t end)
{
    unsigned count = 0;
    for (uint32_t i = start; i < end && count < 2; i++)
        count += text.bytes[i] == '\n' || (text.bytes[i] == '\r' && (i + 1 == text.size || text.bytes[i + 1] != '\n'));
    return count;
}

/* Doxygen's `<` says that a comment is about what comes before it. */
static bool points_back(Span text, Token comment)
{
    const char *start = text.bytes + comment.offset;
    return comment.length > 3 && strchr("/*!", start[2]) && start[3] == '<';
}

static bool is_one_of(Span text, Token token, const char *punctuation)
{
    return token.type == TOKEN_PUNCTUATION && text.bytes[token.offset] && strchr(punctuation, text.bytes[token.offset]);
}

/* Reads up to `start`, and leaves the run of comments that nothing parts from what starts there. Words may come
 * between, since an extent can start after `#define` or an attribute's macro. */
static Token read_leading(Span text, Lexer *lexer, uint32_t start, GArray *comments)
{
    uint32_t previous_end = 0;
    bool is_line_of_code = false, follows_code = false;
    for (Token token;; previous_end = token.offset + token.length) {
        token = lexer_next(lexer);
        unsigned line_ends = line_ends_between(text, previous_end, token.offset);
        is_line_of_code = is_line_of_code && line_ends == 0;
        if (line_ends > 1 || token.type == TOKEN_DIRECTIVE_END ||
            (token.offset < start && is_one_of(text, token, ";,{}")))
            g_array_set_size(comments, 0);
        if (token.type == TOKEN_END || token.offset >= start)
            return token;
        if (token.type != TOKEN_COMMENT) {
            is_line_of_code = follows_code = true;
            continue;
        }
        if (follows_code)
            g_array_set_size(comments, 0);
        follows_code = false;
        if (!is_line_of_code && !points_back(text, token))
            g_array_append_val(comments, token);
    }
}

/* From a token at or before `end`. A `///<` comment may go on for more lines. */
static void read_trailing(Span text, Lexer *lexer, Token token, uint32_t end, GArray *comments)
{
    while (token.type != TOKEN_END && (token.offset < end || is_one_of(text, token, ";,")))
        token = lexer_next(lexer);
    if (token.type != TOKEN_COMMENT || line_ends_between(text, end, token.offset) > points_back(text, token))
        return;
    do {
        g_array_append_val(comments, token);
        token = lexer_next(lexer);
    } while (token.type == TOKEN_COMMENT && points_back(text, token));
}

static void append_line(GString *doc, Span line)
{
    if (line.size && line.bytes[0] == ' ')
        line = (Span){line.bytes + 1, line.size - 1};
    while (line.size && g_ascii_isspace(line.bytes[line.size - 1]))
        line.size--;
    g_string_append_c(g_string_append_len(doc, line.bytes, (gssize)line.size), '\n');
}

static Span skip_any(Span text, const char *bytes)
{
    while (text.size && text.bytes[0] && strchr(bytes, text.bytes[0]))
        text = (Span){text.bytes + 1, text.size - 1};
    return text;
}

static void append_comment(GString *doc, Span text, Token comment)
{
    bool is_block = text.bytes[comment.offset + 1] == '*';
    Span rest = {text.bytes + comment.offset + 2, comment.length - 2};
    if (is_block && rest.size >= 2 && memcmp(rest.bytes + rest.size - 2, "*/", 2) == 0)
        for (rest.size -= 2; rest.size && rest.bytes[rest.size - 1] == '*';)
            rest.size--;
    rest = skip_any(skip_any(rest, is_block ? "*!" : "/!"), points_back(text, comment) ? "<" : "");
    for (const char *end; rest.size && (end = memchr(rest.bytes, '\n', rest.size));) {
        append_line(doc, (Span){rest.bytes, end - rest.bytes});
        rest = skip_any(skip_any((Span){end + 1, rest.bytes + rest.size - end - 1}, " \t"), "*");
    }
    append_line(doc, rest);
}

const char *comment_find(Arena *arena, Span text, uint32_t start, uint32_t end)
{
    Lexer lexer;
    lexer_init(&lexer, text.bytes, text.size, 0);
    g_autoptr(GArray) leading = g_array_new(false, false, sizeof(Token));
    g_autoptr(GArray) trailing = g_array_new(false, false, sizeof(Token));
    read_trailing(text, &lexer, read_leading(text, &lexer, start, leading), end, trailing);
    bool is_trailing = leading->len == 0 || (trailing->len && points_back(text, g_array_index(trailing, Token, 0)));
    const GArray *comments = is_trailing ? trailing : leading;

    GString *doc = arena_new_string(arena, 0);
    for (guint i = 0; i < comments->len; i++)
        append_comment(doc, text, g_array_index(comments, Token, i));
    return *g_strstrip(doc->str) ? doc->str : NULL;
}
