#include "indexer/project.h"

#include "common/decoding.h"
#include "common/pathspec.h"
#include "indexer/commands/command.h"

#include <errno.h>

#define NAME_MAX_BYTES 255

static bool is_name(const char *name)
{
    if (!*name || strlen(name) > NAME_MAX_BYTES || !g_utf8_validate(name, -1, NULL))
        return false;
    for (; *name; name = g_utf8_next_char(name))
        if (g_unichar_iscntrl(g_utf8_get_char(name)))
            return false;
    return true;
}

/* The name that the user knows the directory by, though that be a link's. */
static char *default_name(const char *directory, const char *root)
{
    g_autofree char *given = g_path_get_basename(directory);
    g_autofree char *real = g_path_get_basename(root);
    return g_utf8_make_valid(g_str_equal(given, ".") || g_str_equal(given, "..") ? real : given, -1);
}

bool project_init(Project *project, const IndexOptions *options, GError **error)
{
    *project = (Project){.scope.root = realpath(options->directory, NULL)};
    if (!project->scope.root)
        return raise_error(error, ERROR_NOT_FOUND, "cannot index %s: %s", options->directory, g_strerror(errno));
    project->name =
        options->project ? g_strdup(options->project) : default_name(options->directory, project->scope.root);
    project->scope.project = project->name;
    project->version = g_strdup(options->version ? options->version : "current");
    if (!is_name(project->name) || strchr(project->name, '/'))
        return raise_error(error, ERROR_INVALID,
                           "'%s' cannot name a project: give --project 1 to %d bytes of printable UTF-8 with no slash",
                           project->name, NAME_MAX_BYTES);
    if (!is_name(project->version))
        return raise_error(error, ERROR_INVALID,
                           "'%s' cannot name a version: give --version 1 to %d bytes of printable UTF-8",
                           project->version, NAME_MAX_BYTES);
    if (options->encoding && *options->encoding && !encoding_is_known(options->encoding))
        return raise_error(error, ERROR_INVALID, "--encoding '%s' is unknown; `iconv --list` has the names",
                           options->encoding);
    return true;
}

static void add_once(GPtrArray *texts, const char *text)
{
    if (!g_ptr_array_find_with_equal_func(texts, text, g_str_equal, NULL))
        g_ptr_array_add(texts, g_strdup(text));
}

/* Whether the directories and the file that a pattern names before its first wildcard exist. NULL is the working
 * directory. */
