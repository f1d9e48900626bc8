/* refdex index, status and drop. */
#include "cli/storage.h"
#include "cli/subcommands.h"
#include "common/error.h"
#include "common/printable.h"
#include "indexer/store/catalog.h"
#include "indexer/watch.h"

enum { UNITS_LISTED = 20 };

bool run_index(const Options *options, GCancellable *cancellable, GError **error)
{
    g_auto(Storage) storage = {0};
    g_auto(IndexOutcome) outcome = {0};
    return storage_open(&storage, options, cancellable, error) &&
           index_run(&options->index, storage.connection, cancellable, &outcome, error) &&
           (!options->index.watch || watch_run(&options->index, storage.connection, cancellable, error));
}

static void print_troubled_units(const GArray *units)
{
    for (guint i = 0; i < MIN(units->len, UNITS_LISTED); i++) {
        const TroubledUnit *unit = &g_array_index(units, TroubledUnit, i);
        const char *path = unit->path ? unit->path : "a batch of headers";
        if (unit->failure)
            print_line(stdout, "      %s: %s", path, unit->failure);
        else
            print_line(stdout, "      %s: %u error%s", path, unit->errors, unit->errors == 1 ? "" : "s");
    }
    if (units->len > UNITS_LISTED)
        print_line(stdout, "      and %u more; /api/v1/diagnostics has them all", units->len - UNITS_LISTED);
}

static void print_version(const VersionStatus *version)
{
    g_autoptr(GDateTime) indexed = g_date_time_new_from_unix_local(version->indexed / G_USEC_PER_SEC);
    g_autofree char *time = g_date_time_format(indexed, "%F %T");
    g_autofree char *size = g_format_size(version->source_bytes);
    print_line(stdout, "  %s%s: indexed %s from %s%s%.12s", version->name, version->is_default ? " (default)" : "",
               time, version->root, version->commit ? " at " : "", version->commit ? version->commit : "");
    print_line(stdout, "    files: %u parsed cleanly, %u with errors, %u by spelling only, %u skipped; %s",
               version->clean, version->with_errors, version->spelled, version->skipped, size);
    print_line(stdout, "    units: %u, of which %u failed or had errors", version->units, version->troubled->len);
    print_troubled_units(version->troubled);
}

bool run_status(const Options *options, GCancellable *cancellable, GError **error)
{
    g_auto(Storage) storage = {0};
    g_autoptr(GArray) projects = NULL;
    if (storage_exists(options) &&
        (!storage_open(&storage, options, cancellable, error) || !(projects = catalog_list(storage.connection, error))))
        return false;
    if (!projects || projects->len == 0)
        print_line(stdout, "No projects in %s. Add one with: refdex index DIR",
                   options->database ? "this database" : options->state);
    for (guint i = 0; projects && i < projects->len; i++) {
        const ProjectStatus *project = &g_array_index(projects, ProjectStatus, i);
        g_autofree char *size = g_format_size(project->stored_bytes);
        print_line(stdout, "%s: %s stored", project->name, size);
        for (guint j = 0; j < project->versions->len; j++)
            print_version(&g_array_index(project->versions, VersionStatus, j));
        for (guint j = 0; j < project->rounds->len; j++) {
            const RoundStatus *round = &g_array_index(project->rounds, RoundStatus, j);
            print_line(stdout, "  %s: %u of %u shards are in", round->version, round->stored, round->total);
        }
    }
    return true;
}

bool run_drop(const Options *options, GCancellable *cancellable, GError **error)
{
    const char *project = options->index.project, *version = options->index.version;
    if (!storage_exists(options))
        return raise_error(error, ERROR_NOT_FOUND, "there is no project '%s' in %s", project, options->state);
    g_auto(Storage) storage = {0};
    if (!storage_open(&storage, options, cancellable, error) ||
        !catalog_drop(storage.connection, project, version, cancellable, error))
        return false;
    if (version)
        print_line(stdout, "Dropped version %s of %s.", version, project);
    else
        print_line(stdout, "Dropped %s.", project);
    return true;
}
