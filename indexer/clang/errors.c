#include "indexer/clang/errors.h"

#define MAX_DIAGNOSTICS 20
#define MAX_MESSAGE_BYTES 500

typedef struct {
    CXDiagnostic diagnostic;
    Place place;
} Error;

static void error_clear(void *error)
{
    clang_disposeDiagnostic(((Error *)error)->diagnostic);
}

static GArray *errors_of(Translation *translation)
{
    GArray *errors = g_array_new(false, false, sizeof(Error));
    g_array_set_clear_func(errors, error_clear);
    CXDiagnosticSet set = clang_getDiagnosticSetFromTU(translation->unit);
    for (unsigned i = 0, count = clang_getNumDiagnosticsInSet(set); i < count; i++) {
        CXDiagnostic diagnostic = clang_getDiagnosticInSet(set, i);
        if (clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error) {
            Error error = {diagnostic, place_of(translation, clang_getDiagnosticLocation(diagnostic))};
            g_array_append_val(errors, error);
        }
    }
    return errors;
}

/* Some messages end in words that the code chose, perhaps through a macro or an attribute from outside the project.
 * Returns the size of the message without them, unless its file spells them. */
static size_t size_without_foreign_words(const char *message, File *file)
{
    const char *words = strstr(message, ": ");
    if (!file || !words ||
        !(strstr(message, "static assertion") || strstr(message, "unavailable") || strstr(message, "deleted")))
        return strlen(message);
    const Source *source = source_load(file->source);
    return memmem(source->text, source->size, words + 2, strlen(words + 2)) ? strlen(message)
                                                                            : (size_t)(words - message);
}

/* A type without a name is called after its place, and the message must hold in any checkout. */
static void shorten_paths(GString *message, const char *directory, const char *name)
{
    g_autofree char *before = directory ? g_strconcat(" at ", directory, "/", NULL) : NULL;
    g_autofree char *after = g_strconcat(" at ", name, NULL);
    if (before)
        g_string_replace(message, before, after, 0);
}

/* A message can quote the text at its place, so one from outside the project is not kept. */
static char *message_of(const Error *error, const Scope *scope)
{
    const File *spelled = error->place.spelling_file;
    if (error->place.file && !in_project(error->place.file))
        return g_strdup("an error in a file outside the project");
    if (spelled && !in_project(spelled))
        return g_strdup("an error in a macro from outside the project");
    g_auto(CXString) spelling = clang_getDiagnosticSpelling(error->diagnostic);
    size_t size = size_without_foreign_words(cx_text(spelling), error->place.file);
    g_autoptr(GString) message = g_string_new_len(cx_text(spelling), (gssize)size);
    shorten_paths(message, scope->root, "");
    shorten_paths(message, scope->build, BUILD_PREFIX);
    return g_utf8_make_valid(message->str, (gssize)MIN(message->len, MAX_MESSAGE_BYTES));
}

void collect_errors(Translation *translation, const bool *skipped, Unit *unit)
{
    g_autoptr(GArray) errors = errors_of(translation);
    for (guint i = 0; i < errors->len; i++) {
        const Error *error = &g_array_index(errors, Error, i);
        File *file = error->place.file;
        if ((skipped && file && skipped[file->number]) || unit->errors++ >= MAX_DIAGNOSTICS)
            continue;
        Diagnostic diagnostic = {.message = message_of(error, sources_scope(translation->sources))};
        if (in_project(file)) {
            const Source *source = source_load(file->source);
            diagnostic.path = g_strdup(source->path);
            diagnostic.at = lines_position(&source->lines, MIN(error->place.offset, source->size));
        }
        g_array_append_val(unit->diagnostics, diagnostic);
    }
}

void mark_files_with_errors(Translation *translation, bool *has_errors, uint32_t file_count)
{
    g_autoptr(GArray) errors = errors_of(translation);
    for (guint i = 0; i < errors->len; i++) {
        const File *file = g_array_index(errors, Error, i).place.file;
        if (file && file->number < file_count)
            has_errors[file->number] = true;
    }
}

GHashTable *error_places(Translation *translation)
{
    GHashTable *places = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) errors = errors_of(translation);
    for (guint i = 0; i < errors->len; i++) {
        Place place = g_array_index(errors, Error, i).place;
        g_hash_table_add(places,
                         GSIZE_TO_POINTER(hash_string(place.offset, place.file ? place.file->source->real_path : "")));
    }
    return places;
}
