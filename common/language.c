#include "common/language.h"

#include "common/lines.h"

#define INTERPRETER_LINE_MAX_BYTES 128

/* clang-format off */
#define LINE(opening) {TOKEN_COMMENT, opening, NULL, 0}
#define BLOCK(opening, closing, flags) {TOKEN_COMMENT, opening, closing, flags}
#define QUOTE(mark) {TOKEN_STRING, mark, mark, ENCLOSURE_ESCAPES | ENCLOSURE_ONE_LINE}
#define LONG_QUOTE(mark) {TOKEN_STRING, mark, mark, ENCLOSURE_ESCAPES}
#define PLAIN_QUOTE(mark) {TOKEN_STRING, mark, mark, ENCLOSURE_ONE_LINE}
#define RAW(opening, closing) {TOKEN_STRING, opening, closing, 0}
#define CHARACTER {TOKEN_STRING, "'", "'", ENCLOSURE_ESCAPES | ENCLOSURE_ONE_LINE | ENCLOSURE_CHARACTER}
#define HERE_DOCUMENT {TOKEN_STRING, "<<", NULL, ENCLOSURE_HERE}
#define HASH_WORD BLOCK("#", NULL, ENCLOSURE_WORD_START)
#define INCLUDED {TOKEN_STRING, "#include <", ">", ENCLOSURE_ONE_LINE | ENCLOSURE_LINE_START}
#define SLASHES LINE("//"), BLOCK("/*", "*/", 0)
#define NESTED_SLASHES LINE("//"), BLOCK("/*", "*/", ENCLOSURE_NESTS)
#define QUOTES QUOTE("\""), QUOTE("'")
#define LIKE_C {SLASHES, QUOTES, INCLUDED}
#define LIKE_JAVA {SLASHES, LONG_QUOTE("\"\"\""), QUOTES}
#define LIKE_JAVASCRIPT {SLASHES, QUOTES, LONG_QUOTE("`")}
#define LIKE_PYTHON {LINE("#"), LONG_QUOTE("\"\"\""), LONG_QUOTE("'''"), QUOTES}
#define LIKE_LISP {LINE(";"), BLOCK("#|", "|#", ENCLOSURE_NESTS), LONG_QUOTE("\"")}

#define CONTROL "break case continue do else for if return switch while "
#define OBJECTS CONTROL "catch class const false import new null static this throw true try void "
#define JAVASCRIPT OBJECTS "await export extends function let typeof var"

