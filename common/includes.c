#include "common/includes.h"

#include "common/lexer.h"

#include <limits.h>

/* Includes come early, so most of a text need not be split into tokens. */
static size_t end_of_last_directive(const char *text, size_t size)
{
    size_t end = 0;
    for (const char *at = text; (at = memchr(at, '#', text + size - at));) {
        for (at++; at < text + size && (*at == ' ' || *at == '\t');)
            at++;
        if (text + size - at > 2 && at[0] == 'i' && (at[1] == 'n' || at[1] == 'm'))
            end = at - text;
    }
    return end;
}

/* `next` is the first occurrence to look at; positions must come in order. */
static bool is_followed(const Facts *facts, uint32_t *next, Position at)
{
    for (; *next < facts->count.occurrences && position_compare(facts->occurrences[*next].at, at) <= 0; ++*next) {
        const Occurrence *occurrence = &facts->occurrences[*next];
        if (position_compare(occurrence->at, at) == 0 && facts->symbols[occurrence->symbol].kind == KIND_FILE)
            return true;
    }
    return false;
}

GArray *includes_find_spelled(const char *text, size_t size, const Lines *lines, const Facts *facts)
{
    GArray *includes = g_array_new(false, false, sizeof(SpelledInclude));
    size_t end = end_of_last_directive(text, size);
    uint32_t next = 0;
    Lexer lexer;
    lexer_init(&lexer, text, size, 0);
    for (Token token; (token = lexer_next_code(&lexer)).type != TOKEN_END && token.offset < end;) {
        if (token.type != TOKEN_DIRECTIVE)
            continue;
        Token name = lexer_next_code(&lexer);
        if (!token_is(&lexer, name, "include") && !token_is(&lexer, name, "include_next") &&
            !token_is(&lexer, name, "import"))
            continue;
        Token operand = lexer_next_code(&lexer);
        if (operand.type != TOKEN_STRING || operand.length < 3 || operand.length > PATH_MAX)
            continue;
        SpelledInclude include = {lines_position(lines, operand.offset), operand.offset, operand.length};
        if (!is_followed(facts, &next, include.at))
            g_array_append_val(includes, include);
    }
    return includes;
}

struct HeaderFinder {
    GHashTable *paths;
    GHashTable *by_name; /* a GPtrArray of the paths with each last part */
};

HeaderFinder *header_finder_new(void)
{
    HeaderFinder *finder = g_new(HeaderFinder, 1);
    *finder = (HeaderFinder){g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                             g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref)};
    return finder;
}

void header_finder_free(HeaderFinder *finder)
{
    g_hash_table_unref(finder->by_name);
    g_hash_table_unref(finder->paths);
    g_free(finder);
}

static const char *last_part(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

void header_finder_add(HeaderFinder *finder, const char *path)
{
    char *copy = g_strdup(path);
    g_hash_table_add(finder->paths, copy);
    GPtrArray *namesakes = g_hash_table_lookup(finder->by_name, last_part(copy));
    if (!namesakes)
        g_hash_table_insert(finder->by_name, (char *)last_part(copy), namesakes = g_ptr_array_new());
    g_ptr_array_add(namesakes, copy);
}

/* How likely the first `size` bytes of a path are to be on the includer's search path: the more directories they share
 * with it and the fewer they add, the likelier. 0 if they are not, as for a stray `string.h`. */
static int likelihood(const char *path, size_t size, const char *includer, bool is_quoted)
{
    int shared = 0, added = 0;
    size_t parting = 0;
    for (size_t i = 0; i < size && path[i] == includer[i]; i++)
        if (path[i] == '/') {
            shared++;
            parting = i + 1;
        }
    for (size_t i = parting; i < size; i++)
        added += path[i] == '/';
    bool is_searched = is_quoted || added == 0 || (added == 1 && g_str_has_prefix(path + parting, "include/"));
    return is_searched ? (shared + 1) * PATH_MAX - added : 0;
}

static const char *find_likeliest(const HeaderFinder *finder, const char *includer, const char *name, bool is_quoted)
{
    const GPtrArray *namesakes = g_hash_table_lookup(finder->by_name, last_part(name));
    const char *found = NULL;
    int best = 0;
    for (guint i = 0; namesakes && i < namesakes->len; i++) {
        const char *path = namesakes->pdata[i];
        if (!g_str_has_suffix(path, name))
            continue;
        size_t size = strlen(path) - strlen(name);
        int score = size == 0 || path[size - 1] == '/' ? likelihood(path, size, includer, is_quoted) : 0;
        if (score >= best)
            found = score > best ? path : NULL;
        best = MAX(best, score);
    }
    return found;
}

char *header_finder_guess(const HeaderFinder *finder, const char *includer, const char *text, SpelledInclude include)
{
    const char *operand = text + include.offset;
    bool is_quoted = *operand == '"';
    g_autofree char *name = g_strndup(operand + 1, include.length - 2);
    /* Under a root that no name can spell, so that a path which climbs out of the project does not come back. */
    g_autofree char *directory = g_strdup_printf("/\"/%.*s", (int)(last_part(includer) - includer), includer);
    g_autofree char *beside = g_canonicalize_filename(name, directory);
    const char *found =
        is_quoted && g_str_has_prefix(beside, "/\"/") ? g_hash_table_lookup(finder->paths, beside + 3) : NULL;
    if (!found)
        found = find_likeliest(finder, includer, name, is_quoted);
    return found ? g_strdup(found) : g_utf8_make_valid(operand, include.length);
}
