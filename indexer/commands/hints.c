#include "indexer/commands/hints.h"

#include "common/decoding.h"
#include "common/lexer.h"

typedef struct {
    Hints *hints;
    Lexer lexer;
    int depth;     /* of conditionals */
    int cxx_depth; /* of the one that tests __cplusplus, or 0 */
} Scan;

static void add_include(Scan *scan, Token name)
{
    if (name.type != TOKEN_STRING || name.length < 3)
        return;
    char *include = g_strndup(scan->lexer.text + name.offset, name.length - 1);
    g_ptr_array_add(scan->hints->includes, include);
    if (!scan->cxx_depth && (!strchr(include, '.') || g_str_has_suffix(include, ".hpp")))
        scan->hints->is_cxx = true;
}

static void read_directive(Scan *scan)
{
    Lexer *lexer = &scan->lexer;
    Token token = lexer_next_code(lexer);
    bool opens = token_is(lexer, token, "if") || token_is(lexer, token, "ifdef") || token_is(lexer, token, "ifndef");
    bool is_test = opens || token_is(lexer, token, "elif");
    scan->depth += opens;
    if (token_is(lexer, token, "endif")) {
        if (scan->depth-- == scan->cxx_depth)
            scan->cxx_depth = 0;
    } else if (token_is(lexer, token, "include") || token_is(lexer, token, "import")) {
        token = lexer_next_code(lexer);
        add_include(scan, token);
    }
    for (; token.type != TOKEN_DIRECTIVE_END && token.type != TOKEN_END; token = lexer_next_code(lexer))
        if (is_test && !scan->cxx_depth && token_is(lexer, token, "__cplusplus"))
            scan->cxx_depth = scan->depth;
}

/* C may use these words as names, so what stands around them decides. */
static bool starts_cxx(Lexer ahead, Token before, Token word)
{
    if (token_is(&ahead, before, "struct"))
        return false;
    Token next = lexer_next_code(&ahead);
    if (token_is(&ahead, word, "template"))
        return token_is(&ahead, next, "<");
    if (token_is(&ahead, word, "extern"))
        return token_is(&ahead, next, "\"C\"");
    if (next.type == TOKEN_IDENTIFIER)
        return token_is(&ahead, word, "namespace") || token_is(&ahead, word, "class") ||
               token_is(&ahead, word, "using") || token_is(&ahead, word, "virtual");
    if (!token_is(&ahead, next, ":"))
        return false;
    return token_is(&ahead, word, "public") ||
           (token_is(&ahead, word, "std") && token_is(&ahead, lexer_next_code(&ahead), ":"));
}

void hints_init(Hints *hints, const char *path, const char *encoding)
{
    *hints = (Hints){.includes = g_ptr_array_new_with_free_func(g_free)};
    g_autofree char *text = NULL;
    gsize size = 0;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) || !(text = read_text(path, encoding, &size, NULL)))
        return;
    bool language_is_open = g_str_has_suffix(path, ".h");
    Scan scan = {.hints = hints};
    lexer_init(&scan.lexer, text, size, 0);
    for (Token before = {0}, token; (token = lexer_next_code(&scan.lexer)).type != TOKEN_END; before = token) {
        if (token.type == TOKEN_DIRECTIVE)
            read_directive(&scan);
        else if (token.type == TOKEN_IDENTIFIER && language_is_open && !hints->is_cxx && !scan.cxx_depth &&
                 strchr("cenpstuv", text[token.offset]))
            hints->is_cxx = starts_cxx(scan.lexer, before, token);
    }
}

void hints_release(Hints *hints)
{
    g_ptr_array_unref(hints->includes);
}
