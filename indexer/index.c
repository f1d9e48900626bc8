#include "indexer/index.h"

#include "common/printable.h"
#include "indexer/fresh/watched.h"
#include "indexer/pass.h"
#include "indexer/store/reclaim.h"
#include "indexer/store/shards.h"
#include "indexer/store/snapshot.h"
#include "indexer/store/texts.h"
#include "indexer/summary.h"

#define TAG_SECONDS 30

typedef struct {
    Indexing indexing;
    int64_t started;
    IndexOutcome *outcome;
    bool has_written; /* much, perhaps */
} Attempt;

static double seconds_taken(const Attempt *attempt)
{
    return (double)(g_get_monotonic_time() - attempt->started) / G_USEC_PER_SEC;
}

static bool begin_writing(Store *store, const Project *project, GError **error)
{
    return store_begin(store, (const char *const *)project->excludes, project->scope.encoding, error);
}

/* Commits, and says what the version now holds. `units` is NULL unless the snapshot is new. */
static bool conclude(const Attempt *attempt, const Memo *memo, const GPtrArray *units, GError **error)
{
    const Indexing *indexing = &attempt->indexing;
    const IndexOptions *options = indexing->options;
    const Project *project = indexing->project;
    Store *store = indexing->store;
    g_autoptr(GPtrArray) laggards = versions_behind_excludes(store, error);
    if (!laggards || (options->is_default && !version_make_default(store, project->version, error)) ||
        g_cancellable_set_error_if_cancelled(indexing->crew.cancellable, error) || !store_commit(store, error))
        return false;

    *attempt->outcome = (IndexOutcome){
        g_strdup(project->name), g_strdup(memo->sample_name),
        options->is_repeat ? watched_directories(&project->scope, &indexing->tree, memo->sightings) : NULL};
    if (units || !options->is_repeat)
        summary_print(project, seconds_taken(attempt), units, memo->report, laggards);
    g_autoptr(GError) problem = NULL;
    if (!reclaim_expired(store_database(store), store_project(store), &problem))
        print_line(stdout, "  Old snapshots are left for the next run to delete: %s", problem->message);
    return true;
}

static bool publish(const Attempt *attempt, const Pass *pass, const Contents *contents, GError **error)
{
    const Indexing *indexing = &attempt->indexing;
    const Project *project = indexing->project;
    const GPtrArray *units = ledger_units(pass->ledger);
    Draft draft = {project->version, project->scope.root, project->named_compdb, &indexing->tree,
                   contents,         pass->ledger};
    g_auto(Memo) memo = {
        .basis = indexing->basis,
        .settings = disk_is_doubted(pass->disk) ? (Digest){0} : indexing_settings(indexing),
        .result = snapshot_digest(&draft),
        .sample_name = contents->sample_name,
        .report = summary_report(&(Summary){project, contents, units, pass->notes, indexing->tree.unreadable}),
        .sightings = disk_sightings(pass->disk),
        .receipts = g_array_ref(contents->receipts),
    };
    bool is_new = !indexing->earlier.is_own || !digest_equal(&memo.result, &indexing->earlier.result);
    return (!is_new || snapshot_add(indexing->store, &draft, error)) &&
           memo_save(&memo, indexing->store, project->version, indexing->tree.files, error) &&
           conclude(attempt, &memo, is_new ? units : NULL, error);
}

/* Within the transaction. */
static bool index_whole(Attempt *attempt, const GArray *shard_units, GError **error)
{
    const Indexing *indexing = &attempt->indexing;
    const Scope *scope = &indexing->project->scope;
    const Memo *earlier = indexing->earlier.storage ? &indexing->earlier : NULL;
    g_auto(Pass) pass;
    if (!pass_init(&pass, indexing, shard_units, error))
        return false;
    attempt->has_written = true;
    g_autoptr(TextLoader) loader = earlier ? NULL : text_loader_start(indexing->store, scope, indexing->tree.files);
    if (!pass_parse(&pass, false, error))
        return false;
    g_clear_pointer(&loader, text_loader_stop);
    if (!ledger_close(pass.ledger, error))
        return false;

    ContentsRequest request = {.store = indexing->store,
                               .scope = scope,
                               .files = indexing->tree.files,
                               .ledger = pass.ledger,
                               .memo = earlier,
                               .scratch = pass.scratch.path,
                               .tag_seconds = MIN(indexing->limits.seconds, TAG_SECONDS),
                               .crew = &indexing->crew};
    g_autoptr(Contents) contents = contents_write(&request, error);
    return contents && publish(attempt, &pass, contents, error);
}