static const Grammar grammars[] = {
    [LANGUAGE_OTHER] = {.files = ""},
    [LANGUAGE_C] = {"c", "C", ".c .h"},
    [LANGUAGE_CXX] = {"c++", "C++", ".cc .cpp .cxx .hh .hpp .hxx .cu .cuh .ino .hip"},
    {"ada", "Ada", ".ada .adb .ads", {LINE("--"), PLAIN_QUOTE("\""), CHARACTER}},
    {"asm", "Asm", ".S .s .sx", {SLASHES, INCLUDED, BLOCK("# ", NULL, ENCLOSURE_WORD_START),
                                 BLOCK("@ ", NULL, ENCLOSURE_WORD_START), BLOCK("; ", NULL, ENCLOSURE_LINE_START),
                                 QUOTE("\"")}},
    {"awk", "Awk", ".awk !awk !gawk !mawk", {LINE("#"), QUOTE("\"")}, CONTROL "function"},
    {"bazel", "Python", ".bzl .bazel .gn .gni BUILD WORKSPACE SConstruct SConscript", LIKE_PYTHON},
    {"c#", "C#", ".cs", LIKE_JAVA, OBJECTS "foreach namespace private public using"},
    {"clojure", "Clojure", ".clj .cljs .cljc", LIKE_LISP},
    {"cmake", "CMake", ".cmake CMakeLists.txt", {BLOCK("#[[", "]]", 0), LINE("#"), LONG_QUOTE("\"")}},
    {"dart", NULL, ".dart", {SLASHES, LONG_QUOTE("\"\"\""), LONG_QUOTE("'''"), QUOTES}, OBJECTS},
    {"devicetree", NULL, ".dts .dtsi .dtso", {SLASHES, QUOTE("\""), INCLUDED}},
    {"elisp", "EmacsLisp", ".el", LIKE_LISP},
    {"elixir", "Elixir", ".ex .exs", LIKE_PYTHON},
    {"erlang", "Erlang", ".erl .hrl", {LINE("%"), LONG_QUOTE("\"")}},
    {"fortran", "Fortran", ".f90 .f95 .f03 .f08 .F90", {LINE("!"), PLAIN_QUOTE("\""), PLAIN_QUOTE("'")}},
    {"fortran77", "Fortran", ".f .F .for .f77", {LINE("!"), LINE("\nC"), LINE("\nc"), LINE("\n*"), PLAIN_QUOTE("'")}},
    {"go", "Go", ".go", {SLASHES, QUOTES, RAW("`", "`")}, CONTROL "const func import package struct var"},
    {"groovy", NULL, ".groovy .gradle", LIKE_JAVA, OBJECTS},
    {"haskell", "Haskell", ".hs", {LINE("--"), BLOCK("{-", "-}", ENCLOSURE_NESTS), QUOTE("\""), CHARACTER}},
    {"idl", NULL, ".idl .aidl .fbs .thrift .mojom .i .swg", LIKE_C},
    {"java", "Java", ".java", LIKE_JAVA, OBJECTS "extends final implements int package private protected public"},
    {"javascript", "JavaScript", ".js .jsx .mjs .cjs !node", LIKE_JAVASCRIPT, JAVASCRIPT},
    {"julia", "Julia", ".jl", {BLOCK("#=", "=#", ENCLOSURE_NESTS), LINE("#"), LONG_QUOTE("\"\"\""), QUOTE("\"")}},
    {"kconfig", "Kconfig", "Kconfig", {LINE("#"), QUOTES, BLOCK("help", NULL, ENCLOSURE_LINE_START | ENCLOSURE_INDENTED),
                                       BLOCK("---help---", NULL, ENCLOSURE_LINE_START | ENCLOSURE_INDENTED)},
     "bool config default depends endif endmenu if menu menuconfig on select tristate"},
    {"kotlin", "Kotlin", ".kt .kts", LIKE_JAVA, OBJECTS "fun val var when"},
    {"lex", NULL, ".l .lex", LIKE_C, CONTROL},
    {"linker", "LdScript", ".ld .lds", LIKE_C},
    {"lisp", "Lisp", ".lisp .lsp", LIKE_LISP},
    {"lua", "Lua", ".lua !lua", {BLOCK("--[[", "]]", 0), LINE("--"), RAW("[[", "]]"), QUOTES},
     "do else elseif end for function if local return then while"},
    {"m4", "M4", ".m4 .ac", {HASH_WORD, BLOCK("dnl ", NULL, ENCLOSURE_WORD_START), QUOTE("\"")}},
    {"make", "Make", ".mk .mak .am Makefile makefile GNUmakefile Kbuild !make", {LINE("#"), QUOTES},
     "define else endef endif ifdef ifeq ifndef ifneq"},
    {"meson", "Meson", "meson.build meson_options.txt", LIKE_PYTHON},
    {"objective-c", "ObjectiveC", ".m .mm", LIKE_C, CONTROL},
    {"ocaml", "OCaml", ".ml .mli", {BLOCK("(*", "*)", ENCLOSURE_NESTS), LONG_QUOTE("\""), CHARACTER}},
    {"pascal", "Pascal", ".pas", {LINE("//"), BLOCK("{", "}", 0), BLOCK("(*", "*)", 0), PLAIN_QUOTE("'")}},
    {"perl", "Perl", ".pl .pm !perl", {HASH_WORD, BLOCK("\n=", "\n=cut", 0), HERE_DOCUMENT, QUOTES},
     "else elsif for foreach if my our return sub unless use while"},
    {"php", "PHP", ".php !php", {SLASHES, HASH_WORD, QUOTES}, OBJECTS "foreach function"},
    {"powershell", "PowerShell", ".ps1 .psm1", {BLOCK("<#", "#>", 0), LINE("#"), PLAIN_QUOTE("\""), PLAIN_QUOTE("'")}},
    {"protobuf", "Protobuf", ".proto", LIKE_C},
    {"python", "Python", ".py .pyi .pyx .pxd !python", LIKE_PYTHON,
     "and as assert break class continue def del elif else except False finally for from global if import in is "
     "lambda None not or pass raise return True try while with yield"},
    {"r", "R", ".R !Rscript", {LINE("#"), QUOTES}, "else for function if while"},
    {"ruby", "Ruby", ".rb .rake Rakefile !ruby", {LINE("#"), BLOCK("\n=begin", "\n=end", 0), HERE_DOCUMENT, QUOTES},
     "class def do else elsif end if module return unless while"},
    {"rust", "Rust", ".rs", {NESTED_SLASHES, RAW("r##\"", "\"##"), RAW("r#\"", "\"#"), RAW("r\"", "\""),
                             LONG_QUOTE("\""), CHARACTER},
     "as break const continue else enum fn for if impl in let loop match mod mut pub return static struct trait "
     "unsafe use where while"},
    {"scala", NULL, ".scala", {NESTED_SLASHES, RAW("\"\"\"", "\"\"\""), QUOTE("\""), CHARACTER}, OBJECTS},
    {"scheme", "Scheme", ".scm", LIKE_LISP},
    {"shader", "C", ".glsl .hlsl .vert .frag .comp .metal .cl", LIKE_C, CONTROL},
    {"sh", "Sh", ".sh .bash .zsh .ksh !sh !bash !dash !zsh !ksh",
     {HASH_WORD, HERE_DOCUMENT, LONG_QUOTE("\""), RAW("'", "'")},
     "case do done elif else esac fi for function if in then while"},
    {"sql", "SQL", ".sql", {LINE("--"), BLOCK("/*", "*/", 0), RAW("'", "'")}},
    {"swift", NULL, ".swift", LIKE_JAVA, OBJECTS "func let var"},
    {"tablegen", NULL, ".td", {NESTED_SLASHES, QUOTE("\"")}, "class def defm foreach in let multiclass"},
    {"tcl", "Tcl", ".tcl .exp !tclsh !expect", {HASH_WORD, QUOTE("\"")}, "else for foreach if proc return while"},
    {"typescript", "TypeScript", ".ts .tsx", LIKE_JAVASCRIPT, JAVASCRIPT},
    {"verilog", "SystemVerilog", ".v .sv .svh", {SLASHES, QUOTE("\"")}},
    {"vhdl", "VHDL", ".vhd .vhdl", {LINE("--"), PLAIN_QUOTE("\""), CHARACTER}},
    {"yacc", "YACC", ".y .yy", LIKE_C, CONTROL},
    {"zig", NULL, ".zig", {LINE("//"), {TOKEN_STRING, "\\\\", NULL, 0}, QUOTES}, CONTROL "const fn pub var"},
};
/* clang-format on */

