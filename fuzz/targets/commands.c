/*
 * The first line is the response file `flags.rsp`. The rest is compile_commands.json if it starts with `[`, and else
 * compile_flags.txt. Both lie in a small tree of this process's own.
 */
#include "common/files.h"
#include "fuzz/targets.h"
#include "indexer/commands/command.h"
#include "indexer/tree/tree.h"

#include <glib/gstdio.h>

/* The tree's one directory. There is none of that name in the root of the file system, so that stands for a move. */
#define DIRECTORY "refdex-fuzz"

static Scope scope = {.excludes = (char *[]){NULL}, .project = "fuzz"};
static Tree tree;

static const char *write_to_tree(Arena *arena, const char *name, Span text)
{
    const char *path = arena_printf(arena, "%s/%s", scope.root, name);
    require(g_file_set_contents_full(path, text.bytes, text.size, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    return path;
}

static void remove_own_tree(void)
{
    remove_tree(scope.root);
}

static void make_tree(Arena *arena)
{
    g_autofree char *root = g_dir_make_tmp("refdex-fuzz-XXXXXX", NULL);
    require(root && (scope.root = realpath(root, NULL)) && atexit(remove_own_tree) == 0);
    require(g_mkdir(arena_printf(arena, "%s/" DIRECTORY, root), 0700) == 0);
    const char *const names[] = {"a.c", "b.cpp", "c.S", "a.h", (DIRECTORY "/d.c"), (DIRECTORY "/d.h")};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        write_to_tree(arena, names[i], span_of(""));
    write_to_tree(arena, "cmake_pch.hxx", span_of("#include \"a.h\"\n"));
    require(tree_scan(&tree, &scope, NULL));
}

/* Commands name files, which get read. So that none outside the tree is, a slash must stand beside DIRECTORY, and
 * there is no `..` and no JSON escape for either. */
static Span confine(Arena *arena, Span input)
{
    char *text = arena_copy(arena, input.bytes, input.size);
    for (char *at = text; at < text + input.size; at++) {
        bool is_ours = g_str_has_prefix(at + 1, DIRECTORY) || (at - text >= (ptrdiff_t)strlen(DIRECTORY) &&
                                                               g_str_has_prefix(at - strlen(DIRECTORY), DIRECTORY));
        if ((*at == '/' && !is_ours) || g_str_has_prefix(at, "..") || g_str_has_prefix(at, "\\u"))
            *at = '_';
    }
    return (Span){text, input.size};
}

/* A compile database is input, and must not make the parser load, run or write anything. */
static void check_command(const Command *command)
{
    static const char *const forbidden[] = {"@",
                                            "-X",
                                            "-B",
                                            "-M",
                                            "-o",
                                            "-Wp,",
                                            "-load",
                                            "-fplugin",
                                            "-fpass-plugin",
                                            "--config",
                                            "-save-temps",
                                            "-fmodules-cache",
                                            "-ivfsoverlay",
                                            "-specs"};
    static const char *const with_value[] = {"-include",   "-imacros",  "-isystem", "-iquote",
                                             "-idirafter", "-isysroot", NULL};
    require(path_below(scope.root, command->file) && g_file_test(command->directory, G_FILE_TEST_IS_DIR));
    require(command->arguments[0]);
    for (char **argument = command->arguments + 1; *argument; argument++) {
        for (size_t i = 0; i < G_N_ELEMENTS(forbidden); i++)
            require(!g_str_has_prefix(*argument, forbidden[i]));
        /* An option without its value would take the next word, and leave what follows to be read as an option. */
        require(**argument == '-' && strlen(*argument) > 2);
        if (g_strv_contains(with_value, *argument)) {
            argument++;
            require(*argument && **argument != '@');
        }
    }
}

void fuzz_commands(Span input)
{
    g_autoptr(Arena) arena = arena_new();
    if (!tree.files)
        make_tree(arena);
    Span text = confine(arena, input);
    write_to_tree(arena, "flags.rsp", span_of(take_line(arena, &text)));
    const char *database = write_to_tree(arena, "compile_flags.txt", text);

    GError *error = NULL;
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) commands = commands_load(database, &scope, tree.files, (Witness){0}, notes, &error);
    settle(commands, &error);
    for (guint i = 0; commands && i < commands->len; i++)
        check_command(commands->pdata[i]);
}
