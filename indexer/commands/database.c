/* Finds and reads compile_commands.json and compile_flags.txt. */
#include "common/error.h"
#include "common/lines.h"
#include "indexer/commands/translate.h"
#include "indexer/tree/tree.h"

#include <jansson.h>

typedef enum {
    NOTE_MISSING,
    NOTE_OUTSIDE,
    NOTE_LANGUAGE,
    NOTE_RESPONSE_FILE,
    NOTE_COUNT,
} Note;

static const char *const note_texts[] = {
    [NOTE_MISSING] = "passed over, as the source does not exist",
    [NOTE_OUTSIDE] = "passed over, as the source is outside the project or excluded",
    [NOTE_LANGUAGE] = "passed over, as the source is not C or C++",
    [NOTE_RESPONSE_FILE] = "used without a response file that cannot be read",
};

typedef struct {
    const Scope *scope;
    char *directory; /* the database's */
    Move move;
    Witness witness;
    Translator *translator;
    GPtrArray *commands;
    GHashTable *distinct; /* of the commands */
    GPtrArray *strays;    /* the C and C++ sources that are not in the tree, as absolute paths */
    bool fits_tree;       /* some source is in it */
    struct {
        unsigned count;
        char *first;
    } notes[NOTE_COUNT];
} Loader;

static char *file_in(const char *directory, const char *below, const char *name)
{
    g_autofree char *path = g_build_filename(directory, below, name, NULL);
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_steal_pointer(&path) : NULL;
}

/* In the root, else in build/, else the first by name. */
static char *find_named(const char *root, const char *name)
{
    char *found = file_in(root, "", name);
    if (found || (found = file_in(root, "build", name)))
        return found;
    g_autoptr(GDir) directory = g_dir_open(root, 0, NULL);
    for (const char *entry; directory && (entry = g_dir_read_name(directory));) {
        char *path = file_in(root, entry, name);
        if (path && (!found || strcmp(path, found) < 0)) {
            g_free(found);
            found = path;
        } else {
            g_free(path);
        }
    }
    return found;
}

char *commands_find_database(const char *root)
{
    char *found = find_named(root, "compile_commands.json");
    return found ? found : find_named(root, "compile_flags.txt");
}

static guint command_hash(gconstpointer pointer)
{
    const Command *command = pointer;
    guint hash = g_str_hash(command->file);
    for (char **argument = command->arguments; *argument; argument++)
        hash = hash * 31 + g_str_hash(*argument);
    return hash;
}

static gboolean command_equal(gconstpointer first, gconstpointer second)
{
    const Command *a = first, *b = second;
    return a->is_cxx == b->is_cxx && g_str_equal(a->file, b->file) && g_str_equal(a->directory, b->directory) &&
           g_strv_equal((const char *const *)a->arguments, (const char *const *)b->arguments);
}

static void note(Loader *loader, Note kind, const char *file)
{
    if (loader->notes[kind].count++ == 0)
        loader->notes[kind].first = g_strescape(file, NULL);
}

static void add_command(Loader *loader, char *const *line, const char *directory, const char *file)
{
    const char *real = translator_resolve(loader->translator, directory, file);
    if (real && path_below(loader->scope->root, real))
        loader->fits_tree = true;
    else if (source_type_of(file) != SOURCE_OTHER)
        g_ptr_array_add(loader->strays, g_canonicalize_filename(file, directory));
    if (!real || !g_file_test(real, G_FILE_TEST_IS_REGULAR)) {
        note(loader, source_type_of(file) == SOURCE_OTHER ? NOTE_LANGUAGE : NOTE_MISSING, file);
        return;
    }
    g_autofree char *path = scope_project_path(loader->scope, real);
    if (!path) {
        note(loader, NOTE_OUTSIDE, file);
        return;
    }
    g_auto(Words) words;
    words_init(&words, line, directory, loader->move, loader->witness);
    Command *command = translate_command(loader->translator, &words, directory, file);
    if (!command) {
        note(loader, NOTE_LANGUAGE, file);
    } else if (g_hash_table_contains(loader->distinct, command)) {
        command_free(command);
    } else {
        g_hash_table_add(loader->distinct, command);
        g_ptr_array_add(loader->commands, command);
        if (words.lacks_response_file)
            note(loader, NOTE_RESPONSE_FILE, file);
    }
}

