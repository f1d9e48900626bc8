#include "indexer/clang/translation.h"

#include "indexer/clang/symbols.h"

static void file_free(void *element)
{
    File *file = element;
    if (!file)
        return;
    g_clear_pointer(&file->inactive, g_array_unref);
    g_clear_pointer(&file->facts, facts_builder_free);
    g_free(file->resolved);
    g_free(file);
}

static File *add_file(Translation *translation, Source *source, uint32_t flags)
{
    File *file = g_new(File, 1);
    *file = (File){.source = source,
                   .number = translation->files->len,
                   .is_in_project = flags & FILE_IN_PROJECT,
                   .is_source = flags & FILE_SOURCE};
    g_ptr_array_add(translation->files, file);
    g_hash_table_insert(translation->file_by_source, source, file);
    return file;
}

static void trace_new_file(Trace *trace, const char *real_path, uint32_t size, uint32_t flags)
{
    TraceFile record = {trace_add_string(trace, real_path, strlen(real_path)), size, flags};
    g_array_append_val(trace->files, record);
}

static Source *source_of(Translation *translation, CXFile handle)
{
    g_auto(CXString) name = clang_getFileName(handle);
    return sources_find_here(translation->sources, cx_text(name));
}

static File *find_file(Translation *translation, CXFile handle, bool is_main, bool is_made_up)
{
    Source *source = source_of(translation, handle);
    File *file = g_hash_table_lookup(translation->file_by_source, source);
    if (!file) {
        uint32_t flags = (source->path && !is_made_up ? FILE_IN_PROJECT : 0) |
                         (is_main || !source->is_header ? FILE_SOURCE : 0) | (is_made_up ? FILE_MADE_UP : 0) |
                         (clang_isFileMultipleIncludeGuarded(translation->unit, handle) ? FILE_GUARDED : 0);
        if (!(flags & FILE_GUARDED) && source_type_of(source->real_path) == SOURCE_FRAGMENT &&
            !source_directives(source)->guard)
            flags |= FILE_REPEATED;
        file = add_file(translation, source, flags);
        trace_new_file(translation->trace, source->real_path, source->size, flags);
    }
    g_hash_table_insert(translation->file_by_handle, handle, file);
    return file;
}

Translation *translation_new(CXTranslationUnit unit, const Trace *base, Sources *sources, bool is_cxx, bool is_made_up)
{
    Translation *translation = g_new(Translation, 1);
    *translation = (Translation){
        .unit = unit,
        .is_cxx = is_cxx,
        .sources = sources,
        .symbols = symbols_new(),
        .trace = trace_new(base),
        .reliances = g_array_new(false, false, sizeof(Reliance)),
        .expansions = g_array_new(false, false, sizeof(Expansion)),
        .strings = g_string_chunk_new(1 << 16),
        .files = g_ptr_array_new_with_free_func(file_free),
        .file_by_handle = g_hash_table_new(NULL, NULL),
        .file_by_source = g_hash_table_new(NULL, NULL),
        .relied = g_hash_table_new(NULL, NULL),
    };
    g_ptr_array_add(translation->files, NULL);
    if (!base)
        trace_new_file(translation->trace, "the command line", 0, FILE_GUARDED);
    for (uint32_t number = 1; base && number < trace_file_count(base); number++)
        add_file(translation, sources_find(sources, trace_file_path(base, number)), trace_file(base, number)->flags);

    g_auto(CXString) name = clang_getTranslationUnitSpelling(unit);
    translation->trace->main_file =
        find_file(translation, clang_getFile(unit, cx_text(name)), true, is_made_up)->number;
    return translation;
}

void translation_free(Translation *translation)
{
    g_ptr_array_unref(translation->files);
    g_hash_table_unref(translation->file_by_handle);
    g_hash_table_unref(translation->file_by_source);
    g_hash_table_unref(translation->relied);
    g_string_chunk_free(translation->strings);
    g_array_unref(translation->reliances);
    g_array_unref(translation->expansions);
    trace_free(translation->trace);
    symbols_free(translation->symbols);
    clang_disposeTranslationUnit(translation->unit);
    g_free(translation);
}

File *translation_file(Translation *translation, CXFile handle)
{
    if (!handle)
        return NULL;
    if (handle != translation->last_handle) {
        File *file = g_hash_table_lookup(translation->file_by_handle, handle);
        translation->last_file = file ? file : find_file(translation, handle, false, false);
        translation->last_handle = handle;
    }
    return translation->last_file;
}

File *file_of(Translation *translation, CXSourceLocation location, uint32_t *offset)
{
    CXFile handle;
    clang_getFileLocation(location, &handle, NULL, NULL, offset);
    return translation_file(translation, handle);
}

Place place_of(Translation *translation, CXSourceLocation location)
{
    Place place = {0};
    CXFile handle;
    place.file = file_of(translation, location, &place.offset);
    clang_getSpellingLocation(location, &handle, NULL, NULL, &place.spelling_offset);
    place.spelling_file = translation_file(translation, handle);
    place.is_expanded = place.spelling_file != place.file || place.spelling_offset != place.offset;
    return place;
}

Lexer place_lexer(Place place)
{
    if (place.spelling_file)
        return source_lexer(place.spelling_file->source, place.spelling_offset);
    Lexer lexer;
    lexer_init(&lexer, "", 0, 0);
    return lexer;
}

static int compare_span_with_offset(const void *element, const void *key)
{
    const Span *span = element;
    uint32_t offset = *(const uint32_t *)key;
    return (span->start > offset) - (span->end <= offset);
}

bool file_is_inactive(const File *file, uint32_t offset)
{
    return file->inactive && g_array_binary_search(file->inactive, &offset, compare_span_with_offset, NULL);
}

void translation_rely(Translation *translation, Spot user, Spot provider)
{
    if (user.file == provider.file || provider.file == COMMAND_LINE)
        return;
    uint64_t key = hash_number(user.file, provider.file);
    if (g_hash_table_add(translation->relied, GSIZE_TO_POINTER(key))) {
        Reliance reliance = {user, provider};
        g_array_append_val(translation->reliances, reliance);
    }
}
