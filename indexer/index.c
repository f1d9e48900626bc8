#include "indexer/index.h"

#include "common/printable.h"
#include "indexer/commands/command.h"
#include "indexer/fresh/inputs.h"
#include "indexer/fresh/stock.h"
#include "indexer/fresh/tools.h"
#include "indexer/parse.h"
#include "indexer/progress.h"
#include "indexer/scratch.h"
#include "indexer/store/reclaim.h"
#include "indexer/store/shards.h"
#include "indexer/store/snapshot.h"
#include "indexer/store/texts.h"
#include "indexer/summary.h"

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
    Limits limits;
    Tree tree;
    Memo earlier; /* empty for a full or first run */
    Disk *disk;
    Tools tools;
    GPtrArray *commands, *notes;

    /* These last for one pass over the units. */
    Ledger *ledger;
    Stock *stock;
    Progress *progress;
} Indexing;

static void indexing_release(Indexing *indexing)
{
    g_clear_pointer(&indexing->stock, stock_free);
    g_clear_pointer(&indexing->ledger, ledger_free);
    g_clear_pointer(&indexing->commands, g_ptr_array_unref);
    g_clear_pointer(&indexing->notes, g_ptr_array_unref);
    g_clear_pointer(&indexing->disk, disk_free);
    memo_release(&indexing->earlier);
    tree_release(&indexing->tree);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Indexing, indexing_release)

static double seconds_taken(const Indexing *indexing)
{
    return (double)(g_get_monotonic_time() - indexing->started) / G_USEC_PER_SEC;
}

static bool on_unit(Unit *unit, void *context, GError **error)
{
    const Indexing *indexing = context;
    inputs_record(unit, indexing->disk, indexing->scratch);
    return ledger_add(indexing->ledger, unit, error);
}

static bool recall(const Digest *commands, size_t count, const Unit **found, void *context, GError **error)
{
    return stock_recall(((Indexing *)context)->stock, commands, count, found, error);
}

static void on_progress(unsigned done, unsigned total, double share, void *context)
{
    progress_update(((Indexing *)context)->progress, done, total, share);
}

static void on_consulted(const char *path, bool is_read, void *disk)
{
    disk_look_at_path(disk, is_read ? LOOK_READ : LOOK_EXISTS, path);
}

/* Finds the tools and the commands. */
static bool prepare(Indexing *indexing, GError **error)
{
    const Project *project = indexing->project;
    indexing->disk = disk_new(&project->scope, indexing->earlier.sightings);
    if (!tools_identify(&indexing->tools, indexing->disk, &project->scope, !indexing->options->no_sharing, error))
        return false;
    if (digest_equal(&indexing->earlier.writer, &indexing->tools.writer))
        memo_restore_hints(&indexing->earlier, indexing->tree.files);
    indexing->notes = g_ptr_array_new_with_free_func(g_free);
    Witness witness = {on_consulted, indexing->disk};
    indexing->commands = project->compdb ? commands_load(project->compdb, &project->scope, indexing->tree.files,
                                                         witness, indexing->notes, error)
                                         : g_ptr_array_new();
    return indexing->commands != NULL;
}

/* Opens a ledger, and a stock that holds the earlier snapshot's units and those of `shards`, if that is not NULL. */
static bool begin_pass(Indexing *indexing, const GArray *shards, GError **error)
{
    g_clear_pointer(&indexing->stock, stock_free);
    g_clear_pointer(&indexing->ledger, ledger_free);
    if (!store_learn(indexing->store, error) ||
        !(indexing->ledger = ledger_new(indexing->store, indexing->scratch, error)))
        return false;
    indexing->stock = stock_new(indexing->store, indexing->disk, indexing->ledger, limits_hash(indexing->limits));
    if (indexing->options->full)
        stock_close(indexing->stock);
    if (shards && !stock_prefer(indexing->stock, shards, error))
        return false;
    if (!indexing->earlier.storage)
        return true;
    g_autoptr(GArray) units = snapshot_units(indexing->store, indexing->earlier.snapshot, error);
    return units && stock_prefer(indexing->stock, units, error);
}

static bool parse_files(Indexing *indexing, bool is_shard, GError **error)
{
    const IndexOptions *options = indexing->options;
    g_autoptr(Progress) progress = indexing->progress = progress_new(stdout, "Parsing");
    ParseRequest request = {
        .scope = &indexing->project->scope,
        .files = indexing->tree.files,
        .commands = indexing->commands,
        .only_built = options->only_built,
        .share_headers = !options->no_sharing,
        .shard = is_shard ? options->shard - 1 : 0,
        .shard_count = is_shard ? options->shard_count : 0,
        .parser = indexing->tools.parser,
        .jobs = indexing->crew.jobs,
        .limits = indexing->limits,
        .scratch = indexing->scratch,
        .cancellable = indexing->crew.cancellable,
        .recall = recall,
        .on_unit = on_unit,
        .on_progress = on_progress,
        .context = indexing,
    };
    return parse_project(&request, error);
}