/* Empty for the entries that some generators write for steps which compile nothing. */
static GStrv command_line_of(const json_t *entry, const char *file, GError **error)
{
    const json_t *arguments = json_object_get(entry, "arguments");
    const char *command = json_string_value(json_object_get(entry, "command"));
    if (json_is_array(arguments)) {
        g_auto(GStrv) line = g_new0(char *, json_array_size(arguments) + 1);
        for (size_t i = 0; i < json_array_size(arguments); i++) {
            line[i] = g_strdup(json_string_value(json_array_get(arguments, i)));
            if (!line[i]) {
                g_set_error(error, REFDEX_ERROR, ERROR_INVALID, "\"arguments\" holds something other than strings");
                return NULL;
            }
        }
        return g_steal_pointer(&line);
    }
    if (!command) {
        g_set_error(error, REFDEX_ERROR, ERROR_INVALID,
                    "the entry needs an \"arguments\" list or a \"command\" string");
        return NULL;
    }
    GStrv line = NULL;
    if (g_shell_parse_argv(command, NULL, &line, NULL))
        return line;
    if (!command[strspn(command, " ")] || source_type_of(file) == SOURCE_OTHER)
        return g_new0(char *, 1);
    g_set_error(error, REFDEX_ERROR, ERROR_INVALID, "\"command\" has a quote that is not closed");
    return NULL;
}

static bool load_entry(Loader *loader, const json_t *entry, GError **error)
{
    const char *file = json_string_value(json_object_get(entry, "file"));
    const json_t *written = json_object_get(entry, "directory");
    if (!file)
        return raise_error(error, ERROR_INVALID, "the entry needs a \"file\" string");
    if (written && !json_is_string(written))
        return raise_error(error, ERROR_INVALID, "\"directory\" is not a string");
    g_auto(GStrv) line = command_line_of(entry, file, error);
    if (!line)
        return false;
    g_autofree char *moved_directory = move_apply(loader->move, written ? json_string_value(written) : ".");
    g_autofree char *directory = g_canonicalize_filename(moved_directory, loader->directory);
    g_autofree char *moved_file = move_apply(loader->move, file);
    if (*line)
        add_command(loader, line, directory, moved_file);
    else
        note(loader, NOTE_LANGUAGE, file);
    return true;
}

static const char *skip_space(const char *text)
{
    return text + strspn(text, " \t\r\n");
}

/* Decodes an entry at a time, since a whole database would take many times its size. Leaves `*at` at any fault. */
static bool load_entries(Loader *loader, const char **at, GError **error)
{
    const char *end = *at + strlen(*at);
    *at = skip_space(*at);
    if (**at != '[')
        return raise_error(error, ERROR_INVALID, "a compile database is a JSON list, and starts with '['");
    /* A comma may follow the last entry, as it does where clang's -MJ wrote them. */
    for (*at = skip_space(*at + 1); **at != ']'; *at = skip_space(*at + (**at == ','))) {
        json_error_t fault;
        json_auto_t *entry = json_loadb(*at, (size_t)(end - *at), JSON_DISABLE_EOF_CHECK, &fault);
        if (!entry) {
            *at += MAX(fault.position, 1) - 1;
            g_autofree char *text = g_strescape(fault.text, "\"\\");
            return raise_error(error, ERROR_INVALID, "%s", **at ? text : "the list has no closing ']'");
        }
        if (!load_entry(loader, entry, error))
            return false;
        *at = skip_space(*at + fault.position);
        if (**at && **at != ',' && **at != ']')
            return raise_error(error, ERROR_INVALID, "',' or ']' expected after an entry");
    }
    *at = skip_space(*at + 1);
    return !**at || raise_error(error, ERROR_INVALID, "there is more text after the list");
}

static bool load_json(Loader *loader, const char *database, const char *text, GError **error)
{
    const char *at = text;
    if (load_entries(loader, &at, error))
        return true;
    g_auto(Lines) lines;
    lines_init(&lines, text, strlen(text));
    Position place = lines_position(&lines, (uint32_t)(at - text));
    g_prefix_error(error, "%s:%u:%u: ", database, place.line, place.column);
    return false;
}

