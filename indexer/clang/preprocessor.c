#include "indexer/clang/preprocessor.h"

#include "common/includes.h"
#include "indexer/clang/describe.h"
#include "indexer/clang/record.h"

typedef struct {
    Translation *translation;
    bool has_facts;
    uint32_t sequence;
    GHashTable *macros;   /* definition cursor -> Symbol */
    GHashTable *expanded; /* of Symbol */
} Reader;

static void count_entry(CXFile handle, CXSourceLocation *stack G_GNUC_UNUSED, unsigned depth G_GNUC_UNUSED,
                        void *context)
{
    File *file = translation_file(context, handle);
    if (file)
        file->entries++;
}

typedef struct {
    uint32_t offset;
    int change;
} Edge;

static int compare_edges(const void *left, const void *right)
{
    const Edge *a = left, *b = right;
    return a->offset != b->offset ? (a->offset > b->offset) - (a->offset < b->offset) : a->change - b->change;
}

/* Narrows the spans to what all entries of the file skipped. */
static void keep_common_spans(File *file)
{
    g_autoptr(GArray) edges = g_array_new(false, false, sizeof(Edge));
    for (guint i = 0; i < file->inactive->len; i++) {
        Span span = g_array_index(file->inactive, Span, i);
        g_array_append_vals(edges, (Edge[]){{span.start, 1}, {span.end, -1}}, 2);
    }
    g_array_sort(edges, compare_edges);
    g_array_set_size(file->inactive, 0);
    int depth = 0;
    for (guint i = 0; i + 1 < edges->len; i++) {
        depth += g_array_index(edges, Edge, i).change;
        Span span = {g_array_index(edges, Edge, i).offset, g_array_index(edges, Edge, i + 1).offset};
        if (depth >= (int)file->entries && span.start < span.end)
            g_array_append_val(file->inactive, span);
    }
}

/* Clang's range runs from the directive that began to skip into the one that stopped; both of those are active. */
static void add_skipped_range(Translation *translation, CXSourceRange range)
{
    uint32_t start, end;
    File *file = file_of(translation, clang_getRangeStart(range), &start);
    if (!file || file_of(translation, clang_getRangeEnd(range), &end) != file)
        return;
    Lexer lexer = source_lexer(file->source, start);
    lexer.at_line_start = true;
    Span span = {directive_skip(&lexer, lexer_next(&lexer)).offset, 0};
    const Lines *lines = &file->source->lines;
    span.end = lines->starts[lines_position(lines, MIN(end, file->source->size)).line - 1];
    if (span.start >= span.end)
        return;
    file->inactive = file->inactive ? file->inactive : g_array_new(false, false, sizeof(Span));
    g_array_append_val(file->inactive, span);
}

static void read_skipped_ranges(Translation *translation)
{
    Trace *trace = translation->trace;
    CXSourceRangeList *ranges = clang_getAllSkippedRanges(translation->unit);
    for (unsigned i = trace->base ? trace->base->skipped_ranges : 0; i < ranges->count; i++)
        add_skipped_range(translation, ranges->ranges[i]);
    trace->skipped_ranges = ranges->count;
    clang_disposeSourceRangeList(ranges);
    for (guint i = 1; i < translation->files->len; i++) {
        File *file = translation->files->pdata[i];
        if (file->inactive && file->entries > 1)
            keep_common_spans(file);
    }
}

static void record_include(Translation *translation, File *file, Lexer *lexer, Token operand, const File *target)
{
    g_autofree char *written = g_utf8_make_valid(lexer->text + operand.offset, operand.length);
    g_autofree char *name = g_strconcat(INCLUDE_PREFIX, in_project(target) ? target->source->path : written, NULL);
    SymbolDescription description = {.id = included_file_id(name),
                                     .qualified_name = name,
                                     .kind = KIND_FILE,
                                     .flags = in_project(target) ? SYMBOL_PRIVATE : 0};
    record_span(translation, file, (Span){operand.offset, operand.offset + operand.length},
                symbol_by_id(translation, &description),
                ROLE_REFERENCE | (operand.type == TOKEN_STRING ? 0 : ROLE_EXPANDED));
}

