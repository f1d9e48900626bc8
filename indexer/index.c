#include "indexer/index.h"

#include "common/printable.h"
#include "indexer/commands/command.h"
#include "indexer/parse.h"
#include "indexer/progress.h"
#include "indexer/scratch.h"
#include "indexer/store/snapshot.h"
#include "indexer/store/texts.h"
#include "indexer/summary.h"

#include "indexer/tree/tree.h"

#define DEFAULT_UNIT_SECONDS 300
#define DEFAULT_UNIT_MEGABYTES 4096
#define TAG_SECONDS 30

typedef struct {
    const IndexOptions *options;
    const Project *project;
    Store *store;
    const char *scratch;
    Crew crew;
    int64_t started;
    Ledger *ledger;
    Progress *progress;
} Indexing;

static bool on_unit(Unit *unit, void *context, GError **error)
{
    return ledger_add(((Indexing *)context)->ledger, unit, error);
}

static void on_progress(unsigned done, unsigned total, double share, void *context)
{
    progress_update(((Indexing *)context)->progress, done, total, share);
}

/* Fills and closes the ledger. */
static bool parse_files(Indexing *indexing, const GPtrArray *files, GPtrArray *notes, GError **error)
{
    const IndexOptions *options = indexing->options;
    const Project *project = indexing->project;
    g_autoptr(GPtrArray) commands =
        project->compdb ? commands_load(project->compdb, &project->scope, files, notes, error) : g_ptr_array_new();
    if (!commands)
        return false;

    g_autoptr(TextLoader) loader = text_loader_start(indexing->store, &project->scope, files);
    g_autoptr(Progress) progress = indexing->progress = progress_new(stdout, "Parsing");
    ParseRequest request = {
        .scope = &project->scope,
        .files = files,
        .commands = commands,
        .only_built = options->only_built,
        .share_headers = !options->no_sharing,
        .jobs = indexing->crew.jobs,
        .unit_seconds = options->unit_seconds ? options->unit_seconds : DEFAULT_UNIT_SECONDS,
        .unit_megabytes = options->unit_megabytes ? options->unit_megabytes : DEFAULT_UNIT_MEGABYTES,
        .scratch = indexing->scratch,
        .cancellable = indexing->crew.cancellable,
        .on_unit = on_unit,
        .on_progress = on_progress,
        .context = indexing,
    };
    return parse_project(&request, error) && ledger_close(indexing->ledger, error);
}

static bool index_tree(Indexing *indexing, IndexOutcome *outcome, GError **error)
{
    const Project *project = indexing->project;
    Store *store = indexing->store;
    g_auto(Tree) tree;
    if (!tree_scan(&tree, &project->scope, error))
        return false;
    const GPtrArray *files = tree.files, *unreadable = tree.unreadable;
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(Ledger) ledger = indexing->ledger = ledger_new(store, indexing->scratch, error);
    if (!ledger || !parse_files(indexing, files, notes, error))
        return false;

    int tag_seconds = MIN(indexing->options->unit_seconds ? indexing->options->unit_seconds : INT_MAX, TAG_SECONDS);
    g_autoptr(Contents) contents =
        documents_write(store, &project->scope, files, ledger, indexing->scratch, tag_seconds, &indexing->crew, error);
    Origin origin = {project->version, indexing->options->is_default, project->scope.root, project->named_compdb,
                     &tree};
    if (!contents || g_cancellable_set_error_if_cancelled(indexing->crew.cancellable, error) ||
        !snapshot_publish(store, &origin, contents, ledger, error))
        return false;

    *outcome = (IndexOutcome){g_strdup(project->name), g_strdup(contents->sample_name), g_ptr_array_new()};
    double seconds = (double)(g_get_monotonic_time() - indexing->started) / G_USEC_PER_SEC;
    summary_print(&(Summary){project, contents, ledger_units(ledger), notes, unreadable, seconds});
    g_autoptr(GError) problem = NULL;
    if (!snapshots_collect(store_database(store), store_project(store), &problem))
        print_line(stdout, "  Old snapshots are left for the next run to delete: %s", problem->message);
    return true;
}

bool index_run(const IndexOptions *options, const char *database, GCancellable *cancellable, IndexOutcome *outcome,
               GError **error)
{
    int64_t started = g_get_monotonic_time();
    g_auto(Project) project;
    if (!project_init(&project, options, error))
        return false;
    g_autoptr(Store) store = store_open(database, project.name, cancellable, error);
    g_auto(Scratch) scratch = {0};
    if (!store || !scratch_init(&scratch, error) ||
        !project_settle(&project, options, store_database(store), scratch.path, error) ||
        !store_begin(store, (const char *const *)project.excludes, project.scope.encoding, error))
        return false;

    summary_print_opening(&project, options->only_built);
    Indexing indexing = {.options = options,
                         .project = &project,
                         .store = store,
                         .scratch = scratch.path,
                         .crew = {options->jobs ? (unsigned)options->jobs : g_get_num_processors(), cancellable},
                         .started = started};
    return index_tree(&indexing, outcome, error);
}

void index_outcome_release(IndexOutcome *outcome)
{
    g_clear_pointer(&outcome->project, g_free);
    g_clear_pointer(&outcome->sample_name, g_free);
    g_clear_pointer(&outcome->directories, g_ptr_array_unref);
}
