#include "indexer/clang/source.h"

#include "common/content.h"
#include "common/decoding.h"
#include "common/text.h"

#include <glib/gstdio.h>
#include <stdlib.h>

#define MAX_KEPT_BYTES (48 << 20)

struct Sources {
    const Scope *scope;
    GHashTable *by_real_path; /* owns them */
    GHashTable *by_name;
    GHashTable *converted;
};

static void source_free(void *element)
{
    Source *source = element;
    if (source->text)
        lines_release(&source->lines);
    g_clear_pointer(&source->directives, directives_free);
    g_free(source->text);
    g_free(source->real_path);
    g_free(source->path);
    g_free(source);
}

Sources *sources_new(const Scope *scope)
{
    Sources *sources = g_new(Sources, 1);
    *sources = (Sources){scope, g_hash_table_new_full(g_str_hash, g_str_equal, NULL, source_free),
                         g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL), g_hash_table_new(NULL, NULL)};
    return sources;
}

void sources_free(Sources *sources)
{
    g_hash_table_unref(sources->converted);
    g_hash_table_unref(sources->by_name);
    g_hash_table_unref(sources->by_real_path);
    g_free(sources);
}

/* A file whose text is not stored counts as outside the project, so no message quotes it and no facts go to it. */
static bool is_stored(const char *real_path, const char *encoding, bool is_source)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(real_path, false, NULL);
    size_t size = file ? g_mapped_file_get_length(file) : 0;
    if (size == 0)
        return true;
    const char *bytes = g_mapped_file_get_contents(file);
    if (size > TEXT_MAX_BYTES || content_is_binary(bytes, MIN(size, PROBE_BYTES), encoding, true))
        return false;
    size = is_source ? MIN(size, PROBE_BYTES) : size;
    g_autofree char *converted = decode_text(bytes, &size, encoding, &(bool){false});
    return !holds_private_key(converted ? converted : bytes, size, is_source);
}

static Source *source_new(const Scope *scope, const char *real_path)
{
    Source *source = g_new0(Source, 1);
    GStatBuf status;
    bool is_regular = g_stat(real_path, &status) == 0 && S_ISREG(status.st_mode);
    SourceType type = source_type_of(real_path);
    source->real_path = g_strdup(real_path);
    source->path = is_regular ? scope_project_path(scope, real_path) : NULL;
    if (source->path && !is_stored(real_path, scope->encoding, type != SOURCE_OTHER))
        g_clear_pointer(&source->path, g_free);
    source->id = source->path ? hash_string(hash_string(0, scope->project), source->path) : 0;
    source->encoding = source->path ? scope->encoding : NULL;
    source->size = is_regular ? MIN(status.st_size, INT32_MAX) : 0;
    source->is_header = type != SOURCE_C && type != SOURCE_CXX;
    return source;
}

Source *sources_find(Sources *sources, const char *name)
{
    Source *source = g_hash_table_lookup(sources->by_name, name);
    if (source)
        return source;
    g_autofree char *resolved = realpath(name, NULL);
    const char *real_path = resolved ? resolved : name;
    source = g_hash_table_lookup(sources->by_real_path, real_path);
    if (!source) {
        source = source_new(sources->scope, real_path);
        g_hash_table_insert(sources->by_real_path, source->real_path, source);
    }
    g_hash_table_insert(sources->by_name, g_strdup(name), source);
    return source;
}

Source *sources_find_here(Sources *sources, const char *name)
{
    if (g_path_is_absolute(name))
        return sources_find(sources, name);
    g_autofree char *directory = g_get_current_dir();
    g_autofree char *absolute = g_build_filename(directory, name, NULL);
    return sources_find(sources, absolute);
}

const Scope *sources_scope(const Sources *sources)
{
    return sources->scope;
}

GHashTable *sources_converted(Sources *sources)
{
    return sources->converted;
}

void sources_trim(Sources *sources)
{
    size_t bytes = 0;
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, sources->by_real_path);
    for (void *source; g_hash_table_iter_next(&iterator, NULL, &source);)
        bytes += ((Source *)source)->text ? ((Source *)source)->size : 0;
    if (bytes > MAX_KEPT_BYTES) {
        g_hash_table_remove_all(sources->converted);
        g_hash_table_remove_all(sources->by_name);
        g_hash_table_remove_all(sources->by_real_path);
    }
}

Source *source_load(Source *source)
{
    if (source->text)
        return source;
    gsize size = 0;
    g_autoptr(GBytes) original = NULL;
    if (source->size == 0 || !(source->text = read_text(source->real_path, source->encoding, &size, &original)))
        source->text = g_strdup("");
    source->size = MIN(size, INT32_MAX);
    source->digest = digest_of_text(source->text, size, original);
    source->is_converted = original != NULL;
    lines_init(&source->lines, source->text, source->size);
    return source;
}

const Directives *source_directives(Source *source)
{
    if (!source->directives) {
        source_load(source);
        source->directives = directives_scan(source->text, source->size);
    }
    return source->directives;
}

Lexer source_lexer(Source *source, uint32_t offset)
{
    source_load(source);
    Lexer lexer;
    lexer_init(&lexer, source->text, source->size, MIN(offset, source->size));
    return lexer;
}
