#include "api/search/plan.h"

#include "api/history/messages.h"
#include "api/history/repository.h"
#include "api/search/names.h"
#include "api/search/sieve.h"
#include "api/search/traits.h"

static bool is_filter(const Clause *clause)
{
    for (const Clause *part = clause->parts; part; part = part->next)
        if (!is_filter(part))
            return false;
    return clause->parts || clause->type >= CLAUSE_KIND;
}

static void prepare_filter(Plan *plan, const Clause *filter)
{
    Arena *arena = plan->query->arena;
    plan->needs_regions |= filter->type == CLAUSE_ROLE;
    plan->needs_symbols |= filter->type == CLAUSE_KIND || (filter->type == CLAUSE_ROLE && filter->set & ~ROLES_TEXT);
    if (filter->type == CLAUSE_IN) {
        Name *name = arena_allocate(arena, sizeof *name);
        *name = name_parse(arena, filter->text);
        g_hash_table_insert(plan->compiled, (void *)filter, name);
        plan->needs_functions = true;
    }
    for (const Clause *part = filter->parts; part; part = part->next)
        prepare_filter(plan, part);
}

static bool refuse_filter(const Clause *filter, GError **error)
{
    return clause_refuse(filter, 0, error, "kind, role and in need a term beside them, such as a word or defs:*");
}

static bool add_term(Plan *plan, Clause *clause, const GSList *filters, bool is_shown, GError **error)
{
    clause->term = plan->term_count++;
    SearchTerm *term = &plan->terms[clause->term];
    *term = (SearchTerm){clause, filters, .is_shown = is_shown};
    return !clause_is_text(clause) || (term->pattern = pattern_new(plan->query->arena, clause, error));
}

static bool prepare(Plan *plan, Clause *clause, const GSList *filters, bool is_shown, GError **error)
{
    Arena *arena = plan->query->arena;
    bool is_trait = clause_is_trait(clause);
    if ((is_trait || clause_is_term(clause)) && plan->term_count + plan->trait_count == MAX_SEARCH_TERMS)
        return clause_refuse(clause, 0, error, "a search may have " G_STRINGIFY(MAX_SEARCH_TERMS) " terms");
    plan->trait_count += is_trait;
    if (clause_is_term(clause))
        return add_term(plan, clause, filters, is_shown, error);
    if (is_filter(clause))
        return refuse_filter(clause, error);
    if (clause->type == CLAUSE_TYPE) {
        FileType *type = arena_array(arena, FileType, 1);
        type_find(clause->text, type);
        g_hash_table_insert(plan->compiled, clause, type);
    }

    const GSList *outer = filters;
    for (Clause *part = clause->parts; part && clause->type == CLAUSE_ALL; part = part->next)
        if (is_filter(part)) {
            GSList *node = arena_allocate(arena, sizeof *node);
            *node = (GSList){part, (GSList *)filters};
            filters = node;
            prepare_filter(plan, part);
        }
    uint32_t first_term = plan->term_count;
    for (Clause *part = clause->parts; part; part = part->next)
        if (!(clause->type == CLAUSE_ALL && is_filter(part)) &&
            !prepare(plan, part, filters, is_shown && clause->type != CLAUSE_NOT, error))
            return false;
    return filters == outer || plan->term_count > first_term || refuse_filter(filters->data, error);
}

static bool find_candidates(const Query *query, SearchTerm *term, Deadline *deadline, GError **error)
{
    term->candidates = arena_array(query->arena, Candidates, query->snapshot_count);
    if (term->pattern) {
        for (uint32_t i = 0; i < query->snapshot_count; i++)
            if (!candidates_find(query, &query->snapshots[i], term->pattern, &term->candidates[i], error))
                return false;
        return true;
    }
    if (!(term->hits = names_select(query, term->clause, deadline, error)))
        return false;
    for (uint32_t i = 0; i < query->snapshot_count; i++)
        term->candidates[i].documents =
            arena_array(query->arena, uint64_t, bits_words(query->snapshots[i].manifest->document_count));
    for (guint i = 0; i < term->hits->found->len; i++) {
        File file = g_array_index(term->hits->found, Found, i).file;
        bits_add(term->candidates[file.snapshot - query->snapshots].documents, file.document);
    }
    return true;
}

