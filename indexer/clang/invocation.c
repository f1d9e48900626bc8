#include "indexer/clang/invocation.h"

#include "indexer/commands/flags.h"

#include <unistd.h>

static bool is_essential(const char *argument)
{
    static const char *const prefixes[] = {
        "-D", "-U", "-I", "-F", "-std=", "--target=", "--sysroot=", "--gcc-toolchain=", "-nostdinc"};
    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++)
        if (g_str_has_prefix(argument, prefixes[i]))
            return true;
    return false;
}

static bool is_in_scope(const Scope *scope, const char *directory)
{
    g_autofree char *inside = g_build_filename(directory, "file.h", NULL);
    g_autofree char *path = scope_project_path(scope, inside);
    return path != NULL;
}

static void add_command(GStrvBuilder *builder, const Scope *scope, const Job *job, bool only_essential)
{
    g_autoptr(GStrvBuilder) late = g_strv_builder_new();
    for (const char *const *argument = job->arguments + 1; *argument; argument++) {
        const char *joined;
        if (flags_value_option(*argument, &joined) && !joined && argument[1]) {
            /* Clang's indexer passes over system headers, so the project's own must not be such. */
            if (g_str_equal(*argument, "-isystem") && is_in_scope(scope, argument[1]))
                g_strv_builder_add_many(late, "-I", argument[1], NULL);
            else
                g_strv_builder_add_many(builder, argument[0], argument[1], NULL);
            argument++;
        } else if (!only_essential || is_essential(*argument)) {
            g_strv_builder_add(builder, *argument);
        }
    }
    g_auto(GStrv) directories = g_strv_builder_end(late);
    g_strv_builder_addv(builder, (const char **)directories);
}

static GStrv arguments_for(const Scope *scope, const Job *job, bool only_essential)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    /* -Wno-everything also silences what only clang takes for errors. A corrected typo would be a wrong reference. */
    g_strv_builder_add_many(builder, job->arguments[0], "--no-default-config", "-resource-dir",
                            CLANG_RESOURCE_DIRECTORY, "-w", "-Wno-everything", "-ferror-limit=0", "-fno-spell-checking",
                            "-Xclang", "-fallow-pch-with-compiler-errors", NULL);
    add_command(builder, scope, job, only_essential);

    guint layers = g_strv_length((char **)job->layers);
    if (layers > 0) {
        g_autofree char *base = g_strconcat(job->layers[layers - 1], PCH_SUFFIX, NULL);
        g_strv_builder_add_many(builder, "-Xclang", "-fno-validate-pch", "-Xclang", "-include-pch", "-Xclang", base,
                                NULL);
    }
    bool is_layer = job->type == JOB_LAYER;
    if (is_layer)
        g_strv_builder_add(builder, "-fpch-instantiate-templates");
    g_strv_builder_add_many(builder, "-x",
                            job->is_cxx ? (is_layer ? "c++-header" : "c++") : (is_layer ? "c-header" : "c"), job->file,
                            NULL);
    return g_strv_builder_end(builder);
}

CXTranslationUnit invoke_clang(CXIndex index, const Scope *scope, const Job *job)
{
    unsigned options = CXTranslationUnit_DetailedPreprocessingRecord | CXTranslationUnit_KeepGoing;
    if (job->type == JOB_LAYER)
        options |= CXTranslationUnit_ForSerialization | CXTranslationUnit_Incomplete;
    if (job->type == JOB_SURVEY)
        options |= CXTranslationUnit_SkipFunctionBodies;

    CXTranslationUnit unit = NULL;
    if (chdir(job->directory) != 0)
        return NULL;
    for (int only_essential = false; !unit && only_essential <= true; only_essential++) {
        g_auto(GStrv) arguments = arguments_for(scope, job, only_essential);
        clang_parseTranslationUnit2FullArgv(index, NULL, (const char *const *)arguments, (int)g_strv_length(arguments),
                                            NULL, 0, options, &unit);
    }
    return unit;
}
