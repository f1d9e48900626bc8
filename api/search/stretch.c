#include "api/search/stretch.h"

#include "api/read/shelf.h"
#include "api/render/renderer.h"
#include "api/search/words.h"

/* A round scans the chunks of some files side by side, and then judges the files in order. */
#define ROUND_CHUNKS 1024
#define ROUND_FILES 1024

/* With a page in hand, a search stops if this many chunks remain: the first if the index could not narrow it. */
#define MAX_CHUNKS_LEFT_IF_BROAD 4096
#define MAX_CHUNKS_LEFT 32768

typedef struct {
    File file;
    uint32_t number;
    uint32_t first_job, job_count;
    uint32_t first_match, match_count; /* in the round */
} Candidate;

typedef struct {
    const Query *query;
    const Plan *plan;
    Scan *scan;
    Stretch *stretch;
    bool is_precise;

    GArray *candidates, *jobs;
    uint32_t cost;

    const Candidate *round; /* its first */
    GPtrArray *round_matches;
    GArray *marks;
} Search;

static void add_jobs(const Search *search, File file)
{
    const Document *document = file_document(file);
    size_t snapshot = file.snapshot - search->query->snapshots;
    for (uint32_t chunk = 0; chunk < document->chunk_count; chunk++) {
        Job job = {file, .chunk = chunk};
        for (uint32_t i = 0; i < search->plan->term_count; i++) {
            const uint64_t *chunks = search->plan->terms[i].candidates[snapshot].chunks;
            job.terms |= (TermSet)(chunks && bits_have(chunks, document->first_chunk + chunk)) << i;
        }
        if (job.terms)
            g_array_append_val(search->jobs, job);
    }
}

/* Returns how many files there are in all. */
static uint32_t list_candidates(const Search *search)
{
    const Query *query = search->query;
    uint32_t base = 0;
    for (uint32_t i = 0; i < query->snapshot_count; base += query->snapshots[i++].manifest->document_count) {
        const uint64_t *documents = plan_documents(search->plan, i);
        File file = {&query->snapshots[i], 0};
        uint32_t count = file.snapshot->manifest->document_count;
        for (; (file.document = bits_next(documents, file.document, count)) < count; file.document++) {
            Candidate candidate = {file, base + file.document, .first_job = search->jobs->len};
            bool is_in_range = candidate.number >= query->request->start && candidate.number < query->request->stop;
            if (!(query->only.snapshot ? file_equal(&query->only, &file) : is_in_range) ||
                !query_admits_file(query, file))
                continue;
            add_jobs(search, file);
            candidate.job_count = search->jobs->len - candidate.first_job;
            g_array_append_val(search->candidates, candidate);
        }
    }
    return base;
}

static void add_name_matches(Search *search, File file)
{
    for (uint32_t term = 0; term < search->plan->term_count; term++) {
        const Selection *hits = search->plan->terms[term].hits;
        guint index;
        if (!hits || !g_array_binary_search(hits->found, &file, file_compare, &index))
            continue;
        selection_read_marks(hits, &g_array_index(hits->found, Found, index), search->marks);
        Match *matches = arena_allocate(search->query->arena, search->marks->len * sizeof *matches);
        for (guint i = 0; i < search->marks->len; i++) {
            Mark mark = g_array_index(search->marks, Mark, i);
            matches[i] =
                (Match){mark, file, term, .is_whole_word = true, .word_roles = mark.roles, .word_kind = mark.kind};
            g_ptr_array_add(search->round_matches, &matches[i]);
        }
        search->cost += search->marks->len;
    }
}

/* At one position, names come first, and then the longest. */
static int compare_matches(const void *left, const void *right)
{
    const Mark *a = &(*(Match *const *)left)->mark, *b = &(*(Match *const *)right)->mark;
    int order = position_compare(a->at, b->at);
    if (!order)
        order = !!(a->roles & ROLES_TEXT) - !!(b->roles & ROLES_TEXT);
    if (!order)
        order = (a->length < b->length) - (a->length > b->length);
    uint64_t id = a->symbol ? a->symbol->id : 0, other = b->symbol ? b->symbol->id : 0;
    return order ? order : (id > other) - (id < other);
}

