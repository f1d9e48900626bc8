#include "indexer/sharing/directives.h"

Token directive_skip(Lexer *lexer, Token token)
{
    while (token.type != TOKEN_DIRECTIVE_END && token.type != TOKEN_END)
        token = lexer_next(lexer);
    return token;
}

static Word word_of(const Lexer *lexer, Token token, uint16_t flags)
{
    return (Word){macro_name(lexer->text + token.offset, token.length), token.offset, MIN(token.length, UINT16_MAX),
                  flags};
}

static bool is_parameter(const GArray *parameters, uint64_t name)
{
    for (guint i = 0; i < parameters->len; i++)
        if (g_array_index(parameters, uint64_t, i) == name)
            return true;
    return false;
}

static Token scan_body(Directives *directives, Lexer *lexer, Token token, const GArray *parameters)
{
    char before = '\0';
    uint32_t start = token.offset;
    while (token.type != TOKEN_DIRECTIVE_END) {
        Token next = lexer_next_code(lexer);
        char after = token_sign(lexer, next);
        bool is_pasted =
            before == '#' || (after == '#' && next.offset + 1 < lexer->size && lexer->text[next.offset + 1] == '#');
        if (token.type == TOKEN_IDENTIFIER && !is_pasted) {
            bool is_alone = token.offset == start && next.type == TOKEN_DIRECTIVE_END;
            Word word = word_of(lexer, token, (after == '(' ? WORD_CALLED : 0) | (is_alone ? WORD_ALONE : 0));
            if (!is_parameter(parameters, word.name))
                g_array_append_val(directives->body_words, word);
        }
        before = token_sign(lexer, token);
        token = next;
    }
    return token;
}

static Token scan_define(Directives *directives, Lexer *lexer, uint32_t start, GArray *parameters)
{
    Token name = lexer_next_code(lexer);
    if (name.type != TOKEN_IDENTIFIER)
        return name;
    Define define = {.name = word_of(lexer, name, 0),
                     .start = start,
                     .body = name.offset + name.length,
                     .first_word = directives->body_words->len};
    g_array_set_size(parameters, 0);

    Token token = lexer_next_code(lexer);
    define.is_function_like = token_sign(lexer, token) == '(' && token.offset == define.body;
    for (bool is_open = define.is_function_like; is_open && token.type != TOKEN_DIRECTIVE_END;) {
        if (token.type == TOKEN_IDENTIFIER) {
            uint64_t parameter = word_of(lexer, token, 0).name;
            g_array_append_val(parameters, parameter);
        }
        is_open = token_sign(lexer, token) != ')';
        define.body = token.offset + token.length;
        token = lexer_next_code(lexer);
    }
    token = scan_body(directives, lexer, token, parameters);
    define.end = token.offset;
    define.word_count = directives->body_words->len - define.first_word;
    g_array_append_val(directives->defines, define);
    return token;
}

static Token scan_tests(Directives *directives, Lexer *lexer, uint16_t flags)
{
    Token token;
    while ((token = lexer_next_code(lexer)).type != TOKEN_DIRECTIVE_END) {
        if (token.type == TOKEN_IDENTIFIER && !token_is(lexer, token, "defined")) {
            Word word = word_of(lexer, token, flags);
            g_array_append_val(directives->tests, word);
        }
    }
    return token;
}

static bool starts_with(const Lexer *lexer, Token token, const char *prefix)
{
    return token.length >= strlen(prefix) && memcmp(lexer->text + token.offset, prefix, strlen(prefix)) == 0;
}

static void scan_directive(Directives *directives, Lexer *lexer, uint32_t start, GArray *parameters)
{
    Token token = lexer_next_code(lexer);
    if (token_is(lexer, token, "define")) {
        token = scan_define(directives, lexer, start, parameters);
    } else if (starts_with(lexer, token, "if") || starts_with(lexer, token, "elif")) {
        token = scan_tests(directives, lexer, 0);
    } else if (token_is(lexer, token, "undef")) {
        token = scan_tests(directives, lexer, WORD_UNDEF);
    } else if (token_is(lexer, token, "pragma")) {
        token = lexer_next_code(lexer);
        directives->is_pragma_once |= token_is(lexer, token, "once");
    }
    directive_skip(lexer, token);
}

static uint64_t find_guard(const Directives *directives, uint32_t first_code)
{
    if (directives->tests->len == 0 || directives->defines->len == 0)
        return 0;
    const Word *test = &g_array_index(directives->tests, Word, 0);
    const Define *define = &g_array_index(directives->defines, Define, 0);
    bool is_guard = test->name == define->name.name && test->offset < define->start && define->start < first_code &&
                    !(test->flags & WORD_UNDEF);
    return is_guard ? test->name : 0;
}

Directives *directives_scan(const char *text, size_t size)
{
    Directives *directives = g_new(Directives, 1);
    *directives = (Directives){
        .defines = g_array_new(false, false, sizeof(Define)),
        .body_words = g_array_new(false, false, sizeof(Word)),
        .tests = g_array_new(false, false, sizeof(Word)),
        .braced = g_array_new(false, false, sizeof(uint32_t)),
    };
    g_autoptr(GArray) parameters = g_array_new(false, false, sizeof(uint64_t));
    uint32_t first_code = UINT32_MAX;
    int depth = 0;
    Lexer lexer;
    lexer_init(&lexer, text, size, 0);
    for (Token token; (token = lexer_next_code(&lexer)).type != TOKEN_END;) {
        if (token.type == TOKEN_DIRECTIVE) {
            if (depth > 0)
                g_array_append_val(directives->braced, token.offset);
            scan_directive(directives, &lexer, token.offset, parameters);
            continue;
        }
        first_code = MIN(first_code, token.offset);
        char character = token_sign(&lexer, token);
        depth += (character == '{') - (character == '}');
    }
    directives->guard = find_guard(directives, first_code);
    return directives;
}

void directives_free(Directives *directives)
{
    g_array_unref(directives->defines);
    g_array_unref(directives->body_words);
    g_array_unref(directives->tests);
    g_array_unref(directives->braced);
    g_free(directives);
}

static int compare_offsets(const void *left, const void *right)
{
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

static int compare_define_with_offset(const void *define, const void *offset)
{
    return compare_offsets(&((const Define *)define)->name.offset, offset);
}

const Define *directives_find_define(const Directives *directives, uint32_t name_offset)
{
    guint index;
    if (!g_array_binary_search(directives->defines, &name_offset, compare_define_with_offset, &index))
        return NULL;
    return &g_array_index(directives->defines, Define, index);
}

bool directives_is_braced(const Directives *directives, uint32_t offset)
{
    return g_array_binary_search(directives->braced, &offset, compare_offsets, NULL);
}
