#include "api/search/words.h"

#define WORDS_A_STEP 256

void words_note(Match *match, Span line)
{
    const char *text = line.bytes;
    size_t first = match->mark.at.column - 1, last = first + match->mark.length, start = last;
    /* A number is no word. */
    for (size_t end; match->word_size == 0; start--) {
        while (start > first && !name_has_byte(text[start - 1]))
            start--;
        if (start <= first)
            return;
        for (end = start; end < line.size && end - start <= UINT8_MAX && name_has_byte(text[end]);)
            end++;
        while (start > 0 && end - start <= UINT8_MAX && name_has_byte(text[start - 1]))
            start--;
        if (end - start > UINT8_MAX)
            return;
        if (!g_ascii_isdigit(text[start])) {
            match->word = text + start;
            match->word_size = end - start;
            match->word_column = start + 1;
            match->is_whole_word = first <= start && end <= last;
            break;
        }
        start++;
    }
    while (first < start && !name_has_byte(text[first]))
        first++;
    match->is_on_word = first >= start;
}

typedef struct {
    Match *first, *last;
} Word;

static guint hash_word(const void *key)
{
    return hash_bytes(0, ((const Match *)key)->word, ((const Match *)key)->word_size);
}

static gboolean words_equal(const void *left, const void *right)
{
    const Match *a = left, *b = right;
    return a->word_size == b->word_size && memcmp(a->word, b->word, a->word_size) == 0;
}

/* Gives Words, each with its chain of matches. */
static GPtrArray *gather(Match *const *matches, size_t count, size_t most_words)
{
    GPtrArray *words = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) by_text = g_hash_table_new(hash_word, words_equal);
    for (int is_last_pass = 0; is_last_pass <= 1; is_last_pass++)
        for (size_t i = 0; i < count; i++) {
            Match *match = matches[i];
            if (match->word_size == 0 || (!is_last_pass && (!match->is_whole_word || words->len == most_words)))
                continue;
            Word *word = g_hash_table_lookup(by_text, match);
            if (!word && words->len < most_words) {
                g_ptr_array_add(words, word = g_new0(Word, 1));
                g_hash_table_insert(by_text, match, word);
            }
            if (word && is_last_pass) {
                match->next = NULL;
                word->last = *(word->last ? &word->last->next : &word->first) = match;
            }
        }
    return words;
}

/* What a macro expands to, and what is implicit, stand on a name that is not theirs. */
static void take_hit(Match *match, const Term *term, const TermPart *part, const Shape *shape)
{
    if (shape->roles & (ROLE_EXPANDED | ROLE_IMPLICIT) || (match->word_roles && !(match->word_roles & ROLE_SPELLED)))
        return;
    uint32_t entry = part_entry(part, shape);
    match->word_roles = shape->roles;
    match->word_kind = entry == NO_ENTRY ? shape->kind : term->entries[entry].symbol.kind;
    if (!match->is_on_word)
        return;
    match->mark.symbol = entry == NO_ENTRY ? NULL : &term->entries[entry].symbol;
    match->mark.kind = match->word_kind;
    match->mark.roles = (match->mark.roles & ROLES_TEXT) | shape->roles;
}

static int compare_place(const Match *match, File file, Position at)
{
    int order = file_compare(&match->file, &file);
    return order ? order : position_compare((Position){match->mark.at.line, match->word_column}, at);
}

static void resolve_in(Match *match, const Snapshot *snapshot, const Term *term, const TermPart *part)
{
    for (PostingsCursor cursor = postings_cursor(part->postings); match && postings_next_document(&cursor);) {
        File file = {snapshot, cursor.document};
        while (match && file_compare(&match->file, &file) < 0)
            match = match->next;
        for (HitCursor hits = cursor.hits; match && file_equal(&match->file, &file) && hits_next(&hits);) {
            while (match && compare_place(match, file, hits.hit.at) < 0)
                match = match->next;
            for (Match *same = match; same && compare_place(same, file, hits.hit.at) == 0; same = same->next)
                take_hit(same, term, part, &part->postings->shapes[hits.hit.shape]);
        }
    }
}

bool words_resolve(const Query *query, Match *const *matches, size_t count, size_t most_words, Deadline *deadline,
                   GError **error)
{
    g_autoptr(GPtrArray) words = gather(matches, count, most_words);
    for (guint first = 0; first < words->len; first += WORDS_A_STEP) {
        if (first > 0 && deadline_has_passed(deadline))
            return raise_error(error, ERROR_INVALID,
                               "finding the symbols of so many words takes over %d seconds; narrow the search",
                               deadline_seconds(deadline));
        const char *names[WORDS_A_STEP];
        guint size = MIN(words->len - first, WORDS_A_STEP);
        Terms *terms = terms_new(query, query->arena);
        for (guint i = 0; i < size; i++) {
            const Match *match = ((const Word *)words->pdata[first + i])->first;
            terms_want(terms, names[i] = arena_copy(query->arena, match->word, match->word_size));
        }
        if (!terms_fetch(terms, error))
            return false;
        for (guint i = 0; i < size; i++) {
            Match *chain = ((const Word *)words->pdata[first + i])->first;
            const Term *const *row = terms_of(terms, names[i]);
            for (uint32_t k = 0; row[k]; k++)
                for (uint32_t part = 0; part < row[k]->part_count; part++)
                    resolve_in(chain, &query->snapshots[k], row[k], &row[k]->parts[part]);
            for (; chain; chain = chain->next)
                chain->word_size = 0;
        }
    }
    return true;
}