/* Shards parse side by side, so another run may change the project meanwhile. `later` is what it is by then. */
static bool add_shard(Attempt *attempt, Project *later, Round *round, GError **error)
{
    const Indexing *indexing = &attempt->indexing;
    const IndexOptions *options = indexing->options;
    Store *store = indexing->store;
    g_auto(Pass) pass;
    if (!pass_init(&pass, indexing, NULL, error) || !store_unlock(store, error) || !pass_parse(&pass, true, error) ||
        !store_lock(store, indexing->crew.cancellable, error) || !project_init(later, options, error) ||
        !project_settle(later, options, store_database(store), error))
        return false;

    /* What was parsed without a new exclusion is not stored. */
    bool is_usable =
        g_strv_equal((const char *const *)indexing->project->excludes, (const char *const *)later->excludes);
    attempt->has_written = true;
    if (!begin_writing(store, later, error) || !store_learn(store, error) ||
        !round_add(round, store, options->shard, is_usable ? pass.ledger : NULL, &later->scope, error) ||
        !store_commit(store, error))
        return false;
    summary_print_shard(later, options, seconds_taken(attempt), ledger_units(pass.ledger), round->lacking);
    return true;
}

static bool index_shard(Attempt *attempt, GError **error)
{
    Indexing *indexing = &attempt->indexing;
    g_auto(Project) later = {0};
    g_auto(Round) round;
    round_init(&round, indexing->project->version, indexing->options->shard_count, &indexing->tree);
    if (!add_shard(attempt, &later, &round, error))
        return false;
    if (round.lacking > 0) {
        *attempt->outcome = (IndexOutcome){.project = g_strdup(later.name)};
        return true;
    }
    return indexing_survey(indexing, &later, error) && begin_writing(indexing->store, &later, error) &&
           round_end(&round, indexing->store, error) && index_whole(attempt, round.units, error);
}

static bool index_tree(Attempt *attempt, const Project *project, GError **error)
{
    Indexing *indexing = &attempt->indexing;
    if (!indexing_survey(indexing, project, error))
        return false;
    if (memo_is_current(&indexing->earlier, indexing_settings(indexing), indexing->tree.files, &project->scope))
        return begin_writing(indexing->store, project, error) && conclude(attempt, &indexing->earlier, NULL, error);
    if (indexing->options->shard_count > 0)
        return index_shard(attempt, error);
    return begin_writing(indexing->store, project, error) && index_whole(attempt, NULL, error);
}

bool index_run(const IndexOptions *options, const char *database, GCancellable *cancellable, IndexOutcome *outcome,
               GError **error)
{
    Attempt attempt = {.started = g_get_monotonic_time(), .outcome = outcome};
    g_auto(Project) project;
    if (!project_init(&project, options, error))
        return false;
    g_autoptr(Store) store = store_open(database, project.name, cancellable, error);
    if (!store || !project_settle(&project, options, store_database(store), error))
        return false;

    if (!options->is_repeat)
        summary_print_opening(&project, options->only_built);
    indexing_init(&attempt.indexing, options, store, cancellable);
    bool is_done = index_tree(&attempt, &project, error);
    indexing_release(&attempt.indexing);
    if (!is_done && attempt.has_written && !g_cancellable_is_cancelled(cancellable))
        reclaim_abandoned(store_database(store));
    return is_done;
}

void index_outcome_release(IndexOutcome *outcome)
{
    g_clear_pointer(&outcome->project, g_free);
    g_clear_pointer(&outcome->sample_name, g_free);
    g_clear_pointer(&outcome->directories, g_ptr_array_unref);
}
