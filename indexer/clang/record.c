#include "indexer/clang/record.h"

#include "indexer/clang/describe.h"

static FactsBuilder *facts_of(const Translation *translation, File *file)
{
    if (!file->facts) {
        source_load(file->source);
        uint32_t language = translation->is_cxx ? FACTS_CXX : 0;
        file->facts = facts_builder_new(file->entries > 0 ? FACTS_WHOLE | language : 0);
    }
    return file->facts;
}

static uint32_t index_of(Translation *translation, File *file, Symbol *symbol)
{
    if (symbol->last_file == file)
        return symbol->last_index;
    if ((symbol->description.flags & SYMBOL_EXTERNAL) && !symbol->is_described) {
        /* Which declaration comes first depends on the order of a library's headers. */
        CXCursor definition = clang_getCursorDefinition(symbol->cursor);
        bool is_same = definition.kind == symbol->cursor.kind && !is_declared_in_project(translation, definition);
        symbol->description = describe(translation, symbol, is_same ? definition : symbol->cursor);
        symbol->is_described = true;
    }
    symbol->last_file = file;
    return symbol->last_index = facts_builder_add_symbol(facts_of(translation, file), &symbol->description);
}

static Position position_of(const File *file, uint32_t offset)
{
    return lines_position(&file->source->lines, MIN(offset, file->source->size));
}

static bool continues_name(char character)
{
    return g_ascii_isalnum(character) || character == '_' || character == '$' || (character & 0x80);
}

/* How many bytes at `text` spell the name, whatever the spaces in either; 0 if they do not. */
static uint32_t spelled_length(const char *text, const char *name)
{
    const char *end = text;
    for (bool is_first = true; *name; name++, is_first = false) {
        if (*name == ' ')
            continue;
        if (!is_first && *end != *name)
            end += strspn(end, " \t");
        if (*end++ != *name)
            return 0;
    }
    return continues_name(end[-1]) && continues_name(*end) ? 0 : end - text;
}

static bool is_operator(const char *name)
{
    return g_str_has_prefix(name, "operator") && !continues_name(name[strlen("operator")]);
}

/* The length of whatever token stands for the symbol there. */
static uint32_t token_length(const char *text, const char *name)
{
    uint32_t length = is_operator(name) ? spelled_length(text, name + strlen("operator")) : 0;
    if (length > 0)
        return length;
    for (length = *text == '~'; continues_name(text[length]);)
        length++;
    return MAX(length, 1);
}

static const char *text_at(File *file, uint32_t offset)
{
    const Source *source = source_load(file->source);
    return source->text + MIN(offset, source->size);
}

static void add(Translation *translation, File *file, Span span, Symbol *symbol, uint32_t roles, Enclosing enclosing)
{
    FactsBuilder *facts = facts_of(translation, file);
    if (span.start >= file->source->size)
        return;
    Occurrence occurrence = {position_of(file, span.start), index_of(translation, file, symbol),
                             enclosing.file == file ? enclosing.number : 0, MIN(span.end - span.start, UINT16_MAX),
                             roles};
    facts_builder_add_occurrence(facts, occurrence);
    if (!(roles & (ROLE_IMPLICIT | ROLE_EXPANDED))) {
        file->resolved = file->resolved ? file->resolved : g_new0(uint8_t, file->source->size / 8 + 1);
        file->resolved[span.start / 8] |= 1 << span.start % 8;
    }
}

bool is_resolved(const File *file, uint32_t offset)
{
    return file->resolved && offset < file->source->size && file->resolved[offset / 8] >> offset % 8 & 1;
}

void record_span(Translation *translation, File *file, Span span, Symbol *symbol, uint32_t roles)
{
    if (in_project(file))
        add(translation, file, span, symbol, roles, (Enclosing){0});
}

/* Each expansion has locals of its own, and a much-used header would collect thousands on one token. */
static bool belongs_in_body(Place place, const Symbol *symbol)
{
    return in_project(place.spelling_file) &&
           (place.spelling_file == place.file || !kind_is(symbol->description.kind, KINDS_LOCAL));
}

