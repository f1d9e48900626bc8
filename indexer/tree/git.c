#include "indexer/tree/git.h"

#include "common/error.h"

#include <gio/gio.h>

bool git_may_govern(const char *directory)
{
    g_autofree char *marker = g_build_filename(directory, ".git", NULL);
    g_autofree char *parent = g_path_get_dirname(directory);
    return g_file_test(marker, G_FILE_TEST_EXISTS) || (!g_str_equal(parent, directory) && git_may_govern(parent));
}

/* Gives the output of a command that only reads. ERROR_NOT_FOUND if it just says no, or there is no work tree. */
static GBytes *run_git(const char *directory, const char *const *command, GError **error)
{
    g_autoptr(GSubprocessLauncher) launcher =
        g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_PIPE);
    /* A hook that runs refdex has these set for a repository of its own. */
    static const char *const inherited[] = {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR"};
    for (size_t i = 0; i < G_N_ELEMENTS(inherited); i++)
        g_subprocess_launcher_unsetenv(launcher, inherited[i]);
    g_subprocess_launcher_setenv(launcher, "LC_ALL", "C", true);
    /* A partial clone fetches what it lacks, through programs of its choosing. */
    g_subprocess_launcher_setenv(launcher, "GIT_NO_LAZY_FETCH", "1", true);
    g_subprocess_launcher_setenv(launcher, "GIT_ALLOW_PROTOCOL", "", true);

    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "git", "-C", directory, "--no-optional-locks", "-c", "core.fsmonitor=", "-c",
                            "safe.directory=*", NULL);
    g_strv_builder_addv(builder, (const char **)command);
    g_auto(GStrv) arguments = g_strv_builder_end(builder);

    g_autoptr(GSubprocess) git = g_subprocess_launcher_spawnv(launcher, (const char *const *)arguments, error);
    g_autoptr(GBytes) output = NULL;
    g_autoptr(GBytes) complaint = NULL;
    if (!git || !g_subprocess_communicate(git, NULL, NULL, &output, &complaint, error))
        return NULL;
    if (g_subprocess_get_successful(git))
        return g_steal_pointer(&output);

    size_t size;
    const char *bytes = g_bytes_get_data(complaint, &size);
    g_autofree char *message = g_strndup(size > 0 ? bytes : "", size);
    bool is_no = (g_subprocess_get_if_exited(git) && g_subprocess_get_exit_status(git) == 1) ||
                 strstr(message, "not a git repository") || strstr(message, "invalid gitfile format") ||
                 strstr(message, "must be run in a work tree");
    g_set_error(error, REFDEX_ERROR, is_no ? ERROR_NOT_FOUND : ERROR_FAILED, "%.*s", (int)strcspn(message, "\n"),
                message);
    return NULL;
}

GPtrArray *git_list_ignored(const char *directory, GError **error)
{
    static const char *const list[] = {"ls-files",           "-z",          "--others", "--ignored",
                                       "--exclude-standard", "--directory", NULL};
    g_autoptr(GError) problem = NULL;
    g_autoptr(GBytes) output = run_git(directory, list, &problem);
    if (!output && !g_error_matches(problem, REFDEX_ERROR, ERROR_NOT_FOUND) &&
        !strstr(problem->message, "entry not superset of")) { /* git's word for "ignored further up" */
        g_set_error(error, REFDEX_ERROR, ERROR_FAILED, "cannot ask git what it ignores in %s: %s", directory,
                    problem->message);
        return NULL;
    }

    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    size_t size = 0;
    const char *text = output ? g_bytes_get_data(output, &size) : NULL;
    for (size_t offset = 0, length; offset < size; offset += length + 1) {
        length = strnlen(text + offset, size - offset);
        char *path = g_strndup(text + offset, length - (length > 0 && text[offset + length - 1] == '/'));
        g_ptr_array_add(paths, path);
        if (g_str_equal(path, ".")) {
            g_ptr_array_set_size(paths, 0);
            break;
        }
    }
    return paths;
}

static char *first_line_of(const char *directory, const char *const *command)
{
    g_autoptr(GBytes) output = run_git(directory, command, NULL);
    if (!output || g_bytes_get_size(output) == 0)
        return NULL;
    char *lines = g_strndup(g_bytes_get_data(output, NULL), g_bytes_get_size(output));
    lines[strcspn(lines, "\n")] = '\0';
    return lines;
}

char *git_head(const char *directory)
{
    return first_line_of(directory, (const char *const[]){"rev-parse", "HEAD", "HEAD:./", NULL});
}

char *git_directory(const char *directory)
{
    return first_line_of(directory, (const char *const[]){"rev-parse", "--absolute-git-dir", NULL});
}
