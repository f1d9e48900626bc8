#include "cli/settings.h"

#include "common/error.h"

#include <stdbool.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

static bool read_lines(const char *path, GPtrArray *settings, GError **error)
{
    g_autofree char *text = NULL;
    gsize size = 0;
    if (!g_file_get_contents(path, &text, &size, error))
        return false;
    if (strlen(text) != size)
        return raise_error(error, ERROR_INVALID, "%s is not UTF-8 text", path);
    const char *start = g_str_has_prefix(text, BYTE_ORDER_MARK) ? text + strlen(BYTE_ORDER_MARK) : text;
    g_auto(GStrv) lines = g_regex_split_simple("\r\n|\r|\n", start, G_REGEX_RAW, 0);
    g_autoptr(GRegex) shape =
        g_regex_new("^(?:export\\s+)?(REFDEX_\\w+)\\s*=\\s*+(?|\"(.*?)\"|'(.*?)'|(.*?))\\s*(?:(?<=\\s)#.*)?$",
                    G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
    for (int i = 0; lines[i]; i++) {
        const char *line = g_strstrip(lines[i]);
        if (!*line || *line == '#')
            continue;
        g_autoptr(GMatchInfo) match = NULL;
        if (!g_regex_match(shape, line, 0, &match))
            return raise_error(error, ERROR_INVALID, "line %d of %s is not REFDEX_NAME=VALUE", i + 1, path);
        g_ptr_array_add(settings, g_match_info_fetch(match, 1));
        g_ptr_array_add(settings, g_match_info_fetch(match, 2));
    }
    return true;
}

GPtrArray *settings_read(const char *path, GError **error)
{
    g_autoptr(GPtrArray) settings = g_ptr_array_new_with_free_func(g_free);
    return !path || read_lines(path, settings, error) ? g_steal_pointer(&settings) : NULL;
}