static void note_stop(const Search *search, const char *reason)
{
    if (!search->stretch->stopped)
        search->stretch->stopped = reason;
}

/* Gathers a file's matches. False if a limit is reached within it. */
static bool gather(Search *search, Candidate *candidate)
{
    Arena *arena = search->query->arena;
    GPtrArray *matches = search->round_matches;
    uint32_t most = search->scan->most_cost;
    candidate->first_match = matches->len;
    add_name_matches(search, candidate->file);
    bool is_late = false;
    for (uint32_t i = 0; i < candidate->job_count && search->cost <= most && !is_late; i++) {
        const Job *job = &g_array_index(search->jobs, Job, candidate->first_job + i);
        is_late = !job->is_done;
        if (job->is_done && job->given_up_line)
            note_stop(search,
                      arena_printf(arena,
                                   "the pattern backtracks for over %d steps at %s:%u, so lines there were passed over",
                                   PATTERN_STEPS, file_path(job->file), job->given_up_line));
        for (uint32_t k = 0; k < job->count; k++)
            g_ptr_array_add(matches, &job->matches[k]);
        search->cost += job->cost;
    }
    candidate->match_count = matches->len - candidate->first_match;
    if (search->plan->term_count > 1 && candidate->match_count > 1)
        qsort(matches->pdata + candidate->first_match, candidate->match_count, sizeof(Match *), compare_matches);
    if (is_late && search->scan->deadline->is_crowded_out)
        note_stop(search, "the pattern backtracks heavily, and the limit of such searches at one time is reached");
    else if (is_late)
        note_stop(search, arena_printf(arena, "the search reached its limit of %d seconds",
                                       deadline_seconds(search->scan->deadline)));
    else if (search->cost > most)
        note_stop(search, arena_printf(arena, "the search reached its limit of %u matches", most));
    return !is_late && search->cost <= most;
}

/* A text hit adds nothing where another hit starts. */
static bool repeats(const Match *match, const Match *before)
{
    return before && match->mark.roles & ROLES_TEXT && position_compare(match->mark.at, before->mark.at) == 0;
}

static bool judge(size_t index, const Facts *functions, void *data, GError **error G_GNUC_UNUSED)
{
    const Search *search = data;
    const Candidate *candidate = &search->round[index];
    Stretch *stretch = search->stretch;
    void **pointers = search->round_matches->pdata;
    TermSet present = 0, shown = 0;
    uint32_t first = candidate->first_match, end = first;
    for (uint32_t i = first; i < first + candidate->match_count; i++) {
        const Match *match = pointers[i];
        if (plan_admits_hit(search->plan, match->term, &match->mark, functions)) {
            present |= (TermSet)1 << match->term;
            pointers[end++] = pointers[i];
        }
    }
    if (!plan_admits_file(search->plan, candidate->file, present, &shown))
        return true;

    Result result = {candidate->file, .first_match = stretch->matches->len};
    const Match *last = NULL;
    uint32_t all_lines = 0;
    for (uint32_t i = first, line = 0; i < end; i++) {
        Match *match = pointers[i];
        if (!(shown >> match->term & 1) || repeats(match, last))
            continue;
        all_lines += match->mark.at.line != line;
        line = match->mark.at.line;
        if (search->is_precise && match->mark.roles & ROLE_SPELLED)
            continue;
        result.lines += !last || last->mark.at.line != line;
        result.match_count++;
        g_ptr_array_add(stretch->matches, match);
        last = match;
    }
    stretch->omitted += all_lines - result.lines;
    if (result.lines > 0 || all_lines == 0)
        g_array_append_val(stretch->results, result);
    return true;
}

static bool judge_round(Search *search, size_t count, GError **error)
{
    const GPtrArray *matches = search->round_matches;
    if ((search->plan->needs_symbols || search->is_precise) &&
        !words_resolve(search->query, (Match **)matches->pdata, matches->len, SIZE_MAX, search->scan->deadline, error))
        return false;
    if (search->plan->needs_functions)
        return files_visit_facts(search->query, &search->round->file, count, sizeof(Candidate), NEED_FUNCTIONS, judge,
                                 search, error);
    for (size_t i = 0; i < count; i++)
        judge(i, NULL, search, error);
    return true;
}

