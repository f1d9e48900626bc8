#include "indexer/fresh/watched.h"

#include "indexer/tree/git.h"

/* Outside the project, clang also looks into busy places such as /dev and /etc. */
static bool is_worth_watching(const Sighting *sighting)
{
    return !g_path_is_absolute(sighting->name) ||
           (sighting->kind == LOOK_READ && source_type_of(sighting->name) != SOURCE_OTHER);
}

GPtrArray *watched_directories(const Scope *scope, const Tree *tree, const GArray *sightings)
{
    GPtrArray *directories = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < tree->directories->len; i++)
        g_ptr_array_add(directories, g_build_filename(scope->root, tree->directories->pdata[i], NULL));
    for (guint i = 0; i < tree->repositories->len; i++) {
        g_autofree char *work_tree = g_build_filename(scope->root, tree->repositories->pdata[i], NULL);
        char *directory = git_directory(work_tree);
        if (directory)
            g_ptr_array_add(directories, directory);
    }

    g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < sightings->len; i++) {
        const Sighting *sighting = &g_array_index(sightings, Sighting, i);
        g_autofree char *path = is_worth_watching(sighting) ? sighting_path(sighting, scope) : NULL;
        if (path && g_hash_table_add(known, g_path_get_dirname(path)))
            g_ptr_array_add(directories, g_path_get_dirname(path));
    }
    return directories;
}