static void add_lines(GString *text, const GPtrArray *lines)
{
    for (guint i = 0; i < lines->len; i++)
        g_string_append_printf(text, "%s\n", (const char *)lines->pdata[i]);
}

/* Of all that decides a run, apart from what the Disk and the tree's stamps cover. */
static Digest settings_of(const Indexing *indexing)
{
    const Project *project = indexing->project;
    g_autofree char *tools = tools_whereabouts();
    g_autofree char *excludes = g_strjoinv("\n", project->excludes);
    g_autoptr(GString) text = g_string_new(tools);
    const char *const parts[] = {project->scope.root, project->scope.encoding, project->compdb, project->named_compdb,
                                 excludes};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        g_string_append_printf(text, "\001%s", parts[i] ? parts[i] : "");
    g_string_append_printf(text, "\001%d %d %u %u %u\n", indexing->options->only_built, indexing->options->no_sharing,
                           indexing->limits.seconds, indexing->limits.megabytes, geteuid());
    add_lines(text, indexing->tree.repositories);
    add_lines(text, indexing->tree.commits);
    add_lines(text, indexing->tree.unreadable);
    return digest_of(text->str, text->len);
}

/* Where a change could matter. A directory that is missing is made in one that is listed, or is found in time. */
static GPtrArray *directories_to_watch(const Indexing *indexing, const GArray *sightings)
{
    const Scope *scope = &indexing->project->scope;
    g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
    GPtrArray *directories = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < indexing->tree.directories->len; i++)
        g_ptr_array_add(directories, g_build_filename(scope->root, indexing->tree.directories->pdata[i], NULL));
    for (guint i = 0; i < indexing->tree.repositories->len; i++)
        g_ptr_array_add(directories,
                        g_build_filename(scope->root, indexing->tree.repositories->pdata[i], ".git", NULL));
    for (guint i = 0; i < sightings->len; i++) {
        const Sighting *sighting = &g_array_index(sightings, Sighting, i);
        g_autofree char *path = g_path_is_absolute(sighting->name) ? NULL : sighting_path(sighting, scope);
        char *directory = path ? g_path_get_dirname(path) : NULL;
        if (directory && !g_hash_table_contains(known, directory)) {
            g_hash_table_add(known, directory);
            g_ptr_array_add(directories, directory);
        } else {
            g_free(directory);
        }
    }
    return directories;
}

static bool begin_writing(const Indexing *indexing, GError **error)
{
    const Project *project = indexing->project;
    return store_lock(indexing->store, indexing->crew.cancellable, error) &&
           store_begin(indexing->store, (const char *const *)project->excludes, project->scope.encoding, error);
}

/* Commits, and says what the version now holds. */
static bool conclude(const Indexing *indexing, const Memo *memo, bool is_new, IndexOutcome *outcome, GError **error)
{
    const IndexOptions *options = indexing->options;
    const Project *project = indexing->project;
    Store *store = indexing->store;
    if ((options->is_default && !version_make_default(store, project->version, error)) ||
        g_cancellable_set_error_if_cancelled(indexing->crew.cancellable, error) || !store_commit(store, error))
        return false;

    *outcome = (IndexOutcome){g_strdup(project->name), g_strdup(memo->sample_name),
                              options->watch ? directories_to_watch(indexing, memo->sightings) : NULL};
    if (is_new || !options->is_repeat)
        summary_print(project, is_new, seconds_taken(indexing),
                      indexing->ledger ? ledger_units(indexing->ledger) : NULL, memo->report);
    g_autoptr(GError) problem = NULL;
    if (!reclaim_expired(store_database(store), store_project(store), &problem))
        print_line(stdout, "  Old snapshots are left for the next run to delete: %s", problem->message);
    return true;
}

static bool publish(Indexing *indexing, const Contents *contents, IndexOutcome *outcome, GError **error)
{
    const Project *project = indexing->project;
    Store *store = indexing->store;
    Draft draft = {project->version, project->scope.root, project->named_compdb, &indexing->tree,
                   contents,         indexing->ledger};
    g_auto(Memo) memo = {
        .settings = disk_is_doubted(indexing->disk) ? (Digest){0} : settings_of(indexing),
        .writer = indexing->tools.writer,
        .result = snapshot_digest(&draft),
        .sample_name = contents->sample_name,
        .report = summary_report(
            &(Summary){project, contents, ledger_units(indexing->ledger), indexing->notes, indexing->tree.unreadable}),
        .sightings = disk_sightings(indexing->disk),
        .receipts = g_array_ref(contents->receipts),
    };
    bool is_new = !indexing->earlier.is_own || !digest_equal(&memo.result, &indexing->earlier.result);
    return (!is_new || snapshot_add(store, &draft, error)) &&
           memo_save(&memo, store, project->version, indexing->tree.files, error) &&
           conclude(indexing, &memo, is_new, outcome, error);
}

