#include "common/scope.h"

#include "common/pathspec.h"

static bool is_secret_name(const char *name)
{
    static const char *const keys[] = {"id_rsa",     "id_dsa",        "id_ecdsa", "id_ecdsa_sk",
                                       "id_ed25519", "id_ed25519_sk", NULL};
    static const char *const suffixes[] = {".env", ".envrc", ".key",      ".p12",   ".pfx",    ".p8",
                                           ".ppk", ".jks",   ".keystore", ".netrc", ".pgpass", ".git-credentials",
                                           NULL};
    const char *suffix = strrchr(name, '.');
    return suffix ? g_strv_contains(suffixes, suffix) || g_str_has_prefix(name, ".env.") ||
                        g_str_has_prefix(name, ".env-") || g_str_has_prefix(name, ".env_")
                  : g_strv_contains(keys, name);
}

/* People who start a pattern with two stars and a slash mean the top of the tree too. */
static bool excludes(const char *pattern, const char *path)
{
    return pathspec_matches_one(pattern, path) ||
           (g_str_has_prefix(pattern, "**/") && pattern[3] && pathspec_matches_one(pattern + 3, path));
}

bool scope_leaves_out(const Scope *scope, const char *project_path, bool is_directory)
{
    const char *slash = strrchr(project_path, '/');
    const char *name = slash ? slash + 1 : project_path;
    if (g_str_equal(name, ".git") ||
        (is_directory ? g_str_equal(name, ".env") || g_str_has_prefix(name, SCRATCH_PREFIX) : is_secret_name(name)))
        return true;
    if (!scope->excludes[0])
        return false;

    g_autofree char *as_directory = is_directory ? g_strconcat(project_path, "/", NULL) : NULL;
    for (GStrv exclude = scope->excludes; *exclude; exclude++)
        if (excludes(*exclude, project_path) ||
            (as_directory && g_str_has_suffix(*exclude, "/") && excludes(*exclude, as_directory)))
            return true;
    return false;
}

const char *path_below(const char *directory, const char *path)
{
    size_t length = g_str_equal(directory, "/") ? 0 : strlen(directory);
    return strncmp(directory, path, length) == 0 && path[length] == '/' && path[length + 1] ? path + length + 1 : NULL;
}

char *scope_project_path(const Scope *scope, const char *real_path)
{
    g_autofree char *path = NULL;
    const char *rest = path_below(scope->root, real_path);
    if (rest && !(scope->build && g_str_has_prefix(rest, BUILD_PREFIX)))
        path = g_strdup(rest);
    else if (!rest && scope->build && (rest = path_below(scope->build, real_path)))
        path = g_strconcat(BUILD_PREFIX, rest, NULL);
    else
        return NULL;

    for (char *slash = path; (slash = strchr(slash, '/')); *slash++ = '/') {
        *slash = '\0';
        if (scope_leaves_out(scope, path, true))
            return NULL;
    }
    return scope_leaves_out(scope, path, false) ? NULL : g_steal_pointer(&path);
}

char *scope_real_path(const Scope *scope, const char *project_path)
{
    if (scope->build && g_str_has_prefix(project_path, BUILD_PREFIX))
        return g_build_filename(scope->build, project_path + strlen(BUILD_PREFIX), NULL);
    return g_build_filename(scope->root, project_path, NULL);
}

SourceType source_type_of(const char *path)
{
    static const char *const cxx[] = {"cc", "cpp", "cxx", "c++", "cp", "C", "CC", "CPP", "CXX", "cppm", "ixx", NULL};
    static const char *const headers[] = {"h", "hh", "hpp", "hxx", "h++", "hp", "H", "HPP", NULL};
    static const char *const fragments[] = {"inc", "def", "inl", "ipp", "tcc", "tpp", "txx", "icc", NULL};
    const char *dot = strrchr(path, '.');
    if (!dot)
        return SOURCE_OTHER;
    if (g_str_equal(dot + 1, "c"))
        return SOURCE_C;
    if (g_strv_contains(headers, dot + 1))
        return SOURCE_HEADER;
    if (g_strv_contains(cxx, dot + 1))
        return SOURCE_CXX;
    return g_strv_contains(fragments, dot + 1) ? SOURCE_FRAGMENT : SOURCE_OTHER;
}