G_STATIC_ASSERT(G_N_ELEMENTS(grammars) <= LANGUAGE_LIMIT);

const Grammar *language_grammar(Language language)
{
    return &grammars[language < G_N_ELEMENTS(grammars) ? language : LANGUAGE_OTHER];
}

const char *language_name(Language language)
{
    return language_grammar(language)->name;
}

/* Takes a word of Grammar.files. */
static Language look_up(const char *word)
{
    static GHashTable *languages;
    if (g_once_init_enter(&languages)) {
        GHashTable *table = g_hash_table_new(g_str_hash, g_str_equal);
        for (size_t i = 0; i < G_N_ELEMENTS(grammars); i++) {
            g_autofree char **words = g_strsplit(grammars[i].files, " ", -1);
            for (char **each = words; *each; each++)
                g_hash_table_insert(table, *each, GSIZE_TO_POINTER(i));
        }
        g_once_init_leave(&languages, table);
    }
    return GPOINTER_TO_SIZE(g_hash_table_lookup(languages, word));
}

Language language_from_name(const char *name)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    for (size_t i = LANGUAGE_C; i < G_N_ELEMENTS(grammars); i++)
        if (g_str_equal(lower, grammars[i].name))
            return i;
    g_autofree char *suffix = g_strconcat(".", lower, NULL);
    return look_up(suffix);
}

/* `#!/usr/bin/env -S python3.11 -u` names python. */
static Language language_of_interpreter(const char *text, size_t size)
{
    size_t start = byte_order_mark_size(text, size);
    if (size < start + 2 || memcmp(text + start, "#!", 2) != 0)
        return LANGUAGE_OTHER;
    g_autofree char *line = g_strndup(text + start, MIN(size - start, INTERPRETER_LINE_MAX_BYTES));
    line[strcspn(line, "\r\n")] = '\0';
    g_auto(GStrv) words = g_strsplit_set(line, "/ \t", -1);
    Language language = LANGUAGE_OTHER;
    for (char **word = words; *word && !language; word++) {
        g_autofree char *key = g_strdup_printf("!%.*s", (int)strcspn(*word, G_CSET_DIGITS), *word);
        language = look_up(key);
    }
    return language;
}

Language language_of_file(const char *path, const char *text, size_t size)
{
    g_autofree char *name = g_path_get_basename(path);
    if (g_str_has_suffix(name, ".in")) /* a template for the file without that suffix */
        name[strlen(name) - strlen(".in")] = '\0';
    char *suffix = strrchr(name, '.');
    Language language = look_up(name);
    if (!language && suffix)
        language = look_up(suffix);
    if (!language && suffix && (g_str_has_prefix(name, "Makefile.") || g_str_has_prefix(name, "Kconfig."))) {
        *strchr(name, '.') = '\0';
        language = look_up(name);
    }
    return language ? language : language_of_interpreter(text, size);
}
