#include "indexer/clang/invocation.h"

#include "indexer/clang/looks.h"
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

static CXTranslationUnit parse(CXIndex index, const Scope *scope, const Job *job, const GArray *texts)
{
    unsigned options = CXTranslationUnit_DetailedPreprocessingRecord | CXTranslationUnit_KeepGoing;
    if (job->type == JOB_LAYER)
        options |= CXTranslationUnit_ForSerialization | CXTranslationUnit_Incomplete;
    if (job->type == JOB_SURVEY)
        options |= CXTranslationUnit_SkipFunctionBodies;

    CXTranslationUnit unit = NULL;
    for (int only_essential = false; !unit && only_essential <= true; only_essential++) {
        g_auto(GStrv) arguments = arguments_for(scope, job, only_essential);
        looks_begin(job->directory);
        clang_parseTranslationUnit2FullArgv(index, NULL, (const char *const *)arguments, (int)g_strv_length(arguments),
                                            (struct CXUnsavedFile *)texts->data, texts->len, options, &unit);
        looks_end();
    }
    return unit;
}

static void add_text(void *element, void *unused G_GNUC_UNUSED, void *texts)
{
    const Source *source = element;
    g_array_append_vals(texts, &((struct CXUnsavedFile){source->real_path, source->text, source->size}), 1);
}

static void note_converted(CXFile file, CXSourceLocation *stack G_GNUC_UNUSED, unsigned depth, void *sources)
{
    g_auto(CXString) name = clang_getFileName(file);
    Source *source = sources_find_here(sources, cx_text(name));
    if (depth > 0 && source->path && source_load(source)->is_converted) {
        g_hash_table_add(sources_converted(sources), source);
        looks_note_read(source->real_path);
    }
}

/* Clang must read the text that is stored. Only a parse tells which files it reads, so one that meets a converted file
 * for the first time is repeated. */
CXTranslationUnit invoke_clang(CXIndex index, const Scope *scope, Sources *sources, const Job *job)
{
    looks_note_read(job->file);
    if (chdir(job->directory) != 0)
        return NULL;
    GHashTable *converted = sources_converted(sources);
    Source *main = sources_find_here(sources, job->file);
    for (;;) {
        g_autoptr(GArray) texts = g_array_new(false, false, sizeof(struct CXUnsavedFile));
        g_hash_table_foreach(converted, add_text, texts);
        guint known = texts->len;
        if (main->path && source_load(main)->is_converted && !g_hash_table_contains(converted, main))
            add_text(main, NULL, texts);
        CXTranslationUnit unit = parse(index, scope, job, texts);
        if (unit)
            clang_getInclusions(unit, note_converted, sources);
        if (g_hash_table_size(converted) == known)
            return unit;
        clang_disposeTranslationUnit(unit);
    }
}
