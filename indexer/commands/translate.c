#include "indexer/commands/translate.h"

#include "indexer/commands/flags.h"
#include "indexer/commands/hints.h"

struct Translator {
    char *root;
    Witness witness;
    GHashTable *real_paths; /* by absolute path; NULL for what does not exist */
    GHashTable *toolchains; /* the installation prefix, by compiler; NULL for the system's */
};

/* One command, while its words are read. */
typedef struct {
    Translator *translator;
    const char *directory;
    GPtrArray *preprocessor; /* options with values, in order */
    GPtrArray *flags;        /* the other words that may be flags; not owned */
    GHashTable *directories; /* "OPTION PATH" for each one added */
    const char *language, *sysroot;
    char *target;
    bool has_header, needs_directory;
} Translation;

Translator *translator_new(const char *root, Witness witness)
{
    Translator *translator = g_new(Translator, 1);
    translator->root = g_strdup(root);
    translator->witness = witness;
    translator->real_paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free);
    translator->toolchains = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return translator;
}

void translator_free(Translator *translator)
{
    g_free(translator->root);
    g_hash_table_unref(translator->real_paths);
    g_hash_table_unref(translator->toolchains);
    g_free(translator);
}

const char *translator_resolve(Translator *translator, const char *directory, const char *path)
{
    g_autofree char *joined = g_path_is_absolute(path) ? g_strdup(path) : g_build_filename(directory, path, NULL);
    gpointer real = NULL;
    if (g_hash_table_lookup_extended(translator->real_paths, joined, NULL, &real))
        return real;
    witness_note(translator->witness, joined, false);
    real = realpath(joined, NULL);
    if (!real) {
        g_autofree char *without_dots = g_canonicalize_filename(joined, "/");
        witness_note(translator->witness, without_dots, false);
        real = realpath(without_dots, NULL);
    }
    g_hash_table_insert(translator->real_paths, g_steal_pointer(&joined), real);
    return real;
}

static void add_option(Translation *translation, const char *option, const char *value)
{
    if (strlen(option) == 2 || g_str_has_suffix(option, "=")) {
        g_ptr_array_add(translation->preprocessor, g_strconcat(option, value, NULL));
    } else {
        g_ptr_array_add(translation->preprocessor, g_strdup(option));
        g_ptr_array_add(translation->preprocessor, g_strdup(value));
    }
}

static void add_directory(Translation *translation, const char *option, const char *path)
{
    g_autofree char *in_sysroot = path[0] == '=' ? g_build_filename("/", translation->sysroot, path + 1, NULL) : NULL;
    const char *real =
        translator_resolve(translation->translator, translation->directory, in_sysroot ? in_sysroot : path);
    if (!real || !g_hash_table_add(translation->directories, g_strconcat(option, " ", real, NULL)))
        return;
    if (strstr(option, "sysroot"))
        translation->sysroot = real;
    add_option(translation, option, real);
}

static bool has_precompiled_form(Translation *translation, const char *header)
{
    g_autofree char *pch = g_strconcat(header, ".pch", NULL);
    g_autofree char *gch = g_strconcat(header, ".gch", NULL);
    return translator_resolve(translation->translator, translation->directory, pch) ||
           translator_resolve(translation->translator, translation->directory, gch);
}

static void add_header(Translation *translation, const char *option, const char *name)
{
    if (name[0] == '-' || name[0] == '@')
        return; /* the driver looks for some flags in every word */
    bool is_here = translator_resolve(translation->translator, translation->directory, name) != NULL;
    g_autofree char *path = is_here ? g_canonicalize_filename(name, translation->directory) : g_strdup(name);
    translation->needs_directory |= !g_path_is_absolute(path);
    if (g_str_equal(option, "-include")) {
        /* Clang would load a precompiled form of the first -include, and only of the first. */
        if (!translation->has_header && has_precompiled_form(translation, path))
            add_option(translation, option, "/dev/null");
        translation->has_header = true;
    }
    add_option(translation, option, path);
}

static bool is_cmake_header(const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    return g_str_has_prefix(name, "cmake_pch.h");
}

/* CMake's wrapper would turn the project's headers into system headers, so they are included directly. */
static void add_cmake_headers(Translation *translation, const char *wrapper)
{
    g_autofree char *path = g_canonicalize_filename(wrapper, translation->directory);
    witness_note(translation->translator->witness, path, true);
    g_auto(Hints) hints;
    hints_init(&hints, path, NULL);
    for (guint i = 0; i < hints.includes->len; i++)
        add_header(translation, "-include", (const char *)hints.includes->pdata[i] + 1);
}

