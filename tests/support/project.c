#include "tests/support/project.h"

const Scope *tree_scope(void)
{
    static char *no_excludes[] = {NULL};
    static Scope scope = {.excludes = no_excludes};
    scope.root = (char *)scratch_path("tree");
    return &scope;
}

const GPtrArray *tree_files(void)
{
    g_autoptr(GError) error = NULL;
    g_auto(Tree) tree;
    tree_scan(&tree, tree_scope(), &error);
    assert_no_error(error);
    return keep(g_ptr_array_ref(tree.files), (GDestroyNotify)g_ptr_array_unref);
}

const char *describe_command(const Command *command)
{
    g_autoptr(GString) text = g_string_new(command->is_cxx ? "c++" : "c");
    for (char **flag = command->arguments + 1; *flag; flag++)
        g_string_append_printf(text, " %s", *flag);
    g_string_replace(text, scratch_path("tree"), "ROOT", 0);
    return text_of("%s", text->str);
}
