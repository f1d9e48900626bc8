#include "indexer/clang/mentions.h"

#include "indexer/clang/record.h"

typedef struct {
    Trace *trace;
    File *file;
    GHashTable *defined; /* the names of the macros that the file defines */

} Collector;

static void add_mention(const Collector *collector, const Word *word, uint64_t macro, MentionType type)
{
    Mention mention = {*word, macro, collector->file->number, type,
                       g_hash_table_contains(collector->defined, GSIZE_TO_POINTER(word->name))};
    g_array_append_val(collector->trace->mentions, mention);
}

static void collect_bodies(const Collector *collector, const Directives *directives)
{
    for (guint i = 0; i < directives->defines->len; i++) {
        const Define *define = &g_array_index(directives->defines, Define, i);
        if (!file_is_inactive(collector->file, define->start))
            g_hash_table_add(collector->defined, GSIZE_TO_POINTER(define->name.name));
    }
    for (guint i = 0; i < directives->defines->len; i++) {
        const Define *define = &g_array_index(directives->defines, Define, i);
        for (guint j = 0; j < define->word_count && !file_is_inactive(collector->file, define->start); j++) {
            const Word *word = &g_array_index(directives->body_words, Word, define->first_word + j);
            if (word->name != define->name.name)
                add_mention(collector, word, define->name.name, MENTION_BODY);
        }
    }
}

static void collect_tests(const Collector *collector, const Directives *directives, bool adds_uses)
{
    for (guint i = 0; i < directives->tests->len; i++) {
        const Word *word = &g_array_index(directives->tests, Word, i);
        if (file_is_inactive(collector->file, word->offset))
            continue;
        Use use = {.name = word->name, .at = spot_of(collector->file, word->offset), .flags = USE_TESTED};
        if (adds_uses)
            g_array_append_val(collector->trace->uses, use);
        if (word->flags & WORD_UNDEF) {
            Definition definition = {
                .name = word->name, .at = spot_of(collector->file, word->offset), .type = DEFINES_NOTHING};
            g_array_append_val(collector->trace->definitions, definition);
        }
        if (in_project(collector->file) && !is_resolved(collector->file, word->offset))
            add_mention(collector, word, 0, word->flags & WORD_UNDEF ? MENTION_UNDEF : MENTION_TEST);
    }
}

void collect_mentions(Translation *translation, bool for_sharing)
{
    for (guint number = 1; number < translation->files->len; number++) {
        File *file = translation->files->pdata[number];
        if (file->entries == 0 || trace_is_prelude(translation->trace, number))
            continue;
        g_autoptr(GHashTable) defined = g_hash_table_new(NULL, NULL);
        Collector collector = {translation->trace, file, defined};
        const Directives *directives = source_directives(file->source);
        if (for_sharing || in_project(file))
            collect_bodies(&collector, directives);
        collect_tests(&collector, directives, !for_sharing && in_project(file));
    }
}

typedef struct {
    Translation *translation;
    GHashTable *is_reached; /* macro name -> 1 + whether the unit expands something that leads to it */
} Resolver;

static bool is_expanded(uint64_t name, void *trace)
{
    Matches matches = trace_find((const Trace *)trace, expanded, name);
    return matches_next(&matches) != NULL;
}

static bool is_reached(const Resolver *resolver, uint64_t macro)
{
    Trace *trace = resolver->translation->trace;
    guint answer = GPOINTER_TO_UINT(g_hash_table_lookup(resolver->is_reached, GSIZE_TO_POINTER(macro)));
    if (answer == 0) {
        answer = 1 + trace_any_leads_to(trace, macro, true, is_expanded, trace);
        g_hash_table_insert(resolver->is_reached, GSIZE_TO_POINTER(macro), GUINT_TO_POINTER(answer));
    }
    return answer - 1;
}

static bool refers_to(const Resolver *resolver, const Mention *mention, const Definition *definition)
{
    const Trace *trace = resolver->translation->trace;
    uint32_t home = trace_file(trace, definition->at.file)->flags;
    if (definition->kind != KIND_MACRO || (home & FILE_MADE_UP))
        return false;
    if (mention->type == MENTION_BODY && definition->type == DEFINES_FUNCTION_MACRO &&
        !(mention->word.flags & (WORD_CALLED | WORD_ALONE)))
        return false;
    if (mention->is_settled || mention->type == MENTION_PRELUDE)
        return definition->at.file == (mention->is_settled ? mention->file : trace->main_file);
    if (!(home & FILE_SOURCE))
        return true;
    return mention->type == MENTION_UNDEF || (mention->type == MENTION_BODY && is_reached(resolver, mention->macro));
}

void record_mention(Translation *translation, File *file, Span span, const Trace *home, const Definition *definition)
{
    Symbol *macro = symbol_of_definition(translation, home, definition);
    record_span(translation, file, span, macro, ROLE_REFERENCE);
    record_outside_macro(translation, file, macro, definition->at);
}

static void resolve(const Resolver *resolver, const Mention *mention, const Trace *trace, const Definition *definition)
{
    Translation *translation = resolver->translation;
    File *file = translation->files->pdata[mention->file];
    if (in_project(file) && refers_to(resolver, mention, definition))
        record_mention(translation, file, (Span){mention->word.offset, mention->word.offset + mention->word.length},
                       trace, definition);
}

void record_mentions(Translation *translation)
{
    g_autoptr(GHashTable) reached = g_hash_table_new(NULL, NULL);
    Resolver resolver = {translation, reached};
    const Trace *trace = translation->trace;
    const Definition *definition;
    const Mention *mention;
    for (guint i = 0; i < trace->mentions->len; i++) {
        mention = &g_array_index(trace->mentions, Mention, i);
        for (Matches m = trace_find(trace, definitions, mention->word.name); (definition = matches_next(&m));)
            resolve(&resolver, mention, m.trace, definition);
    }
    for (guint i = 0; trace->base && i < trace->definitions->len; i++) {
        definition = &g_array_index(trace->definitions, Definition, i);
        if (definition->kind != KIND_MACRO)
            continue;
        for (Matches m = trace_find(trace->base, mentions, definition->name); (mention = matches_next(&m));)
            resolve(&resolver, mention, trace, definition);
    }
}