static void set_target(Translation *translation, const char *triple)
{
    static GRegex *shape;
    if (matches_pattern(&shape, "[A-Za-z0-9_.-]+", triple) && target_is_known(triple)) {
        g_free(translation->target);
        translation->target = g_strdup(triple);
    }
}

static void take_value(Translation *translation, const ValueOption *option, const char *value)
{
    value += strspn(value, " \t"); /* "-I include" as one word */
    if (!*value)
        return;
    if (option->type == VALUE_MACRO)
        add_option(translation, option->passed_as, value);
    else if (option->type == VALUE_DIRECTORY)
        add_directory(translation, option->passed_as, value);
    else if (option->type == VALUE_HEADER && is_cmake_header(value))
        add_cmake_headers(translation, value);
    else if (option->type == VALUE_HEADER)
        add_header(translation, option->passed_as, value);
    else if (option->type == VALUE_TARGET)
        set_target(translation, value);
}

static void read_words(Translation *translation, const GPtrArray *words, const char *file)
{
    g_autofree char *file_name = g_path_get_basename(file);
    bool past_source = false;
    for (guint i = 0; i < words->len; i++) {
        char *word = words->pdata[i];
        const char *value = NULL;
        const ValueOption *option = word[0] == '-' ? flags_value_option(word, &value) : NULL;
        if (option && !value)
            value = i + 1 < words->len ? words->pdata[++i] : "";
        if (option && option->type == VALUE_LANGUAGE && !past_source)
            translation->language = value + strspn(value, " \t");
        else if (option)
            take_value(translation, option, value);
        else if (word[0] == '-')
            g_ptr_array_add(translation->flags, word + g_str_has_prefix(word, "--std="));
        else
            past_source |= g_str_has_suffix(word, file_name);
    }
}

/* SOURCE_C, SOURCE_CXX or SOURCE_OTHER. */
static SourceType language_of(const char *language, const char *compiler, const char *file)
{
    static GRegex *c, *cxx, *cxx_compiler;
    if (language && !g_str_equal(language, "none")) {
        if (matches_pattern(&c, "c|c-header|cpp-output", language))
            return SOURCE_C;
        return matches_pattern(&cxx, "c\\+\\+(-header|-module|-cpp-output)?", language) ? SOURCE_CXX : SOURCE_OTHER;
    }
    SourceType type = source_type_of(file);
    if (type == SOURCE_OTHER || type == SOURCE_FRAGMENT)
        return SOURCE_OTHER;
    bool is_c_name = type == SOURCE_C || g_str_has_suffix(file, ".h");
    return is_c_name && !matches_pattern(&cxx_compiler, ".*(\\+\\+|cxx|icp[cx])[^/]*", compiler) ? SOURCE_C
                                                                                                 : SOURCE_CXX;
}

/* arm-none-eabi-gcc-12 compiles for arm-none-eabi. */
static void take_target_from_name(Translation *translation, const char *compiler)
{
    static const char *const drivers[] = {"-gcc", "-g++", "-clang", "-cc", "-c++"};
    g_autofree char *name = g_path_get_basename(compiler);
    for (size_t i = 0; i < G_N_ELEMENTS(drivers); i++) {
        char *driver = g_strrstr(name, drivers[i]);
        if (driver) {
            *driver = '\0';
            set_target(translation, name);
            return;
        }
    }
}

/* Where a compiler that is not the system's keeps its own headers. It is never run. */
static const char *toolchain_of(Translator *translator, const char *directory, const char *compiler)
{
    g_autofree char *key = strchr(compiler, '/') ? g_canonicalize_filename(compiler, directory) : g_strdup(compiler);
    gpointer prefix = NULL;
    if (g_hash_table_lookup_extended(translator->toolchains, key, NULL, &prefix))
        return prefix;
    g_autofree char *found = g_find_program_in_path(key);
    const char *program = found ? translator_resolve(translator, directory, found) : NULL;
    if (program && !g_str_has_prefix(program, "/usr/bin/"))
        prefix = (gpointer)translator_resolve(translator, program, "../..");
    g_hash_table_insert(translator->toolchains, g_steal_pointer(&key), prefix);
    return prefix;
}

