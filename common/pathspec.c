#include "common/pathspec.h"

#include "common/error.h"

#include <fnmatch.h>

typedef enum {
    MAGIC_TOP = 1 << 0,
    MAGIC_LITERAL = 1 << 1,
    MAGIC_GLOB = 1 << 2,
    MAGIC_ICASE = 1 << 3,
    MAGIC_EXCLUDE = 1 << 4,
} Magic;

typedef struct {
    char *text;
    size_t length;
    size_t literal_length; /* of what comes before the first wildcard */
    GStrv parts;           /* between slashes, for MAGIC_GLOB */
    unsigned magic;
} Pattern;

struct Pathspec {
    size_t count;
    bool only_excludes;
    Pattern patterns[];
};

/* Returns what follows the magic. */
static const char *read_magic(const char *text, unsigned *magic, GError **error)
{
    static const char *const words[] = {"top", "literal", "glob", "icase", "exclude"};
    if (text[0] != ':')
        return text;
    if (text[1] != '(') {
        for (text++; *text && strchr("/!^", *text); text++)
            *magic |= *text == '/' ? MAGIC_TOP : MAGIC_EXCLUDE;
        return text + (*text == ':');
    }
    const char *word = text + 2;
    for (size_t length; word[-1] != ')'; word += length + 1) {
        length = strcspn(word, ",)");
        size_t i = 0;
        while (i < G_N_ELEMENTS(words) && (strlen(words[i]) != length || strncmp(word, words[i], length) != 0))
            i++;
        if (!word[length] || i == G_N_ELEMENTS(words)) {
            g_set_error(error, REFDEX_ERROR, ERROR_INVALID,
                        "the pathspec '%s' needs top, literal, glob, icase or exclude between ':(' and ')'", text);
            return NULL;
        }
        *magic |= 1U << i;
    }
    return word;
}

static bool pattern_init(Pattern *pattern, const char *text, GError **error)
{
    text = read_magic(text, &pattern->magic, error);
    if (!text)
        return false;
    /* Resolves "./", "../" and repeated slashes. */
    g_autofree char *rooted = g_canonicalize_filename(text + strspn(text, "/"), "/");
    pattern->text = g_strconcat(rooted + 1, rooted[1] && g_str_has_suffix(text, "/") ? "/" : "", NULL);
    pattern->length = strlen(pattern->text);
    pattern->literal_length = pattern->magic & MAGIC_LITERAL ? pattern->length : strcspn(pattern->text, "*?[\\");
    if (pattern->magic & MAGIC_GLOB)
        pattern->parts = g_strsplit(pattern->text, "/", -1);
    return true;
}

static void pattern_release(Pattern *pattern)
{
    g_free(pattern->text);
    g_strfreev(pattern->parts);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pattern, pattern_release)

/* Only the latest `**` is ever retried, which keeps the work within parts times names. */
static bool parts_match(GStrv parts, const char *path, int flags)
{
    g_auto(GStrv) all_names = g_strsplit(path, "/", -1);
    GStrv retry_parts = NULL, retry_names = NULL;
    for (GStrv names = all_names; *names;) {
        if (*parts && g_str_equal(*parts, "**")) {
            retry_parts = ++parts;
            retry_names = names;
        } else if (*parts && fnmatch(*parts, *names, flags) == 0) {
            parts++;
            names++;
        } else if (retry_parts) {
            parts = retry_parts;
            names = ++retry_names;
        } else {
            return false;
        }
    }
    return !*parts;
}

static bool starts_alike(const Pattern *pattern, const char *path, size_t length)
{
    return (pattern->magic & MAGIC_ICASE ? g_ascii_strncasecmp(pattern->text, path, length)
                                         : strncmp(pattern->text, path, length)) == 0;
}

static bool pattern_matches(const Pattern *pattern, const char *path)
{
    size_t length = pattern->length;
    if (!starts_alike(pattern, path, pattern->literal_length))
        return false;
    if (starts_alike(pattern, path, length) &&
        (length == 0 || pattern->text[length - 1] == '/' || path[length] == '/' || path[length] == '\0'))
        return true;
    if (pattern->literal_length == length)
        return false;
    int flags = pattern->magic & MAGIC_ICASE ? FNM_CASEFOLD : 0;
    return pattern->parts ? parts_match(pattern->parts, path, flags) : fnmatch(pattern->text, path, flags) == 0;
}

Pathspec *pathspec_new(const char *const *patterns, size_t count, GError **error)
{
    g_autoptr(Pathspec) pathspec = g_malloc0(sizeof(Pathspec) + count * sizeof(Pattern));
    pathspec->count = count;
    pathspec->only_excludes = count > 0;
    for (size_t i = 0; i < count; i++) {
        if (!pattern_init(&pathspec->patterns[i], patterns[i], error))
            return NULL;
        if (!(pathspec->patterns[i].magic & MAGIC_EXCLUDE))
            pathspec->only_excludes = false;
    }
    return g_steal_pointer(&pathspec);
}

void pathspec_free(Pathspec *pathspec)
{
    for (size_t i = 0; pathspec && i < pathspec->count; i++)
        pattern_release(&pathspec->patterns[i]);
    g_free(pathspec);
}

bool pathspec_matches(const Pathspec *pathspec, const char *path)
{
    bool matches = pathspec->only_excludes;
    for (size_t i = 0; i < pathspec->count; i++) {
        const Pattern *pattern = &pathspec->patterns[i];
        if (!(pattern->magic & MAGIC_EXCLUDE))
            matches = matches || pattern_matches(pattern, path);
        else if (pattern_matches(pattern, path))
            return false;
    }
    return matches;
}

bool pathspec_matches_one(const char *text, const char *path)
{
    g_auto(Pattern) pattern = {0};
    return pattern_init(&pattern, text, NULL) && pattern_matches(&pattern, path);
}