static const uint64_t *match_files(const Query *query, const Snapshot *snapshot, const Clause *clause,
                                   Deadline *deadline, GError **error)
{
    Sieve *sieve = sieve_new(query->arena, clause, false, deadline, error);
    uint64_t *documents = arena_array(query->arena, uint64_t, bits_words(snapshot->manifest->document_count) + 1);
    g_autoptr(GString) name = g_string_append_c(g_string_new(snapshot->name), '/');
    for (size_t i = 0, start = name->len; sieve && i < snapshot->manifest->document_count; i++)
        if (sieve_passes(sieve,
                         g_string_append(g_string_truncate(name, start), manifest_path(snapshot->manifest, i))->str))
            bits_add(documents, i);
    return sieve && sieve_check(sieve, error) ? documents : NULL;
}

static bool note_lack_of_git(Plan *plan, GError **error)
{
    const Query *query = plan->query;
    for (uint32_t i = 0; i < query->snapshot_count; i++) {
        const Repository *repositories = repositories_of(query, &query->snapshots[i], error);
        if (!repositories || repositories->prefix)
            return repositories != NULL;
    }
    plan->gap = "hist: has no commits to search, since no project here was indexed from a git repository";
    return true;
}

/* Settles, for every file at once, the traits whose test can fail. */
static bool list_traits(Plan *plan, const Clause *clause, Deadline *deadline, GError **error)
{
    const Query *query = plan->query;
    for (const Clause *part = clause->parts; part; part = part->next)
        if (!list_traits(plan, part, deadline, error))
            return false;
    if (clause->type != CLAUSE_FILE && clause->type != CLAUSE_HISTORY)
        return true;
    const uint64_t **documents = arena_array(query->arena, const uint64_t *, query->snapshot_count + 1);
    g_hash_table_insert(plan->compiled, (void *)clause, documents);
    for (uint32_t i = 0; i < query->snapshot_count; i++) {
        const Snapshot *snapshot = &query->snapshots[i];
        documents[i] = clause->type == CLAUSE_FILE
                           ? match_files(query, snapshot, clause, deadline, error)
                           : messages_find(query, snapshot, clause->text, clause->ignores_case, &plan->gap, error);
        if (!documents[i])
            return false;
    }
    return clause->type == CLAUSE_FILE || note_lack_of_git(plan, error);
}

Plan *plan_new(const Query *query, Clause *root, Deadline *deadline, GError **error)
{
    Plan *plan = arena_allocate(query->arena, sizeof *plan);
    *plan = (Plan){query, root, .compiled = arena_new_table(query->arena, NULL, NULL)};
    if (!prepare(plan, root, NULL, true, error) || !list_traits(plan, root, deadline, error))
        return NULL;
    for (uint32_t i = 0; i < plan->term_count; i++)
        if (!find_candidates(query, &plan->terms[i], deadline, error))
            return NULL;
    return plan;
}

static bool has_trait(const Plan *plan, const Clause *clause, File file)
{
    if (clause->type == CLAUSE_PATH)
        return path_resembles(file_path(file), clause->text, clause->ignores_case);
    const void *compiled = g_hash_table_lookup(plan->compiled, clause);
    if (clause->type == CLAUSE_TYPE)
        return type_includes(compiled, file);
    return bits_have(((const uint64_t *const *)compiled)[file.snapshot - plan->query->snapshots], file.document);
}

