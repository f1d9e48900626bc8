#include "common/syntax.h"

#define SLASHES .line_comment = "//", .block_open = "/*", .block_close = "*/"
#define HASHES .line_comment = "#", .comments_are_words = true

enum { SYNTAX_PLAIN, SYNTAX_C, SYNTAX_CXX };

static const Syntax syntaxes[] = {
    [SYNTAX_PLAIN] = {"text plain txt", .files = ""},
    [SYNTAX_C] = {"c", "", .is_lexed = true},
    [SYNTAX_CXX] = {"c++ cxx cpp", "", .is_lexed = true},
    {"asm assembly", ".S .s .asm", SLASHES, .quotes = "\""},
    {"awk", ".awk", HASHES, .quotes = "\""},
    {"bazel starlark", ".bzl .bazel", .line_comment = "#", .quotes = "\"'", .has_triple_quotes = true},
    {"cmake", ".cmake CMakeLists.txt", HASHES, .quotes = "\""},
    {"csharp c#", ".cs", SLASHES, .quotes = "\"'"},
    {"css", ".css", .block_open = "/*", .block_close = "*/", .quotes = "\"'"},
    {"cuda", ".cu .cuh", .is_lexed = true},
    {"devicetree dts", ".dts .dtsi .dtso", SLASHES, .quotes = "\""},
    {"dockerfile docker", "Dockerfile", HASHES},
    {"fortran", ".f90 .f95 .F90", .line_comment = "!", .quotes = "\"'"},
    {"go golang", ".go", SLASHES, .quotes = "\"'", .long_quote = "`"},
    {"haskell", ".hs", .line_comment = "--", .block_open = "{-", .block_close = "-}", .quotes = "\""},
    {"html", ".html .htm", .block_open = "<!--", .block_close = "-->"},
    {"java", ".java", SLASHES, .quotes = "\"'", .has_triple_quotes = true},
    {"javascript js", ".js .mjs .cjs .jsx", SLASHES, .quotes = "\"'", .long_quote = "`"},
    {"json", ".json", .quotes = "\""},
    {"kconfig", "Kconfig", HASHES, .quotes = "\""},
    {"kotlin", ".kt .kts", SLASHES, .quotes = "\"'", .has_triple_quotes = true},
    {"lex flex", ".l", .block_open = "/*", .block_close = "*/", .quotes = "\""},
    {"linker ld", ".ld .lds", .block_open = "/*", .block_close = "*/", .quotes = "\""},
    {"lisp", ".el .lisp .scm", .line_comment = ";", .quotes = "\""},
    {"lua", ".lua", .line_comment = "--", .block_open = "--[[", .block_close = "]]", .quotes = "\"'"},
    {"m4 autoconf", ".m4 .ac", HASHES},
    {"make makefile", ".mk .mak .am Makefile makefile GNUmakefile Kbuild", HASHES},
    {"markdown md", ".md .markdown", .block_open = "<!--", .block_close = "-->"},
    {"meson", "meson.build", .line_comment = "#", .quotes = "'", .has_triple_quotes = true},
    {"objc objective-c", ".m .mm", .is_lexed = true},
    {"perl", ".pl .pm", HASHES, .quotes = "\"'"},
    {"php", ".php", SLASHES, .quotes = "\"'"},
    {"protobuf proto", ".proto", SLASHES, .quotes = "\"'"},
    {"python py", ".py .pyi", .line_comment = "#", .quotes = "\"'", .has_triple_quotes = true},
    {"rst restructuredtext", .files = ".rst"},
    {"ruby", ".rb", HASHES, .quotes = "\"'"},
    {"rust", ".rs", SLASHES, .quotes = "\""},
    {"scala", ".scala", SLASHES, .quotes = "\"", .has_triple_quotes = true},
    {"sh shell bash", ".sh .bash .zsh", HASHES, .quotes = "\"'"},
    {"sql", ".sql", .line_comment = "--", .block_open = "/*", .block_close = "*/", .quotes = "'"},
    {"swift", ".swift", SLASHES, .quotes = "\"", .has_triple_quotes = true},
    {"tablegen td", ".td", SLASHES, .quotes = "\""},
    {"tcl", ".tcl .exp", HASHES, .quotes = "\""},
    {"toml", ".toml", .line_comment = "#", .quotes = "\"'", .has_triple_quotes = true},
    {"typescript ts", ".ts .tsx", SLASHES, .quotes = "\"'", .long_quote = "`"},
    {"verilog", ".v .sv", SLASHES, .quotes = "\""},
    {"xml", ".xml .xsl .xsd .svg", .block_open = "<!--", .block_close = "-->"},
    {"yacc bison", ".y", SLASHES, .quotes = "\"'"},
    {"yaml yml", ".yaml .yml", HASHES, .quotes = "\""},
};

static bool lists(const char *list, const char *word, size_t size)
{
    for (const char *found = list; size > 0 && (found = memmem(found, strlen(found), word, size)); found++)
        if ((found == list || found[-1] == ' ') && (found[size] == ' ' || found[size] == '\0'))
            return true;
    return false;
}

static const Syntax *find_by_file(const char *word, size_t size)
{
    for (size_t i = 0; i < G_N_ELEMENTS(syntaxes); i++)
        if (lists(syntaxes[i].files, word, size))
            return &syntaxes[i];
    return NULL;
}

const Syntax *syntax_of(const char *path, Language language)
{
    if (language == LANGUAGE_C || language == LANGUAGE_CXX)
        return &syntaxes[language == LANGUAGE_C ? SYNTAX_C : SYNTAX_CXX];
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path, *suffix = strrchr(name, '.');
    const Syntax *syntax = find_by_file(name, strlen(name));
    if (!syntax && suffix)
        syntax = find_by_file(suffix, strlen(suffix));
    if (!syntax && suffix)
        syntax = find_by_file(name, strcspn(name, "."));
    return syntax ? syntax : &syntaxes[SYNTAX_PLAIN];
}

bool syntax_is_called(const Syntax *syntax, const char *name)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    return lists(syntax->names, lower, strlen(lower));
}

bool syntax_exists(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(syntaxes); i++)
        if (syntax_is_called(&syntaxes[i], name))
            return true;
    return false;
}
