#include "indexer/tree/tree.h"

#include "common/error.h"
#include "indexer/tree/git.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>

typedef struct {
    const Scope *scope;
    Tree *tree;
    GHashTable *ignored;
} Walk;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DIR, closedir)

static void tree_file_free(void *file)
{
    g_free(((TreeFile *)file)->path);
    g_free(((TreeFile *)file)->hints);
    g_free(file);
}

static bool enter_repository(Walk *walk, const char *directory, const char *real_path, GError **error)
{
    char *commit = git_head(real_path);
    if (commit) {
        g_ptr_array_add(walk->tree->repositories, g_strdup(directory));
        g_ptr_array_add(walk->tree->commits, commit);
    }
    g_autoptr(GPtrArray) paths = git_list_ignored(real_path, error);
    for (guint i = 0; paths && i < paths->len; i++)
        g_hash_table_add(walk->ignored, g_strconcat(directory, paths->pdata[i], NULL));
    return paths != NULL;
}

/* No symbolic link is followed: what it names is either in the tree under its real path, or not to be stored. */
static void visit(Walk *walk, int descriptor, const char *directory, const char *name)
{
    g_autofree char *path = g_strconcat(directory, name, NULL);
    struct stat status;
    if (g_hash_table_contains(walk->ignored, path))
        return;
    if (fstatat(descriptor, name, &status, AT_SYMLINK_NOFOLLOW) != 0) {
        if (errno != ENOENT && !scope_leaves_out(walk->scope, path, false))
            g_ptr_array_add(walk->tree->unreadable, g_steal_pointer(&path));
        return;
    }
    if (scope_leaves_out(walk->scope, path, S_ISDIR(status.st_mode)))
        return;

    if (S_ISDIR(status.st_mode)) {
        g_ptr_array_add(walk->tree->directories, g_strconcat(path, "/", NULL));
    } else if (S_ISREG(status.st_mode)) {
        TreeFile *file = g_new(TreeFile, 1);
        *file = (TreeFile){path, source_type_of(path), status.st_size, modified_time(&status), stamp_of(&status), NULL};
        g_ptr_array_add(walk->tree->files, file);
        path = NULL;
    } else if (S_ISLNK(status.st_mode)) {
        walk->tree->links += hash_string(stamp_of(&status), path);
    }
}

static bool list_directory(Walk *walk, const char *directory, GError **error)
{
    bool is_root = !*directory;
    g_autofree char *real_path = g_build_filename(walk->scope->root, directory, NULL);
    g_autoptr(DIR) listing = opendir(real_path);
    int descriptor = listing ? dirfd(listing) : -1;
    if (descriptor < 0 && is_root)
        return raise_error(error, ERROR_INVALID, "cannot read %s: %s", real_path, g_strerror(errno));
    if (descriptor < 0 || (walk->scope->build && g_str_equal(directory, BUILD_PREFIX))) {
        g_ptr_array_add(walk->tree->unreadable, g_strdup(directory));
        return true;
    }

    /* Submodules and nested clones have rules of their own. */
    bool starts_rules = is_root ? git_may_govern(real_path) : faccessat(descriptor, ".git", F_OK, 0) == 0;
    if (starts_rules && !enter_repository(walk, directory, real_path, error))
        return false;
    for (struct dirent *entry; (entry = readdir(listing));)
        if (!g_str_equal(entry->d_name, ".") && !g_str_equal(entry->d_name, ".."))
            visit(walk, descriptor, directory, entry->d_name);
    return true;
}

static int compare_files(const void *a, const void *b)
{
    return strcmp((*(TreeFile *const *)a)->path, (*(TreeFile *const *)b)->path);
}

bool tree_scan(Tree *tree, const Scope *scope, GError **error)
{
    *tree = (Tree){.files = g_ptr_array_new_with_free_func(tree_file_free),
                   .directories = g_ptr_array_new_with_free_func(g_free),
                   .unreadable = g_ptr_array_new_with_free_func(g_free),
                   .repositories = g_ptr_array_new_with_free_func(g_free),
                   .commits = g_ptr_array_new_with_free_func(g_free)};
    g_autoptr(GHashTable) ignored = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Walk walk = {scope, tree, ignored};
    g_ptr_array_add(tree->directories, g_strdup(""));
    for (guint i = 0; i < tree->directories->len; i++)
        if (!list_directory(&walk, tree->directories->pdata[i], error))
            return false;
    g_ptr_array_sort(tree->files, compare_files);
    return true;
}

void tree_release(Tree *tree)
{
    g_clear_pointer(&tree->files, g_ptr_array_unref);
    g_clear_pointer(&tree->directories, g_ptr_array_unref);
    g_clear_pointer(&tree->unreadable, g_ptr_array_unref);
    g_clear_pointer(&tree->repositories, g_ptr_array_unref);
    g_clear_pointer(&tree->commits, g_ptr_array_unref);
}

const char *tree_commit(const Tree *tree)
{
    return tree->commits->len > 0 && !*(char *)tree->repositories->pdata[0] ? tree->commits->pdata[0] : NULL;
}