static bool leads_somewhere(const char *pattern, const char *directory)
{
    size_t size = strcspn(pattern, "*?[");
    while (pattern[size] && size > 0 && pattern[size] != '/')
        size--;
    g_autofree char *start = g_strndup(pattern, size);
    g_autofree char *path = g_canonicalize_filename(start, directory);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

/* A pattern starts at the root, unless it only makes sense as a shell would complete it. */
static bool add_exclude(GPtrArray *excludes, const char *given, const char *directory, const char *root, GError **error)
{
    bool is_from_shell = g_path_is_absolute(given) || g_str_has_prefix(given, "../") ||
                         (!leads_somewhere(given, root) && leads_somewhere(given, NULL));
    g_autofree char *absolute = g_canonicalize_filename(given, NULL);
    g_autofree char *root_as_typed = g_canonicalize_filename(directory, NULL);
    const char *base = path_below(root, absolute) ? root : root_as_typed;
    const char *relative = is_from_shell ? path_below(base, absolute) : NULL;
    if (!relative && g_str_has_prefix(given, "../"))
        return raise_error(error, ERROR_INVALID, "--exclude %s is outside %s", given, root);
    const char *pattern = relative ? relative : given;
    g_autoptr(Pathspec) pathspec = pathspec_new(&pattern, 1, error);
    if (pathspec)
        add_once(excludes, pattern);
    return pathspec != NULL;
}

bool project_lacks(const Project *project, const char *pattern)
{
    const char *path = pattern + strspn(pattern, "/");
    return *pattern != ':' && !strchr(path, '\\') && !g_str_has_prefix(path, "@build") &&
           !leads_somewhere(path, project->scope.root);
}

static const Statement recall_excludes = {"recall_excludes",
                                          "SELECT unnest(excludes) FROM refdex.projects WHERE name = $1::text"};

/* New patterns add to the remembered ones, so that no run exposes by oversight what an earlier one left out. */
static bool settle_excludes(Project *project, const IndexOptions *options, Database *database, GError **error)
{
    g_autoptr(Rows) rows = database_query(database, &recall_excludes, VALUES(value_string(project->name)), error);
    if (!rows)
        return false;
    g_autoptr(GPtrArray) excludes = g_ptr_array_new_with_free_func(g_free);
    bool forgets = options->excludes && g_strv_contains((const char *const *)options->excludes, "");
    for (int i = 0; !forgets && i < rows_count(rows); i++)
        add_once(excludes, rows_string(rows, i, 0));
    for (GStrv given = options->excludes; given && *given; given++)
        if (**given && !add_exclude(excludes, *given, options->directory, project->scope.root, error))
            return false;
    g_ptr_array_add(excludes, NULL);
    project->excludes = (GStrv)g_ptr_array_steal(excludes, NULL);
    project->scope.excludes = g_strdupv(project->excludes);
    return true;
}

static const Statement recall_encoding = {
    "recall_encoding", "SELECT encoding FROM refdex.projects WHERE name = $1::text AND encoding IS NOT NULL"};

static bool settle_encoding(Project *project, const char *given, Database *database, GError **error)
{
    g_autoptr(Rows) rows = database_query(database, &recall_encoding, VALUES(value_string(project->name)), error);
    if (!rows)
        return false;
    const char *encoding = given || rows_count(rows) == 0 ? given : rows_string(rows, 0, 0);
    if (!encoding || !*encoding)
        return true;
    project->scope.encoding = g_utf8_make_valid(encoding, -1);
    return encoding_is_known(project->scope.encoding) ||
           raise_error(error, ERROR_INVALID, "the project's encoding '%s' is unknown here; --encoding '' forgets it",
                       project->scope.encoding);
}

/* Resolves the directory but not the last name, since a link to the build of the day should stay a link. */
static char *compdb_to_remember(const char *given, const char *root)
{
    g_autofree char *directory = g_path_get_dirname(given);
    g_autofree char *real_directory = realpath(directory, NULL);
    g_autofree char *name = g_path_get_basename(given);
    g_autofree char *path =
        real_directory ? g_canonicalize_filename(name, real_directory) : g_canonicalize_filename(given, NULL);
    return g_strdup(path_below(root, path) ? path_below(root, path) : path);
}

/* `remembered` is what the first of `recall_runs` named. */
static bool settle_compdb(Project *project, const char *given, const char *remembered, bool is_same_root,
                          GError **error)
{
    const char *root = project->scope.root;
    if (given)
        project->named_compdb = *given ? compdb_to_remember(given, root) : NULL;
    else if (remembered && (is_same_root || !g_path_is_absolute(remembered)))
        project->named_compdb = g_strdup(remembered);

    g_autofree char *path = project->named_compdb ? g_canonicalize_filename(project->named_compdb, root) : NULL;
    if (path && !given && !is_same_root && !g_file_test(path, G_FILE_TEST_EXISTS)) {
        g_clear_pointer(&project->named_compdb, g_free);
        g_clear_pointer(&path, g_free);
    }
    bool is_file = path && !g_file_test(path, G_FILE_TEST_IS_DIR);
    g_autofree char *found = is_file ? g_strdup(path) : commands_find_database(path ? path : root);
    if (path && !found)
        return raise_error(error, ERROR_NOT_FOUND, "there is no compile database in %s", path);
    if (found && !(project->compdb = realpath(found, NULL)))
        return raise_error(error, ERROR_NOT_FOUND, "cannot read the compile database %s: %s%s", found,
                           g_strerror(errno),
                           path && !given ? "; the project remembers it, and --compdb '' forgets it" : "");
    return true;
}

/* A directory that holds the root holds more than a build, so nothing is taken from it. Any text passes for flags, so a
 * link in the tree to some text elsewhere does not make that a build either. */
static char *build_directory(const Project *project)
{
    const char *compdb = project->compdb, *root = project->scope.root;
    bool may_be_build = compdb && (project->named_compdb || g_str_has_suffix(compdb, ".json"));
    g_autofree char *directory = may_be_build ? g_path_get_dirname(compdb) : NULL;
    return directory && !path_below(root, compdb) && !path_below(directory, root) ? g_steal_pointer(&directory) : NULL;
}

static bool leave_out_own(Scope *scope, const char *own, GError **error)
{
    g_autofree char *real_path = own ? realpath(own, NULL) : NULL;
    if (g_strcmp0(real_path, scope->root) == 0)
        return raise_error(error, ERROR_INVALID, "cannot index %s: it is the state directory", real_path);
    g_autofree char *path = real_path ? scope_project_path(scope, real_path) : NULL;
    if (path) {
        guint count = g_strv_length(scope->excludes);
        scope->excludes = g_renew(char *, scope->excludes, count + 2);
        scope->excludes[count] = g_strconcat(":(literal)", path, NULL);
        scope->excludes[count + 1] = NULL;
    }
    return true;
}

/* Those from this root first; among them this version, and then the latest. */
static const Statement recall_runs = {"recall_runs",
                                      "SELECT s.root, s.compdb, v.version FROM refdex.published v "
                                      "JOIN refdex.snapshots s ON s.project = v.project AND s.id = v.snapshot "
                                      "WHERE v.project_name = $1::text "
                                      "ORDER BY s.root = $2::bytea DESC, v.version = $3::text DESC, s.indexed DESC"};

/* NULL if there is no such version. */
static const char *root_of_version(const Rows *runs, const char *version)
{
    for (int i = 0; i < rows_count(runs); i++)
        if (g_str_equal(rows_string(runs, i, 2), version))
            return rows_string(runs, i, 0);
    return NULL;
}

bool project_settle(Project *project, const IndexOptions *options, Database *database, GError **error)
{
    Scope *scope = &project->scope;
    g_autoptr(Rows) earlier = database_query(
        database, &recall_runs,
        VALUES(value_string(project->name), value_string(scope->root), value_string(project->version)), error);
    if (!earlier)
        return false;
    bool exists = rows_count(earlier) > 0;
    bool is_same_root = exists && g_str_equal(rows_string(earlier, 0, 0), scope->root);
    const char *owner = root_of_version(earlier, project->version);
    /* The project's exclusions may have gone with it. */
    if (!owner && options->is_repeat)
        return raise_error(error, ERROR_NOT_FOUND, "version '%s' of '%s' was dropped; index it again to go on watching",
                           project->version, project->name);
    if (!owner && exists)
        owner = rows_string(earlier, 0, 0);
    if (owner && !g_str_equal(owner, scope->root) && !options->project)
        return raise_error(error, ERROR_INVALID,
                           "the project '%s' was indexed from %s; give --project another name for %s, "
                           "or the same name to index it there",
                           project->name, owner, scope->root);

    if (!settle_excludes(project, options, database, error) ||
        !settle_encoding(project, options->encoding, database, error) ||
        !settle_compdb(project, options->compdb, exists ? rows_string(earlier, 0, 1) : NULL, is_same_root, error))
        return false;
    scope->build = build_directory(project);
    /* A log in the tree would set off run after run. */
    return (!options->watch ||
            (leave_out_own(scope, "/proc/self/fd/1", error) && leave_out_own(scope, "/proc/self/fd/2", error))) &&
           leave_out_own(scope, options->state, error);
}

void project_release(Project *project)
{
    g_free(project->name);
    g_free(project->version);
    g_free(project->scope.root);
    g_free(project->scope.build);
    g_strfreev(project->scope.excludes);
    g_free(project->scope.encoding);
    g_free(project->compdb);
    g_free(project->named_compdb);
    g_strfreev(project->excludes);
}