/* Within the transaction. */
static bool index_whole(Indexing *indexing, const GArray *shards, IndexOutcome *outcome, GError **error)
{
    const Project *project = indexing->project;
    bool starts_from_earlier = digest_equal(&indexing->earlier.writer, &indexing->tools.writer);
    if (!begin_pass(indexing, shards, error))
        return false;
    g_autoptr(TextLoader) loader =
        indexing->earlier.storage ? NULL : text_loader_start(indexing->store, &project->scope, indexing->tree.files);
    if (!parse_files(indexing, false, error))
        return false;
    g_clear_pointer(&loader, text_loader_stop);
    if (!ledger_close(indexing->ledger, error))
        return false;

    ContentsRequest request = {.store = indexing->store,
                               .scope = &project->scope,
                               .files = indexing->tree.files,
                               .ledger = indexing->ledger,
                               .memo = starts_from_earlier ? &indexing->earlier : NULL,
                               .scratch = indexing->scratch,
                               .tag_seconds = MIN(indexing->limits.seconds, TAG_SECONDS),
                               .crew = &indexing->crew};
    g_autoptr(Contents) contents = contents_write(&request, error);
    return contents && publish(indexing, contents, outcome, error);
}

static bool recall_earlier(Indexing *indexing, GError **error)
{
    g_clear_pointer(&indexing->disk, disk_free);
    memo_release(&indexing->earlier);
    indexing->earlier = (Memo){0};
    return indexing->options->full ||
           memo_load(&indexing->earlier, indexing->store, indexing->project->version, indexing->tree.files, error);
}

/* Shards parse side by side, and take the project's lock only to store. */
static bool index_shard(Indexing *indexing, IndexOutcome *outcome, GError **error)
{
    const IndexOptions *options = indexing->options;
    const Project *project = indexing->project;
    Store *store = indexing->store;
    Shard shard = {project->version, options->shard, options->shard_count, &indexing->tree};
    g_autoptr(GArray) units = g_array_new(false, false, sizeof(Digest));
    int lacking;
    if (!begin_pass(indexing, NULL, error) || !store_unlock(store, error) || !parse_files(indexing, true, error) ||
        !begin_writing(indexing, error) || !store_learn(store, error) || !ledger_close(indexing->ledger, error) ||
        !shard_store(store, &shard, indexing->ledger, &project->scope, &lacking, units, error) ||
        !store_commit(store, error))
        return false;
    summary_print_shard(project, options, seconds_taken(indexing), ledger_units(indexing->ledger), lacking);
    if (lacking > 0) {
        *outcome = (IndexOutcome){.project = g_strdup(project->name)};
        return true;
    }
    /* Another run may have published while the lock was free. */
    return begin_writing(indexing, error) && recall_earlier(indexing, error) && prepare(indexing, error) &&
           shards_clear(store, project->version, error) && index_whole(indexing, units, outcome, error);
}

static bool index_tree(Indexing *indexing, IndexOutcome *outcome, GError **error)
{
    const Scope *scope = &indexing->project->scope;
    if (!tree_scan(&indexing->tree, scope, error) || !recall_earlier(indexing, error))
        return false;
    if (memo_is_current(&indexing->earlier, settings_of(indexing), indexing->tree.files, scope))
        return begin_writing(indexing, error) && conclude(indexing, &indexing->earlier, false, outcome, error);
    if (!prepare(indexing, error))
        return false;
    if (indexing->options->shard_count > 0)
        return index_shard(indexing, outcome, error);
    return begin_writing(indexing, error) && index_whole(indexing, NULL, outcome, error);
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
        !project_settle(&project, options, store_database(store), scratch.path, error))
        return false;

    if (!options->is_repeat)
        summary_print_opening(&project, options->only_built);
    g_auto(Indexing)
        indexing = {.options = options,
                    .project = &project,
                    .store = store,
                    .scratch = scratch.path,
                    .crew = {options->jobs ? (unsigned)options->jobs : g_get_num_processors(), cancellable},
                    .started = started,
                    .limits = {options->unit_seconds ? options->unit_seconds : DEFAULT_UNIT_SECONDS,
                               options->unit_megabytes ? options->unit_megabytes : DEFAULT_UNIT_MEGABYTES}};
    if (index_tree(&indexing, outcome, error))
        return true;
    if (indexing.ledger && !g_cancellable_is_cancelled(cancellable))
        reclaim_abandoned(store_database(store));
    return false;
}

void index_outcome_release(IndexOutcome *outcome)
{
    g_clear_pointer(&outcome->project, g_free);
    g_clear_pointer(&outcome->sample_name, g_free);
    g_clear_pointer(&outcome->directories, g_ptr_array_unref);
}
