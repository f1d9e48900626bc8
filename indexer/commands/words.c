#include "indexer/commands/words.h"

#include "common/error.h"
#include "indexer/commands/flags.h"

enum { DEEPEST_RESPONSE_FILE = 64 };

char *read_text_file(const char *path, GError **error)
{
    if (g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        g_set_error(error, REFDEX_ERROR, ERROR_INVALID, "%s is not a regular file", path);
        return NULL;
    }
    g_autofree char *text = NULL;
    gsize size = 0;
    if (!g_file_get_contents(path, &text, &size, error))
        return NULL;
    if (g_str_has_prefix(text, "\xff\xfe") || g_str_has_prefix(text, "\xfe\xff")) {
        char *converted = g_convert(text, (gssize)size, "UTF-8", "UTF-16", NULL, NULL, error);
        if (!converted)
            g_prefix_error(error, "%s: ", path);
        return converted;
    }
    size_t mark = g_str_has_prefix(text, "\xef\xbb\xbf") ? 3 : 0;
    if (!mark && g_utf8_validate_len(text, size, NULL))
        return g_steal_pointer(&text);
    return g_utf8_make_valid(text + mark, (gssize)(size - mark));
}

/* Wrappers (ccache, env, libtool, a script) are countless, so it is the compiler that is recognized. */
static size_t find_compiler(char *const *line)
{
    static GRegex *compiler, *flag;
    for (size_t i = 0; line[i] && !matches_pattern(&flag, "-[cDIOWfmox].*|-std=.*", line[i]); i++)
        if (matches_pattern(&compiler,
                            "(?!-)([^=]*[/-])?(g?cc|[cg]\\+\\+|clang(\\+\\+)?|cl|icp?[cx]|mpi(cc|cxx|c\\+\\+))"
                            "(-?[0-9.]+)?(-posix|-win32)?(\\.exe)?",
                            line[i]))
            return i;
    return 0;
}

typedef struct {
    Words *words;
    const char *directory;
    Move move;
    Witness witness;
    GHashTable *files_read; /* each is read once, which ends cycles */
    bool is_microsoft;
} Expansion;

static void add_words(Expansion *expansion, char *const *line, int depth);

static void add_response_file(Expansion *expansion, const char *name, int depth)
{
    g_autofree char *moved = move_apply(expansion->move, name);
    g_autofree char *path = g_canonicalize_filename(moved, expansion->directory);
    if (!g_hash_table_add(expansion->files_read, g_strdup(path)))
        return;
    witness_note(expansion->witness, path, true);
    g_autofree char *text = depth < DEEPEST_RESPONSE_FILE ? read_text_file(path, NULL) : NULL;
    g_auto(GStrv) line = NULL;
    if (text && !*g_strstrip(g_strdelimit(text, "\r", '\n')))
        return;
    if (text && g_shell_parse_argv(text, NULL, &line, NULL))
        add_words(expansion, line, depth + 1);
    else
        expansion->words->lacks_response_file = true;
}

/* GCC's spelling of a flag of cl or clang-cl, or NULL if it has no bearing on a parse. */
static char *from_microsoft(const char *word)
{
    static const char *const spellings[][2] = {
        {"D", "-D"},           {"U", "-U"},
        {"I", "-I"},           {"FI", "-include"},
        {"imsvc", "-isystem"}, {"external:I", "-isystem"},
        {"TP", "-xc++"},       {"std:c++latest", "-std=c++23"},
        {"std:", "-std="},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++)
        if ((word[0] == '/' || word[0] == '-') && g_str_has_prefix(word + 1, spellings[i][0]))
            return g_strconcat(spellings[i][1], word + 1 + strlen(spellings[i][0]), NULL);
    return word[0] == '-' ? NULL : g_strdup(word);
}

static void add_words(Expansion *expansion, char *const *line, int depth)
{
    static const char *const forwarders[] = {"-Xclang", "-Xpreprocessor", "-Xcompiler", NULL};
    static const char *const separators[] = {"&&", "||", ";", "|", NULL};
    for (; *line && !g_strv_contains(separators, *line); line++) {
        const char *word = *line;
        if (word[0] == '@') {
            add_response_file(expansion, word + 1, depth);
        } else if (g_str_has_prefix(word, "-Wp,")) {
            g_auto(GStrv) parts = g_strsplit(word + strlen("-Wp,"), ",", 0);
            add_words(expansion, parts, depth);
        } else if (!g_strv_contains(forwarders, word)) {
            g_autofree char *spelled = expansion->is_microsoft ? from_microsoft(word) : g_strdup(word);
            if (spelled)
                g_ptr_array_add(expansion->words->words, move_apply(expansion->move, spelled));
        }
    }
}

void words_init(Words *words, char *const *line, const char *directory, Move move, Witness witness)
{
    static GRegex *microsoft;
    size_t compiler = find_compiler(line);
    *words = (Words){.compiler = g_strdup(line[compiler]), .words = g_ptr_array_new_with_free_func(g_free)};
    g_autoptr(GHashTable) files_read = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Expansion expansion = {words,      directory,
                           move,       witness,
                           files_read, matches_pattern(&microsoft, "(.*[/-])?cl(-[0-9]+)?(\\.exe)?", words->compiler)};
    add_words(&expansion, line + compiler + 1, 0);
}

void words_release(Words *words)
{
    g_free(words->compiler);
    g_ptr_array_unref(words->words);
}
