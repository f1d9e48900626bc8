#include "api/support/quoted.h"

#include <string.h>

const char *unquote_path(Arena *arena, const char *path)
{
    const char *quote = strrchr(path, '"');
    if (*path != '"' || quote == path)
        return arena_copy(arena, path, strlen(path));
    GString *inside = g_string_append_len(arena_new_string(arena, 0), path + 1, quote - path - 1);
    g_string_replace(inside, "\\\\", "\\134", 0);
    g_string_replace(inside, "\\a", "\\007", 0); /* the one escape of git's that GLib lacks */
    if (g_str_has_suffix(inside->str, "\\"))     /* so the quote closed nothing */
        return arena_copy(arena, path, strlen(path));
    return arena_own(arena, g_strcompress(inside->str), g_free);
}
