/* search: from the request to a clause, a plan, a stretch of results, and their order. */
#include "api/history/recent.h"
#include "api/page/paging.h"
#include "api/query/queries.h"
#include "api/search/stretch.h"
#include "api/search/traits.h"
#include "api/search/words.h"

/* Relevance knows the definitions of this many of the distinct words that hits fall on. */
#define RANKED_WORDS 200

/* Best first. All that is peripheral comes after the rest. */
enum { RANK_DEFINITION, RANK_IN_DEFINITION, RANK_DECLARATION, RANK_WORD, RANK_OTHER, RANK_PERIPHERAL };

static uint32_t rank_of(const Match *match)
{
    uint32_t roles = kind_is(match->word_kind, KINDS_LOCAL) ? 0 : match->word_roles;
    if (roles & ROLE_DEFINITION)
        return match->is_whole_word ? RANK_DEFINITION : RANK_IN_DEFINITION;
    if (roles & ROLE_DECLARATION)
        return RANK_DECLARATION;
    return match->word_roles && match->is_whole_word ? RANK_WORD : RANK_OTHER;
}

/* The sort is stable, so ties stay in order of path. */
static int compare_relevance(const void *left, const void *right)
{
    const Result *a = left, *b = right;
    if (a->rank != b->rank)
        return a->rank < b->rank ? -1 : 1;
    return (a->lines < b->lines) - (a->lines > b->lines);
}

static bool sort_by_relevance(const Query *query, const Stretch *stretch, Deadline *deadline, GError **error)
{
    Match **matches = (Match **)stretch->matches->pdata;
    if (!words_resolve(query, matches, stretch->matches->len, RANKED_WORDS, deadline, error))
        return false;
    for (guint i = 0; i < stretch->results->len; i++) {
        Result *result = &g_array_index(stretch->results, Result, i);
        uint32_t rank = RANK_OTHER;
        for (uint32_t k = 0; k < result->match_count; k++)
            rank = MIN(rank, rank_of(matches[result->first_match + k]));
        /* Among definitions, one that was built comes first. */
        uint32_t parsed = rank == RANK_DEFINITION ? file_document(result->file)->parsed : 0;
        result->rank = (rank + (path_is_peripheral(file_path(result->file)) ? RANK_PERIPHERAL : 0)) << 2 | parsed;
    }
    g_array_sort(stretch->results, compare_relevance);
    return true;
}

static bool resolve_page(const Query *query, const Stretch *stretch, Deadline *deadline, GError **error)
{
    Window window = page_window(query->request, stretch->results->len);
    g_autoptr(GArray) page = g_array_new(false, false, sizeof(Result));
    for (uint32_t i = window.first; i < window.end; i++)
        g_array_append_vals(page, &g_array_index(stretch->results, Result, i), 1);
    g_array_sort(page, file_compare);

    g_autoptr(GPtrArray) shown = g_ptr_array_new();
    for (guint i = 0; i < page->len; i++) {
        const Result *result = &g_array_index(page, Result, i);
        for (uint32_t k = 0, lines = 0, line = 0; k < result->match_count; k++) {
            Match *match = stretch->matches->pdata[result->first_match + k];
            lines += match->mark.at.line != line;
            line = match->mark.at.line;
            if (lines <= query->request->lines && match->is_on_word)
                g_ptr_array_add(shown, match);
        }
    }
    return words_resolve(query, (Match **)shown->pdata, shown->len, SIZE_MAX, deadline, error);
}

/* The word to suggest others for: the first that is nowhere, or else the only one. */
static const char *sought_word(const Plan *plan)
{
    for (const SearchTerm *term = plan->terms; term < plan->terms + plan->term_count; term++) {
        bool is_nowhere = true;
        for (uint32_t i = 0; i < plan->query->snapshot_count; i++) {
            uint32_t count = plan->query->snapshots[i].manifest->document_count;
            is_nowhere &= bits_next(term->candidates[i].documents, 0, count) == count;
        }
        if (term->is_shown && term->clause->type != CLAUSE_REGEX && (is_nowhere || plan->term_count == 1))
            return term->clause->text;
    }
    return NULL;
}

bool select_search(const Query *query, Selection *selection, GError **error)
{
    const Request *request = query->request;
    g_auto(Deadline) deadline;
    deadline_init(&deadline);
    deadline.end = request->deadline;
    Clause *root = clause_of_request(request, error);
    const Plan *plan = root ? plan_new(query, root, &deadline, error) : NULL;
    const Stretch *stretch = plan ? stretch_find(plan, &deadline, error) : NULL;
    if (!stretch)
        return false;

    /* A search that ran out of time still has its answer described. */
    deadline_release(&deadline);
    deadline_init(&deadline);
    if ((request->sort == SORT_RELEVANCE && stretch->results->len > 1 &&
         !sort_by_relevance(query, stretch, &deadline, error)) ||
        (request->sort == SORT_MODIFIED && !files_sort_by_time(query, stretch->results, error)) ||
        (request->format != FORMAT_GREP && !resolve_page(query, stretch, &deadline, error)))
        return false;
    for (guint i = 0; i < stretch->results->len; i++) {
        const Result *result = &g_array_index(stretch->results, Result, i);
        const Mark *const *marks =
            result->match_count ? (const Mark *const *)stretch->matches->pdata + result->first_match : NULL;
        selection_append_file(selection, result->file, marks, result->match_count, result->lines);
    }
    selection->sought = sought_word(plan);
    selection->omitted = stretch->omitted;
    selection->stopped = stretch->stopped ? stretch->stopped : plan->gap;
    selection->stop = stretch->stop;
    selection->has_sequel = stretch->has_sequel;
    return true;
}
