#include "indexer/pass.h"

#include "indexer/commands/command.h"
#include "indexer/fresh/inputs.h"
#include "indexer/fresh/tools.h"
#include "indexer/store/snapshot.h"

static void on_consulted(const char *path, bool is_read, void *disk)
{
    disk_look_at_path(disk, is_read ? LOOK_READ : LOOK_EXISTS, path);
}

static bool load_commands(Pass *pass, GError **error)
{
    const Project *project = pass->indexing->project;
    pass->commands = project->compdb ? commands_load(project->compdb, &project->scope, pass->indexing->tree.files,
                                                     (Witness){on_consulted, pass->disk}, pass->notes, error)
                                     : g_ptr_array_new();
    return pass->commands != NULL;
}

static bool open_stock(Pass *pass, const GArray *shard_units, GError **error)
{
    const Indexing *indexing = pass->indexing;
    if (!store_learn(indexing->store, error) ||
        !(pass->ledger = ledger_new(indexing->store, pass->scratch.path, error)))
        return false;
    pass->stock = stock_new(indexing->store, pass->disk, pass->ledger, limits_hash(indexing->limits));
    if (indexing->options->full)
        stock_close(pass->stock);
    if (shard_units && !stock_prefer(pass->stock, shard_units, error))
        return false;
    if (!indexing->earlier.storage)
        return true;
    g_autoptr(GArray) units = snapshot_units(indexing->store, indexing->earlier.snapshot, error);
    return units && stock_prefer(pass->stock, units, error);
}

bool pass_init(Pass *pass, const Indexing *indexing, const GArray *shard_units, GError **error)
{
    const Scope *scope = &indexing->project->scope;
    *pass = (Pass){indexing, .disk = disk_new(scope, indexing->earlier.sightings),
                   .notes = g_ptr_array_new_with_free_func(g_free)};
    memo_restore_hints(&indexing->earlier, indexing->tree.files);
    return scratch_init(&pass->scratch, error) &&
           tools_parser(&pass->parser, pass->disk, scope, !indexing->options->no_sharing, error) &&
           load_commands(pass, error) && open_stock(pass, shard_units, error);
}

void pass_release(Pass *pass)
{
    g_clear_pointer(&pass->stock, stock_free);
    g_clear_pointer(&pass->ledger, ledger_free);
    g_clear_pointer(&pass->commands, g_ptr_array_unref);
    g_clear_pointer(&pass->notes, g_ptr_array_unref);
    g_clear_pointer(&pass->disk, disk_free);
    scratch_release(&pass->scratch);
}

static bool on_unit(Unit *unit, void *context, GError **error)
{
    const Pass *pass = context;
    inputs_record(unit, pass->disk, pass->scratch.path);
    return ledger_add(pass->ledger, unit, error);
}

static bool recall(const Digest *commands, size_t count, const Unit **found, void *context, GError **error)
{
    return stock_recall(((Pass *)context)->stock, commands, count, found, error);
}

static void on_progress(unsigned done, unsigned total, double share, void *context)
{
    progress_update(((Pass *)context)->progress, done, total, share);
}

bool pass_parse(Pass *pass, bool is_shard, GError **error)
{
    const Indexing *indexing = pass->indexing;
    const IndexOptions *options = indexing->options;
    g_autoptr(Progress) progress = pass->progress = progress_new(stdout, "Parsing");
    ParseRequest request = {
        .scope = &indexing->project->scope,
        .files = indexing->tree.files,
        .commands = pass->commands,
        .only_built = options->only_built,
        .share_headers = !options->no_sharing,
        .shard = is_shard ? options->shard - 1 : 0,
        .shard_count = is_shard ? options->shard_count : 0,
        .parser = pass->parser,
        .jobs = indexing->crew.jobs,
        .limits = indexing->limits,
        .scratch = pass->scratch.path,
        .cancellable = indexing->crew.cancellable,
        .recall = recall,
        .on_unit = on_unit,
        .on_progress = on_progress,
        .context = pass,
    };
    return parse_project(&request, error);
}