static bool run_round(Search *search, Candidate *first, const Candidate *end, GError **error)
{
    uint32_t job_count = end[-1].first_job + end[-1].job_count - first->first_job;
    if (job_count && !scan_run(search->scan, &g_array_index(search->jobs, Job, first->first_job), job_count, error))
        return false;
    g_ptr_array_set_size(search->round_matches, 0);
    search->round = first;
    Candidate *next = first;
    while (next < end && !search->stretch->stop) {
        uint32_t cost_before = search->cost;
        bool is_whole = gather(search, next);
        /* A file is cut only if a stretch of its own would cut it too. */
        bool is_taken = is_whole || (void *)next == search->candidates->data ||
                        (cost_before == 0 && search->cost > search->scan->most_cost);
        if (!is_taken)
            g_ptr_array_set_size(search->round_matches, next->first_match);
        if (!is_whole)
            search->stretch->stop = next->number + is_taken;
        next += is_taken;
    }
    return judge_round(search, next - first, error);
}

static bool is_broad(const Plan *plan)
{
    for (uint32_t i = 0; i < plan->term_count; i++)
        if (plan->terms[i].is_shown && (plan->terms[i].hits || need_is_narrow(pattern_need(plan->terms[i].pattern))))
            return false;
    return true;
}

static bool run_rounds(Search *search, GError **error)
{
    const Request *request = search->query->request;
    Stretch *stretch = search->stretch;
    uint32_t most_left = request_has(request, TAKES(STOP)) ? UINT32_MAX
                         : is_broad(search->plan)          ? MAX_CHUNKS_LEFT_IF_BROAD
                                                           : MAX_CHUNKS_LEFT;
    for (guint first = 0, end; first < search->candidates->len && !stretch->stop; first = end) {
        Candidate *all = (Candidate *)search->candidates->data;
        if (stretch->results->len >= (uint64_t)request->offset + request->limit &&
            search->jobs->len - all[first].first_job > most_left) {
            note_stop(search, "the search has too much text to read, so it stopped once it had a page");
            stretch->stop = all[first].number;
            break;
        }
        for (end = first + 1; end < MIN(search->candidates->len, first + ROUND_FILES) &&
                              all[end].first_job - all[first].first_job < ROUND_CHUNKS;)
            end++;
        if (!run_round(search, all + first, all + end, error))
            return false;
    }
    return true;
}

Stretch *stretch_find(const Plan *plan, Deadline *deadline, GError **error)
{
    const Query *query = plan->query;
    const Request *request = query->request;
    Arena *arena = query->arena;
    Scan *scan = arena_own(arena, arena_allocate(arena, sizeof *scan), (GDestroyNotify)scan_release);
    *scan = (Scan){plan, deadline, request->limit == UNLIMITED || request->only ? MAX_MATCHES : MAX_PAGED_MATCHES,
                   .marks_regions = plan->needs_regions || renderer_for(request)->symbol};
    Stretch *stretch = arena_allocate(arena, sizeof *stretch);
    *stretch = (Stretch){arena_new_array(arena, sizeof(Result)), .matches = arena_new_pointers(arena)};
    Search search = {query,
                     plan,
                     scan,
                     stretch,
                     request->precise,
                     .candidates = arena_new_array(arena, sizeof(Candidate)),
                     .jobs = arena_new_array(arena, sizeof(Job)),
                     .round_matches = arena_new_pointers(arena),
                     .marks = arena_new_array(arena, sizeof(Mark))};
    uint32_t file_count = list_candidates(&search);
    if (!run_rounds(&search, error))
        return NULL;

    if (request_has(request, TAKES(STOP)) && !request->only) {
        if (stretch->stop && stretch->stop < request->stop) {
            g_set_error(error, REFDEX_ERROR, ERROR_INVALID,
                        "%s before the file where its first page stopped; ask again", stretch->stopped);
            return NULL;
        }
        stretch->stop = request->stop;
    }
    stretch->has_sequel = stretch->stop && stretch->stop < file_count;
    if ((request->start || stretch->has_sequel) && !request->only)
        note_stop(&search, "these pages cover a part of the files");
    return stretch;
}