static void read_include(Reader *reader, CXCursor cursor)
{
    Translation *translation = reader->translation;
    uint32_t offset;
    File *file = file_of(translation, clang_getCursorLocation(cursor), &offset);
    File *target = translation_file(translation, clang_getIncludedFile(cursor));
    Include include = {.at = spot_of(file, file ? offset : reader->sequence), .flags = INCLUDE_SPECIAL};
    if (file) {
        Lexer lexer = source_lexer(file->source, offset);
        lexer.at_line_start = true;
        lexer_next_code(&lexer);
        Token directive = lexer_next_code(&lexer), operand = lexer_next_code(&lexer);
        if (token_is(&lexer, directive, "import"))
            include.flags |= INCLUDE_IMPORT;
        if (token_is(&lexer, directive, "include") && operand.type == TOKEN_STRING) {
            include.name = trace_add_string(translation->trace, lexer.text + operand.offset + 1, operand.length - 2);
            include.flags = lexer.text[operand.offset] == '<' ? INCLUDE_ANGLED : 0;
        }
        if (in_project(file) && directives_is_braced(source_directives(file->source), offset))
            include.flags |= INCLUDE_BRACED;
        if (reader->has_facts && operand.length > 0)
            record_include(translation, file, &lexer, operand, target);
    }
    if (target) {
        include.target = target->number;
        g_array_append_val(translation->trace->includes, include);
    }
}

/* A macro from outside the project is one symbol wherever it is defined, even on the command line. */
static Symbol *macro_symbol(Reader *reader, CXCursor definition)
{
    Symbol *symbol = g_hash_table_lookup(reader->macros, &definition);
    if (symbol)
        return symbol;
    uint32_t offset;
    File *file = file_of(reader->translation, clang_getCursorLocation(definition), &offset);
    g_auto(CXString) spelling = clang_getCursorSpelling(definition);
    g_autofree char *name = g_utf8_make_valid(cx_text(spelling), -1);
    SymbolDescription description = {.id = macro_id(name, file),
                                     .qualified_name = name,
                                     .kind = KIND_MACRO,
                                     .flags = in_project(file) ? SYMBOL_PRIVATE : SYMBOL_EXTERNAL};
    symbol = symbol_by_id(reader->translation, &description);
    symbol->declared = spot_of(file, offset);
    cursor_table_insert(reader->macros, definition, symbol);
    return symbol;
}

static void record_define(Translation *translation, File *file, const Define *define, Symbol *symbol)
{
    Place place = place_written(file, define->name.offset);
    record_occurrence(translation, place, symbol, ROLE_DEFINITION, (Enclosing){0});
    record_extent(translation, place, (Span){define->start, define->end}, symbol, false);

    SymbolDescription description = describe_macro(translation, symbol, symbol->declared);
    description.is_defined_here = true;
    if (define->name.name == source_directives(file->source)->guard)
        description.flags |= SYMBOL_KEPT;
    record_description(translation, file, &description);
}

static Symbol *builtin_macro(Translation *translation, const char *name)
{
    SymbolDescription description = {
        .id = macro_id(name, NULL), .qualified_name = name, .kind = KIND_MACRO, .flags = SYMBOL_EXTERNAL};
    return symbol_by_id(translation, &description);
}

static void trace_definition(const Reader *reader, const Symbol *symbol, DefinitionType type)
{
    Trace *trace = reader->translation->trace;
    const char *name = symbol->description.name;
    Definition definition = {
        .name = macro_name(name, strlen(name)),
        .id = symbol->description.id,
        .at = symbol->declared.file == COMMAND_LINE ? (Spot){COMMAND_LINE, 0} : symbol->declared,
        .sequence = reader->sequence,
        .qualified_name = trace_add_string(trace, name, strlen(name)),
        .symbol_flags = symbol->description.flags,
        .kind = KIND_MACRO,
        .type = type,
    };
    g_array_append_val(trace->definitions, definition);
}

