#include "api/read/summary.h"

static bool is_better(const Summary *summary, const Snapshot *snapshot, const Entry *entry, const Symbol *symbol)
{
    if (!summary->entry)
        return true;
    uint32_t rank = site_rank(snapshot->manifest, entry->location);
    uint32_t best = site_rank(summary->file.snapshot->manifest, summary->entry->location);
    return rank < best || (rank == best && snapshot->project == symbol->project);
}

static void add_entry(Summary *summary, const Snapshot *snapshot, const Entry *entry, const Symbol *symbol)
{
    bool is_best = is_better(summary, snapshot, entry, symbol);
    if (is_best) {
        summary->entry = entry;
        summary->file = (File){snapshot, entry->location.document};
    }
    if (*entry->signature && (is_best || !*summary->signature))
        summary->signature = entry->signature;
    summary->definitions += entry->definitions;
}

Summary summary_of(const Query *query, const Terms *terms, Arena *arena, const Symbol *symbol)
{
    Summary summary = {.signature = ""};
    const Term *const *row = terms_of(terms, symbol->name);
    for (uint32_t i = 0; row[i]; i++) {
        const Entry *entry = term_find_symbol(row[i], symbol);
        if (!entry)
            continue;
        add_entry(&summary, &query->snapshots[i], entry, symbol);
        summary.declarations += entry->declarations;
        summary.references += entry->references;
    }
    if (!summary.entry) {
        /* Facts can name a symbol, such as a parent, that occurs nowhere. */
        Entry *bare = arena_allocate(arena, sizeof *bare);
        *bare = (Entry){*symbol, .qualified_name = symbol->name, .signature = "", .first_document = NO_DOCUMENT,
                        .location.document = NO_DOCUMENT};
        add_entry(&summary, query_snapshot(query, symbol->project), bare, symbol);
    }
    return summary;
}

static bool may_be_elsewhere(const Summary *summary)
{
    return summary->definitions == 0 && !(summary->entry->symbol.flags & SYMBOL_PRIVATE);
}

static bool seek_definitions(const Query *query, Arena *arena, Summary *summaries, size_t count, GError **error)
{
    Terms *terms = terms_new_elsewhere(query, arena);
    for (size_t i = 0; i < count; i++)
        if (may_be_elsewhere(&summaries[i]))
            terms_want(terms, summaries[i].entry->symbol.name);
    if (!terms_fetch(terms, error))
        return false;
    for (size_t i = 0; i < count; i++) {
        if (!may_be_elsewhere(&summaries[i]))
            continue;
        const Symbol *symbol = &summaries[i].entry->symbol;
        const Term *const *row = terms_of(terms, symbol->name);
        for (uint32_t k = 0; row[k]; k++) {
            const Entry *entry = term_find_symbol(row[k], symbol);
            if (entry && entry->definitions)
                add_entry(&summaries[i], &query->snapshots[query->snapshot_count + k], entry, symbol);
        }
    }
    return true;
}

Summary *summaries_load(const Query *query, Terms *terms, Arena *arena, const Symbol *const *symbols, size_t count,
                        GError **error)
{
    for (size_t i = 0; i < count; i++)
        terms_want(terms, symbols[i]->name);
    if (!terms_fetch(terms, error))
        return NULL;
    Summary *summaries = arena_array(arena, Summary, count);
    for (size_t i = 0; i < count; i++)
        summaries[i] = summary_of(query, terms, arena, symbols[i]);
    bool has_others = query->visible_count > query->snapshot_count;
    return !has_others || seek_definitions(query, arena, summaries, count, error) ? summaries : NULL;
}

/* A file goes by its path, and stands at its own start. */
static void describe_file(AnswerSymbol *symbol, const Snapshot *snapshot)
{
    symbol->qualified_name = symbol->name += strlen(INCLUDE_PREFIX);
    if (manifest_find(snapshot->manifest, symbol->name) != NO_DOCUMENT) {
        symbol->path = symbol->name;
        symbol->line = symbol->column = 1;
    }
}

static AnswerSymbol describe(const Summary *summary, Shelf *shelf)
{
    const Entry *entry = summary->entry;
    AnswerSymbol symbol = {
        .id = entry->symbol.id,
        .name = entry->symbol.name,
        .qualified_name = entry->qualified_name,
        .signature = summary->signature,
        .kind = entry->symbol.kind,
        .project = summary->file.snapshot->name,
        .definitions = summary->definitions,
        .declarations = summary->declarations,
        .references = summary->references,
    };
    if (summary->file.document != NO_DOCUMENT) {
        symbol.path = file_path(summary->file);
        symbol.line = entry->location.at.line;
        symbol.column = shelf_column(shelf, summary->file, entry->location.at);
    }
    if (symbol.kind == KIND_FILE)
        describe_file(&symbol, summary->file.snapshot);
    return symbol;
}

AnswerSymbol *summaries_describe(const Summary *summaries, size_t count, Shelf *shelf, Arena *arena, GError **error)
{
    for (const Summary *summary = summaries; summary < summaries + count; summary++) {
        uint32_t line = summary->entry->location.at.line;
        if (summary->file.document != NO_DOCUMENT)
            excerpt_want_lines(shelf_excerpt(shelf, summary->file), line, line);
    }
    if (!shelf_fetch(shelf, error))
        return NULL;
    AnswerSymbol *symbols = arena_array(arena, AnswerSymbol, count);
    for (size_t i = 0; i < count; i++)
        symbols[i] = describe(&summaries[i], shelf);
    return symbols;
}
