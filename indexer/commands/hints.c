#include "indexer/commands/hints.h"

#include "common/decoding.h"
#include "indexer/sharing/directives.h"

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
    if (source_type_of(path) == SOURCE_HEADER) {
        g_autoptr(Directives) directives = directives_scan(text, size);
        hints->is_guarded = directives->guard || directives->is_pragma_once;
    }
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

/* As text, they are a line of flags, and a line for each include. */
void hints_of_file(Hints *hints, TreeFile *file, const Scope *scope)
{
    if (!file->hints) {
        g_autofree char *path = scope_real_path(scope, file->path);
        g_auto(Hints) found;
        hints_init(&found, path, scope->encoding);
        GString *text = g_string_new(NULL);
        g_string_printf(text, "-%s%s", found.is_cxx ? "+" : "", found.is_guarded ? "g" : "");
        for (guint i = 0; i < found.includes->len; i++)
            g_string_append_printf(text, "\n%s", g_strdelimit(found.includes->pdata[i], "\n", ' '));
        file->hints = g_string_free(text, false);
    }
    g_auto(GStrv) lines = g_strsplit(file->hints, "\n", 0);
    *hints = (Hints){g_ptr_array_new_with_free_func(g_free), strchr(*lines, '+') != NULL, strchr(*lines, 'g') != NULL};
    for (char **line = lines + 1; *line; line++)
        if (**line)
            g_ptr_array_add(hints->includes, g_strdup(*line));
}

void hints_release(Hints *hints)
{
    g_ptr_array_unref(hints->includes);
}
