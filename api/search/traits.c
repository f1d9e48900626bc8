#include "api/search/traits.h"

#include <fnmatch.h>

bool path_resembles(const char *path, const char *pattern, bool ignores_case)
{
    char *(*find)(const char *, const char *) = ignores_case ? strcasestr : strstr;
    if (find(path, pattern) || (*pattern == '/' && find(path, pattern + 1) == path))
        return true;
    if (!strpbrk(pattern, "*?["))
        return false;
    if (g_str_has_prefix(pattern, "**/"))
        pattern += strlen("**/");
    bool is_anchored = *pattern == '/';
    for (const char *tail = path;; tail++) {
        if (fnmatch(pattern + is_anchored, tail, FNM_LEADING_DIR | (ignores_case ? FNM_CASEFOLD : 0)) == 0)
            return true;
        if (is_anchored || !(tail = strchr(tail, '/')))
            return false;
    }
}

static const struct {
    const char *name, *suffix, *other_suffix;
} plain_types[] = {
    {"css", "css", "scss"},
    {"html", "html", "htm"},
    {"json", "json", "jsonc"},
    {"markdown", "md", "markdown"},
    {"text", "txt", "text"},
    {"toml", "toml", "toml"},
    {"restructuredtext", "rst", "rest"},
    {"xml", "xml", "xsl"},
    {"yaml", "yaml", "yml"},
};

static const char *const aliases[][2] = {
    {"assembly", "asm"},     {"csharp", "c#"},  {"golang", "go"}, {"makefile", "make"},
    {"objc", "objective-c"}, {"plain", "text"}, {"shell", "sh"},
};

bool type_find(const char *name, FileType *type)
{
    for (size_t i = 0; i < G_N_ELEMENTS(aliases); i++)
        if (!g_ascii_strcasecmp(name, aliases[i][0]))
            name = aliases[i][1];
    for (size_t i = 0; i < G_N_ELEMENTS(plain_types); i++)
        if (!g_ascii_strcasecmp(name, plain_types[i].name) || !g_ascii_strcasecmp(name, plain_types[i].suffix) ||
            !g_ascii_strcasecmp(name, plain_types[i].other_suffix)) {
            *type = (FileType){LANGUAGE_OTHER, plain_types[i].suffix, plain_types[i].other_suffix};
            return true;
        }
    *type = (FileType){.language = language_from_name(name)};
    return type->language != LANGUAGE_OTHER;
}

bool type_includes(const FileType *type, File file)
{
    if (file_document(file)->language != type->language)
        return false;
    const char *dot = type->suffix ? strrchr(file_path(file), '.') : NULL;
    return !type->suffix ||
           (dot && (!g_ascii_strcasecmp(dot + 1, type->suffix) || !g_ascii_strcasecmp(dot + 1, type->other_suffix)));
}

static bool is_listed(const char *const *list, const char *word, size_t size)
{
    for (char first = g_ascii_tolower(*word); *list; list++)
        if (first == **list && strlen(*list) == size && g_ascii_strncasecmp(*list, word, size) == 0)
            return true;
    return false;
}

bool path_is_peripheral(const char *path)
{
    static const char *const directories[] = {"@build",     "3rdparty", "_deps",        "deps",        "extern",
                                              "external",   "gen",      "node_modules", "third-party", "third_party",
                                              "thirdparty", "vendor",   "vendored",     NULL};
    /* In the name of a directory or a file. */
    static const char *const words[] = {"autogen",  "generated", "pb",      "selftest", "selftests",
                                        "test",     "testdata",  "testing", "tests",    "testsuite",
                                        "unittest", "unittests", NULL};
    for (const char *part = path, *slash; (slash = strchr(part, '/')); part = slash + 1)
        if (is_listed(directories, part, slash - part))
            return true;
    for (const char *word = path, *end; *word; word = end + (*end && !g_ascii_isalpha(*end))) {
        for (end = word; g_ascii_isalpha(*end) && !(end > word && g_ascii_isupper(*end) && g_ascii_islower(end[-1]));)
            end++;
        if (is_listed(words, word, end - word))
            return true;
    }
    return strstr(path, ".min.") || strstr(path, ".gen.") || strstr(path, ".tab.");
}
