#include "api/read/amend.h"

#include "api/read/shelf.h"

typedef struct {
    File file;
    Term *term;
    Entry *entry;
    Doubt doubt;
} Question;

static void ask_declarers(GArray *questions, Question question)
{
    const Term *term = question.term;
    for (const TermPart *part = term->parts; part < term->parts + term->part_count; part++)
        for (PostingsCursor cursor = postings_cursor(part->postings); postings_next_document(&cursor);)
            for (HitCursor hits = cursor.hits; hits_next(&hits);) {
                uint32_t index = part_entry(part, &part->postings->shapes[hits.hit.shape]);
                if (index == NO_ENTRY || !(term->entries[index].doubts & DOUBT_KEPT) || term->entries[index].references)
                    continue;
                question.file.document = cursor.document;
                question.entry = &term->entries[index];
                question.entry->symbol.flags &= ~SYMBOL_KEPT;
                g_array_append_val(questions, question);
            }
}

/* SYMBOL_KEPT matters only to a symbol with no reference, whose documents are few. */
static void list_questions(GArray *questions, const Snapshot *snapshot, Term *term)
{
    bool doubts_kept = false;
    for (Entry *entry = term->entries; entry < term->entries + term->entry_count; entry++) {
        uint32_t best = entry->location.document != NO_DOCUMENT ? entry->location.document : entry->first_document;
        if (entry->doubts & DOUBT_DESCRIPTION)
            g_array_append_val(questions, ((Question){{snapshot, best}, term, entry, DOUBT_DESCRIPTION}));
        doubts_kept |= entry->doubts & DOUBT_KEPT && !entry->references;
    }
    if (doubts_kept)
        ask_declarers(questions, (Question){{snapshot, 0}, term, NULL, DOUBT_KEPT});
}

static bool answer(size_t index, const Facts *facts, void *questions, GError **error G_GNUC_UNUSED)
{
    Question question = g_array_index((GArray *)questions, Question, index);
    Entry *entry = question.entry;
    const SymbolRecord *record = facts_find_symbol(facts, entry->symbol.id);
    if (record)
        entry->symbol.flags |= record->flags & SYMBOL_KEPT;
    if (!record || question.doubt == DOUBT_KEPT)
        return true;
    if (!question.term->amendments)
        question.term->amendments = g_string_chunk_new(128);
    GStringChunk *strings = question.term->amendments;
    entry->symbol.kind = record->kind;
    entry->symbol.flags = record->flags | (entry->symbol.flags & SYMBOL_KEPT);
    entry->parent = record->parent;
    entry->qualified_name = g_string_chunk_insert(strings, facts_string(facts, record->qualified_name));
    entry->signature = g_string_chunk_insert(strings, facts_string(facts, record->signature));
    return true;
}

bool terms_amend(const Query *query, const Snapshot *snapshot, Term *const *terms, size_t count, GError **error)
{
    g_autoptr(GArray) questions = g_array_new(false, false, sizeof(Question));
    for (size_t i = 0; i < count; i++)
        list_questions(questions, snapshot, terms[i]);
    g_array_sort(questions, file_compare);
    return files_visit_facts(query, (const File *)questions->data, questions->len, sizeof(Question), NEED_FACTS, answer,
                             questions, error);
}