void record_occurrence(Translation *translation, Place place, Symbol *symbol, uint32_t roles, Enclosing enclosing)
{
    if (!symbol || !symbol->description.name || !in_project(place.file))
        return;
    const char *name = symbol->description.name;
    uint32_t length = 0;
    if (place.spelling_file && !(roles & ROLE_IMPLICIT)) {
        const char *spelling = text_at(place.spelling_file, place.spelling_offset);
        length = spelled_length(spelling, name);
        if (length == 0 && !is_operator(name) && *name != '~')
            return;
        length = length ? length : token_length(spelling, name);
    }
    if (place.is_expanded && length > 0 && belongs_in_body(place, symbol))
        add(translation, place.spelling_file, (Span){place.spelling_offset, place.spelling_offset + length}, symbol,
            roles | ROLE_MACRO_BODY, (Enclosing){0});
    if (place.is_expanded || length == 0)
        length = token_length(text_at(place.file, place.offset), "");
    add(translation, place.file, (Span){place.offset, place.offset + length}, symbol,
        roles | (place.is_expanded ? ROLE_EXPANDED : 0), enclosing);
}

Enclosing record_extent(Translation *translation, Place name, Span span, Symbol *symbol, bool is_function)
{
    File *file = name.file;
    if (!symbol || !symbol->description.name || !in_project(file))
        return (Enclosing){0};
    FactsBuilder *facts = facts_of(translation, file);
    uint32_t name_end = name.offset + token_length(text_at(file, name.offset), "");
    Extent extent = {.start = position_of(file, MIN(span.start, name.offset)),
                     .end = position_of(file, MAX(span.end, name_end)),
                     .name = position_of(file, name.offset),
                     .symbol = index_of(translation, file, symbol)};
    if (is_function)
        return (Enclosing){file, facts_builder_add_function(facts, extent)};
    facts_builder_add_extent(facts, extent);
    return (Enclosing){0};
}

void record_description(Translation *translation, File *file, const SymbolDescription *description)
{
    if (in_project(file))
        facts_builder_add_symbol(facts_of(translation, file), description);
}

void record_outside_macro(Translation *translation, File *user, const Symbol *macro, Spot definition)
{
    if (macro->description.flags & SYMBOL_EXTERNAL) {
        SymbolDescription description = describe_macro(translation, macro, definition);
        record_description(translation, user, &description);
    }
}

void record_relation(Translation *translation, File *file, RelationKind kind, Symbol *from, Symbol *to)
{
    if (in_project(file) && from && to && from->description.name && to->description.name &&
        from->description.id != to->description.id)
        facts_builder_add_relation(facts_of(translation, file), (Relation){kind, index_of(translation, file, from),
                                                                           index_of(translation, file, to)});
}

void record_kept(Translation *translation, Symbol *symbol)
{
    if (!symbol || !symbol->description.name)
        return;
    SymbolDescription description = symbol->description;
    description.flags |= SYMBOL_KEPT;
    record_description(translation, translation->files->pdata[symbol->declared.file], &description);
}

static void add_inactive_lines(File *file)
{
    for (guint i = 0; file->inactive && i < file->inactive->len; i++) {
        Span span = g_array_index(file->inactive, Span, i);
        LineRange range = {position_of(file, span.start).line + 1, position_of(file, span.end).line - 1};
        if (range.first <= range.last)
            facts_builder_add_inactive(file->facts, range);
    }
}

void record_finish(Translation *translation, const bool *skipped, GArray *contributions)
{
    for (guint number = 0; number < translation->files->len; number++) {
        File *file = translation->files->pdata[number];
        if (!in_project(file) || (!file->facts && file->entries == 0) || (skipped && skipped[number]))
            continue;
        FactsBuilder *builder = facts_of(translation, file);
        add_inactive_lines(file);
        /* A source's facts mostly become its document's as they are, and are then stored once. */
        GBytes *facts = facts_builder_finish(builder, number == translation->trace->main_file);
        Contribution contribution = {g_strdup(file->source->path), file->source->digest,
                                     digest_of(g_bytes_get_data(facts, NULL), g_bytes_get_size(facts)), facts,
                                     file->entries > 0};
        g_array_append_val(contributions, contribution);
    }
}