/* Takes out documents for which the clause cannot come out as `wanted`. */
static void narrow(const Plan *plan, const Clause *clause, bool wanted, uint32_t snapshot, uint64_t *documents)
{
    File file = {&plan->query->snapshots[snapshot], 0};
    uint32_t count = file.snapshot->manifest->document_count;
    size_t words = bits_words(count);
    if (is_filter(clause))
        return;
    if (clause_is_term(clause)) {
        for (size_t i = 0; wanted && i < words; i++)
            documents[i] &= plan->terms[clause->term].candidates[snapshot].documents[i];
    } else if (clause_is_trait(clause)) {
        for (; (file.document = bits_next(documents, file.document, count)) < count; file.document++)
            if (has_trait(plan, clause, file) != wanted)
                bits_remove(documents, file.document);
    } else if (clause->type == CLAUSE_NOT) {
        narrow(plan, clause->parts, !wanted, snapshot, documents);
    } else if ((clause->type == CLAUSE_ALL) == wanted) {
        for (const Clause *part = clause->parts; part; part = part->next)
            narrow(plan, part, wanted, snapshot, documents);
    } else {
        g_autofree uint64_t *before = g_memdup2(documents, words * sizeof *documents);
        memset(documents, 0, words * sizeof *documents);
        for (const Clause *part = clause->parts; part; part = part->next) {
            g_autofree uint64_t *kept = g_memdup2(before, words * sizeof *documents);
            narrow(plan, part, wanted, snapshot, kept);
            for (size_t i = 0; i < words; i++)
                documents[i] |= kept[i];
        }
    }
}

uint64_t *plan_documents(const Plan *plan, uint32_t snapshot)
{
    size_t size = bits_words(plan->query->snapshots[snapshot].manifest->document_count) * sizeof(uint64_t);
    uint64_t *documents = memset(arena_allocate(plan->query->arena, size), 0xFF, size);
    narrow(plan, plan->root, true, snapshot, documents);
    return documents;
}

static bool passes(const Plan *plan, const Clause *filter, const Mark *mark, const Facts *functions)
{
    switch (filter->type) {
    case CLAUSE_KIND:
        return kind_is(mark->kind, filter->set);
    case CLAUSE_ROLE:
        return (mark->roles & ROLES_TEXT ? mark->roles : mark->roles | ROLE_CODE) & filter->set;
    case CLAUSE_IN:
        return mark_is_inside(mark, functions, g_hash_table_lookup(plan->compiled, filter));
    case CLAUSE_NOT:
        return !passes(plan, filter->parts, mark, functions);
    default:
        for (const Clause *part = filter->parts; part; part = part->next)
            if (passes(plan, part, mark, functions) == (filter->type == CLAUSE_ANY))
                return filter->type == CLAUSE_ANY;
        return filter->type == CLAUSE_ALL;
    }
}

bool plan_admits_hit(const Plan *plan, uint32_t term, const Mark *mark, const Facts *functions)
{
    for (const GSList *node = plan->terms[term].filters; node; node = node->next)
        if (!passes(plan, node->data, mark, functions))
            return false;
    return true;
}

static bool holds(const Plan *plan, const Clause *clause, File file, TermSet present, TermSet *shown)
{
    if (clause_is_term(clause)) {
        *shown |= present & (TermSet)1 << clause->term;
        return present >> clause->term & 1;
    }
    if (clause_is_trait(clause))
        return has_trait(plan, clause, file);
    if (is_filter(clause))
        return true;
    if (clause->type == CLAUSE_NOT)
        return !holds(plan, clause->parts, file, present, &(TermSet){0});

    bool is_any = false, is_all = true;
    TermSet reasons = 0;
    for (const Clause *part = clause->parts; part; part = part->next) {
        bool is_true = holds(plan, part, file, present, &reasons);
        is_any |= is_true;
        is_all &= is_true;
    }
    bool is_true = clause->type == CLAUSE_ANY ? is_any : is_all;
    *shown |= is_true ? reasons : 0;
    return is_true;
}

bool plan_admits_file(const Plan *plan, File file, TermSet present, TermSet *shown)
{
    return holds(plan, plan->root, file, present, shown);
}