/* The preprocessor reports no definition of these, and macros' bodies name them. */
static void trace_builtin_macros(const Reader *reader)
{
    static const char *const names[] = {
        "__FILE__",      "__LINE__",           "__COUNTER__",     "__DATE__",          "__TIME__",
        "__TIMESTAMP__", "__BASE_FILE__",      "__FILE_NAME__",   "__INCLUDE_LEVEL__", "_Pragma",
        "__has_include", "__has_include_next", "__has_attribute", "__has_c_attribute", "__has_cpp_attribute",
        "__has_builtin", "__has_feature",      "__has_extension", "__has_warning"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        trace_definition(reader, builtin_macro(reader->translation, names[i]), DEFINES_MACRO);
}

static void read_definition(Reader *reader, CXCursor cursor)
{
    Translation *translation = reader->translation;
    Symbol *symbol = macro_symbol(reader, cursor);
    File *file = translation->files->pdata[symbol->declared.file];
    const Define *define =
        file ? directives_find_define(source_directives(file->source), symbol->declared.offset) : NULL;
    trace_definition(reader, symbol, define && define->is_function_like ? DEFINES_FUNCTION_MACRO : DEFINES_MACRO);
    if (reader->has_facts && define && in_project(file))
        record_define(translation, file, define, symbol);
}

static void read_expansion(Reader *reader, CXCursor cursor)
{
    Translation *translation = reader->translation;
    uint32_t offset;
    File *file = file_of(translation, clang_getCursorLocation(cursor), &offset);
    if (!in_project(file))
        return;
    CXCursor definition = clang_getCursorReferenced(cursor);
    Symbol *symbol;
    if (definition.kind == CXCursor_MacroDefinition) {
        symbol = macro_symbol(reader, definition);
    } else { /* built in, like __LINE__ */
        g_auto(CXString) name = clang_getCursorSpelling(cursor);
        symbol = builtin_macro(translation, cx_text(name));
    }
    Word word = {macro_name(symbol->description.name, strlen(symbol->description.name)), offset,
                 strlen(symbol->description.name), 0};
    if (g_hash_table_add(reader->expanded, symbol))
        g_array_append_val(translation->trace->expanded, word.name);
    translation_rely(translation, spot_of(file, offset), symbol->declared);

    if (trace_is_prelude(translation->trace, symbol->declared.file)) {
        Mention mention = {word, 0, file->number, MENTION_PRELUDE, false};
        g_array_append_val(translation->trace->mentions, mention);
        return;
    }
    record_occurrence(translation, place_written(file, offset), symbol, ROLE_REFERENCE, (Enclosing){0});
    record_outside_macro(translation, file, symbol, symbol->declared);
    Expansion expansion = {file, word, reader->sequence};
    g_array_append_val(translation->expansions, expansion);
}

static enum CXChildVisitResult read_event(CXCursor cursor, CXCursor parent G_GNUC_UNUSED, void *context)
{
    Reader *reader = context;
    reader->sequence++;
    if (cursor.kind == CXCursor_MacroExpansion) {
        if (reader->has_facts)
            read_expansion(reader, cursor);
    } else if (cursor.kind == CXCursor_MacroDefinition) {
        read_definition(reader, cursor);
    } else if (cursor.kind == CXCursor_InclusionDirective) {
        read_include(reader, cursor);
    } else {
        return CXChildVisit_Break; /* the declarations follow */
    }
    return CXChildVisit_Continue;
}

void read_preprocessor(Translation *translation, bool has_facts)
{
    clang_getInclusions(translation->unit, count_entry, translation);
    read_skipped_ranges(translation);
    g_autoptr(GHashTable) macros = cursor_table_new(NULL);
    g_autoptr(GHashTable) expanded = g_hash_table_new(NULL, NULL);
    Reader reader = {translation, has_facts, 0, macros, expanded};
    if (!translation->trace->base)
        trace_builtin_macros(&reader);
    clang_visitChildren(clang_getTranslationUnitCursor(translation->unit), read_event, &reader);
}