/* Without libc++'s headers, the system's C++ library gives a far better parse than none. */
static bool find_libcxx(Translation *translation, const char *toolchain)
{
    Translator *translator = translation->translator;
    const char *own = toolchain ? translator_resolve(translator, toolchain, "include/c++/v1") : NULL;
    if (own)
        add_directory(translation, "-stdlib++-isystem", own);
    return own || translator_resolve(translator, translation->sysroot, "usr/include/c++/v1");
}

/* All that a level of optimization means to a parse is the macros that it defines. */
static const char *optimization_of(const char *flag)
{
    if (g_str_equal(flag, "-O0"))
        return NULL;
    return g_str_equal(flag, "-Os") || g_str_equal(flag, "-Oz") ? "-Os" : "-O2";
}

static void add_flags(Translation *translation, GStrvBuilder *arguments, bool is_cxx, const char *toolchain)
{
    const char *standard = NULL, *optimization = NULL;
    for (guint i = 0; i < translation->flags->len; i++) {
        const char *flag = translation->flags->pdata[i];
        if (g_str_equal(flag, "-ansi"))
            standard = is_cxx ? "-std=c++98" : "-std=c89";
        else if (g_str_has_prefix(flag, "-O"))
            optimization = optimization_of(flag);
        else if (g_str_equal(flag, "-fopenmp") || g_str_has_prefix(flag, "-fopenmp="))
            add_option(translation, "-D", "_OPENMP=201511"); /* parallel regions then stay ordinary code */
        else if (!flag_changes_parse(flag, translation->target) || !flag_suits_language(flag, is_cxx))
            continue;
        else if (g_str_has_prefix(flag, "-std="))
            standard = flag;
        else if (!g_str_equal(flag, "-stdlib=libc++") || (is_cxx && find_libcxx(translation, toolchain)))
            g_strv_builder_add(arguments, flag);
    }
    if (standard)
        g_strv_builder_add(arguments, standard);
    if (optimization)
        g_strv_builder_add(arguments, optimization);
}

static GStrv arguments_of(Translation *translation, const char *compiler, bool is_cxx)
{
    /* Clang reads configuration files from its argv[0]'s directory, so that is never the build's. */
    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
    g_strv_builder_add(arguments, "clang");
    if (translation->target) {
        g_autofree char *flag = g_strconcat("--target=", translation->target, NULL);
        g_strv_builder_add(arguments, flag);
    }
    const char *toolchain = toolchain_of(translation->translator, translation->directory, compiler);
    if (toolchain && translator_resolve(translation->translator, toolchain, "lib/gcc"))
        add_directory(translation, "--gcc-toolchain=", toolchain);
    add_flags(translation, arguments, is_cxx, toolchain);
    for (guint i = 0; i < translation->preprocessor->len; i++)
        g_strv_builder_add(arguments, translation->preprocessor->pdata[i]);
    return g_strv_builder_end(arguments);
}

/* A source that is a symbolic link finds its quoted includes beside the link. */
static void add_directory_of_link(Translation *translation, const char *file, const char *real_file)
{
    g_autofree char *written = g_path_get_dirname(file);
    g_autofree char *real = g_path_get_dirname(real_file);
    if (g_strcmp0(translator_resolve(translation->translator, translation->directory, written), real) != 0)
        add_directory(translation, "-iquote", written);
}

Command *translate_command(Translator *translator, const Words *words, const char *directory, const char *file)
{
    g_autoptr(GPtrArray) preprocessor = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) flags = g_ptr_array_new();
    g_autoptr(GHashTable) directories = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Translation translation = {translator, directory, preprocessor, flags, directories, .sysroot = "/"};
    const char *real_file = translator_resolve(translator, directory, file);
    add_directory_of_link(&translation, file, real_file);
    take_target_from_name(&translation, words->compiler);
    read_words(&translation, words->words, file);

    Command *command = NULL;
    SourceType language = language_of(translation.language, words->compiler, file);
    if (language != SOURCE_OTHER && !is_cmake_header(file)) {
        const char *kept = translation.needs_directory ? translator_resolve(translator, directory, ".") : NULL;
        command = g_new(Command, 1);
        *command = (Command){.directory = g_strdup(kept ? kept : translator->root),
                             .file = g_strdup(real_file),
                             .arguments = arguments_of(&translation, words->compiler, language == SOURCE_CXX),
                             .is_cxx = language == SOURCE_CXX,
                             .parsed = PARSED_BUILT};
    }
    g_free(translation.target);
    return command;
}
