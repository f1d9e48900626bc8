/* Finds the file or directory that a client names, in whichever project has it. */
#include "api/read/query.h"

/* Gives the first document of the path, and the path as it is stored. */
typedef uint32_t Finder(Arena *arena, const Manifest *manifest, const char **path);

/* JSON shows a stray byte in a path as U+FFFD, so a client may send that back. Returns how many bytes of the stored
 * path read as `shown`, or 0. */
static size_t match_as_shown(const char *stored, const char *shown)
{
    g_autofree char *repaired = g_utf8_make_valid(stored, -1);
    return g_str_has_prefix(repaired, shown) ? unicode_skip(span_of(stored), unicode_count(span_of(shown))) : 0;
}

static uint32_t find_as_shown(Arena *arena, const Manifest *manifest, const char **path)
{
    if (!strstr(*path, "\uFFFD"))
        return NO_DOCUMENT;
    for (uint32_t document = 0; document < manifest->document_count; document++) {
        const char *stored = manifest_path(manifest, document);
        size_t size = match_as_shown(stored, *path);
        if (size && (stored[size - 1] == '/' || !stored[size])) {
            *path = arena_copy(arena, stored, size);
            return document;
        }
    }
    return NO_DOCUMENT;
}

static uint32_t find_file(Arena *arena, const Manifest *manifest, const char **path)
{
    uint32_t document = manifest_find(manifest, *path);
    return document != NO_DOCUMENT ? document : find_as_shown(arena, manifest, path);
}

static uint32_t find_directory(Arena *arena, const Manifest *manifest, const char **prefix)
{
    uint32_t first = manifest_lower_bound(manifest, *prefix);
    if (!**prefix || (first < manifest->document_count && g_str_has_prefix(manifest_path(manifest, first), *prefix)))
        return first;
    return find_as_shown(arena, manifest, prefix);
}

static bool find_in_one_project(const Query *query, Finder *find, const char *noun, const char **path, File *file,
                                GError **error)
{
    const char *asked = *path;
    g_autoptr(GString) owners = g_string_new(NULL);
    unsigned count = 0;
    for (const Snapshot *snapshot = query->snapshots; snapshot < query->snapshots + query->snapshot_count; snapshot++) {
        const char *stored = asked;
        uint32_t document = find(query->arena, snapshot->manifest, &stored);
        if (document == NO_DOCUMENT)
            continue;
        *file = (File){snapshot, document};
        *path = stored;
        g_string_append_printf(owners, "%s%s", count++ ? ", " : "", snapshot->name);
    }
    asked = *asked ? asked : ".";
    if (count == 0)
        return raise_error(error, ERROR_NOT_FOUND, "there is no %s '%s'", noun, asked);
    if (count > 1)
        return raise_error(error, ERROR_INVALID, "several projects have the %s '%s'; choose one with project: %s", noun,
                           asked, owners->str);
    return true;
}

/* Drops empty and `.` parts. `..` stays, and so names nothing. */
static const char *normalize(Arena *arena, const char *path, bool is_directory)
{
    g_auto(GStrv) parts = g_strsplit(path, "/", -1);
    g_autoptr(GString) normal = g_string_new(NULL);
    for (char **part = parts; *part; part++)
        if (**part && !g_str_equal(*part, "."))
            g_string_append_c(g_string_append(normal, *part), '/');
    return arena_copy(arena, normal->str, is_directory || !normal->len ? normal->len : normal->len - 1);
}

bool query_find_file(const Query *query, const char *path, File *file, GError **error)
{
    path = normalize(query->arena, path, false);
    return find_in_one_project(query, find_file, "file", &path, file, error);
}

bool query_find_directory(const Query *query, const char *path, File *first, const char **prefix, GError **error)
{
    *prefix = normalize(query->arena, path, true);
    return find_in_one_project(query, find_directory, "directory", prefix, first, error);
}