/* A flag a line. People also write several on one, and comments. */
static GStrv flags_line_of(const char *text)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add(words, "cc");
    g_auto(GStrv) lines = g_strsplit_set(text, "\r\n", 0);
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) several = NULL;
        if (!*g_strstrip(*line) || **line == '#')
            continue;
        if (strstr(*line, " -") && g_shell_parse_argv(*line, NULL, &several, NULL))
            g_strv_builder_addv(words, (const char **)several);
        else
            g_strv_builder_add(words, *line);
    }
    return g_strv_builder_end(words);
}

static void add_flags_commands(Loader *loader, char *const *line, const GPtrArray *files, bool for_headers)
{
    for (guint i = 0; i < files->len; i++) {
        const TreeFile *file = files->pdata[i];
        if (for_headers ? file->type == SOURCE_HEADER : file->type == SOURCE_C || file->type == SOURCE_CXX) {
            g_autofree char *real = scope_real_path(loader->scope, file->path);
            add_command(loader, line, loader->directory, real);
        }
    }
}

static bool load_flags(Loader *loader, const char *text, const GPtrArray *files)
{
    g_auto(GStrv) line = flags_line_of(text);
    add_flags_commands(loader, line, files, false);
    if (loader->commands->len > 0)
        return true;
    /* A library of headers alone. Only its flags can say that a .h file is C++. */
    if (strstr(text, "++")) {
        g_free(line[0]);
        line[0] = g_strdup("c++");
    }
    add_flags_commands(loader, line, files, true);
    return true;
}

static Loader loader_new(const char *database, const Scope *scope, Witness witness, const char *origin)
{
    g_autofree char *absolute = g_canonicalize_filename(database, NULL);
    return (Loader){.scope = scope,
                    .directory = g_path_get_dirname(absolute),
                    .move = {origin, scope->root},
                    .witness = witness,
                    .translator = translator_new(scope->root, witness),
                    .commands = g_ptr_array_new_with_free_func((GDestroyNotify)command_free),
                    .distinct = g_hash_table_new(command_hash, command_equal),
                    .strays = g_ptr_array_new_with_free_func(g_free)};
}

static void loader_release(Loader *loader)
{
    g_free(loader->directory);
    translator_free(loader->translator);
    g_ptr_array_unref(loader->commands);
    g_hash_table_unref(loader->distinct);
    g_ptr_array_unref(loader->strays);
    for (Note kind = 0; kind < NOTE_COUNT; kind++)
        g_free(loader->notes[kind].first);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Loader, loader_release)

static GPtrArray *loader_finish(const Loader *loader, GPtrArray *notes)
{
    if (loader->move.from && loader->fits_tree)
        g_ptr_array_add(notes, g_strdup_printf("The compile database was written for %s, which was read as %s.",
                                               loader->move.from, loader->move.to));
    for (Note kind = 0; kind < NOTE_COUNT; kind++) {
        unsigned count = loader->notes[kind].count;
        if (count)
            g_ptr_array_add(notes,
                            g_strdup_printf("%u compile command%s %s (%s%s)", count, count == 1 ? "" : "s",
                                            note_texts[kind], loader->notes[kind].first, count == 1 ? "" : ", ..."));
    }
    return g_ptr_array_ref(loader->commands);
}

GPtrArray *commands_load(const char *database, const Scope *scope, const GPtrArray *files, Witness witness,
                         GPtrArray *notes, GError **error)
{
    witness_note(witness, database, true);
    g_autofree char *text = read_text_file(database, error);
    if (!text)
        return NULL;
    g_auto(Loader) loader = loader_new(database, scope, witness, NULL);
    bool is_flags = g_str_has_suffix(database, ".txt") && *skip_space(text) != '[';
    if (!(is_flags ? load_flags(&loader, text, files) : load_json(&loader, database, text, error)))
        return NULL;
    g_autofree char *origin = is_flags || loader.fits_tree ? NULL : move_find_origin(loader.strays, files);
    if (!origin)
        return loader_finish(&loader, notes);

    g_auto(Loader) moved = loader_new(database, scope, witness, origin);
    return load_json(&moved, database, text, error) ? loader_finish(&moved, notes) : NULL;
}
