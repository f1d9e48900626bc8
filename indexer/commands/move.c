#include "indexer/commands/move.h"

#include "indexer/commands/flags.h"
#include "indexer/tree/tree.h"

char *move_find_origin(const GPtrArray *sources, const GPtrArray *files)
{
    g_autoptr(GHashTable) paths = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < files->len; i++)
        g_hash_table_add(paths, ((TreeFile *)files->pdata[i])->path);

    g_autoptr(GHashTable) votes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *best = NULL;
    guint most = 0;
    for (guint i = 0; i < sources->len; i++) {
        const char *source = sources->pdata[i];
        for (const char *slash = source; (slash = strchr(slash + 1, '/'));) {
            if (!g_hash_table_contains(paths, slash + 1))
                continue;
            g_autofree char *origin = g_strndup(source, slash - source);
            guint count = GPOINTER_TO_UINT(g_hash_table_lookup(votes, origin)) + 1;
            /* Of two that explain as many, the shorter matches more of each path. */
            if (!best || count > most || (count == most && strlen(origin) < strlen(best))) {
                g_free(best);
                best = g_strdup(origin);
                most = count;
            }
            g_hash_table_insert(votes, g_steal_pointer(&origin), GUINT_TO_POINTER(count));
        }
    }
    return most * 2 >= sources->len ? g_steal_pointer(&best) : NULL;
}

char *move_apply(Move move, const char *word)
{
    static GRegex *absolute;
    const char *path = move.from ? strchr(word, '/') : NULL;
    const char *rest = path && g_str_has_prefix(path, move.from) ? path + strlen(move.from) : NULL;
    if (!rest || (*rest && *rest != '/') ||
        !matches_pattern(&absolute, "(-I|-i(system|quote|dirafter|nclude|macros|sysroot)|-[^/]*=)?/.*", word))
        return g_strdup(word);
    return g_strdup_printf("%.*s%s%s", (int)(path - word), word, move.to, rest);
}
