#include "indexer/clang/worker.h"

#include "indexer/clang/errors.h"
#include "indexer/clang/invocation.h"
#include "indexer/clang/mentions.h"
#include "indexer/clang/names.h"
#include "indexer/clang/passed_macros.h"
#include "indexer/clang/preprocessor.h"
#include "indexer/clang/uses.h"

#define MAX_KEPT_TRACES 48

struct Worker {
    const Scope *scope;
    CXIndex index;
    Sources *sources;
    GHashTable *traces; /* a layer's file -> its Trace */
};

Worker *worker_new(const Scope *scope)
{
    Worker *worker = g_new(Worker, 1);
    /* Without the declarations of a precompiled header, libclang lists instantiated functions too. */
    *worker = (Worker){scope, clang_createIndex(true, false), sources_new(scope),
                       g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)trace_free)};
    return worker;
}

void worker_free(Worker *worker)
{
    g_hash_table_unref(worker->traces);
    sources_free(worker->sources);
    clang_disposeIndex(worker->index);
    g_free(worker);
}

static bool load_layers(Worker *worker, const Job *job, const Trace **base, GError **error)
{
    *base = NULL;
    for (const char *const *layer = job->layers; *layer; layer++) {
        Trace *trace = g_hash_table_lookup(worker->traces, *layer);
        if (!trace) {
            g_autofree char *path = g_strconcat(*layer, TRACE_SUFFIX, NULL);
            if (!(trace = trace_load(path, *base, error)))
                return false;
            g_hash_table_insert(worker->traces, g_strdup(*layer), trace);
        }
        *base = trace;
    }
    return true;
}

static Translation *translate(Worker *worker, const Job *job, char **failure)
{
    g_autoptr(GError) error = NULL;
    const Trace *base;
    CXTranslationUnit unit = load_layers(worker, job, &base, &error)
                                 ? invoke_clang(worker->index, worker->scope, worker->sources, job)
                                 : NULL;
    if (unit)
        return translation_new(unit, base, worker->sources, job->is_cxx, job->type != JOB_UNIT);
    *failure = g_strdup(error ? error->message : "clang refused the command or could not read the source");
    return NULL;
}

static void collect_facts(Translation *translation, bool for_sharing)
{
    read_preprocessor(translation, true);
    collect_mentions(translation, for_sharing);
    g_auto(Walk) walk;
    walk_init(&walk, translation);
    walk_translation(&walk);
    if (for_sharing)
        collect_uses(translation);
    trace_sort(translation->trace);
    record_pending_names(&walk);
    record_used_typedefs(translation);
    record_mentions(translation);
    record_passed_macros(translation);
}

static bool save_trace(const Translation *translation, const Job *job, Unit *unit)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *path = g_strconcat(job->file, TRACE_SUFFIX, NULL);
    if (!trace_save(translation->trace, path, &error))
        unit->failure = g_strdup(error->message);
    return !error;
}

static void run_survey(Translation *translation, const Job *job, Unit *unit)
{
    read_preprocessor(translation, false);
    collect_mentions(translation, true);
    collect_uses(translation);
    trace_sort(translation->trace);
    save_trace(translation, job, unit);
}

/* An error that the model does not have comes from taking the headers out of their context. */
static bool model_has_errors(Worker *worker, const Job *layer_job, GHashTable *places)
{
    Job job = *layer_job;
    job.type = JOB_UNIT;
    job.file = layer_job->model;
    g_autofree char *failure = NULL;
    g_autoptr(Translation) model = translate(worker, &job, &failure);
    if (!model)
        return false;
    g_autoptr(GHashTable) model_places = error_places(model);
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, places);
    for (void *place; g_hash_table_iter_next(&iterator, &place, NULL);)
        if (!g_hash_table_contains(model_places, place))
            return false;
    return true;
}

static void run_layer(Worker *worker, Translation **layer, const Job *job, Unit *unit)
{
    Translation *translation = *layer;
    g_autofree char *path = g_strconcat(job->file, PCH_SUFFIX, NULL);
    collect_facts(translation, true);
    check_prepare(translation->trace);
    if (clang_saveTranslationUnit(translation->unit, path, CXSaveTranslationUnit_None) != CXSaveError_None) {
        unit->failure = g_strdup("the precompiled header could not be saved");
        return;
    }
    if (!save_trace(translation, job, unit))
        return;
    collect_errors(translation, NULL, unit);
    record_finish(translation, NULL, unit->contributions);

    g_autoptr(GHashTable) places = error_places(translation);
    g_clear_pointer(layer, translation_free);
    if (g_hash_table_size(places) > 0 && !model_has_errors(worker, job, places))
        unit->failure = g_strdup_printf("the headers have errors of their own: %s",
                                        g_array_index(unit->diagnostics, Diagnostic, 0).message);
}

static void run_unit(Translation *translation, Outcome *outcome)
{
    collect_facts(translation, false);
    g_autoptr(GArray) amendments = g_array_new(false, false, sizeof(Amendment));
    if (translation->trace->base)
        outcome->sound_layers =
            check_unit(translation->trace, translation->reliances, amendments, &outcome->unit->failure);
    if (outcome->unit->failure)
        return;
    for (guint i = 0; i < amendments->len; i++) {
        const Amendment *amendment = &g_array_index(amendments, Amendment, i);
        record_occurrence(
            translation, place_written(translation->files->pdata[amendment->at.file], amendment->at.offset),
            symbol_of_definition(translation, amendment->trace, amendment->definition), ROLE_REFERENCE, (Enclosing){0});
    }
    collect_errors(translation, NULL, outcome->unit);
    record_finish(translation, NULL, outcome->unit->contributions);
}

/* Whether another header of the same guard kept this one's text out. */
static bool is_shut_out(File *header)
{
    const Directives *directives = source_directives(header->source);
    return directives->guard && file_is_inactive(header, g_array_index(directives->defines, Define, 0).start);
}

/* A header that may have been read differently for its company is left out, to be parsed alone. */
static void run_batch(Translation *translation, Outcome *outcome)
{
    collect_facts(translation, false);
    const Trace *trace = translation->trace;
    uint32_t file_count = trace_file_count(trace);
    g_autofree bool *is_doubtful = check_batch(trace, translation->reliances);
    mark_files_with_errors(translation, is_doubtful, file_count);

    g_autoptr(GPtrArray) headers = g_ptr_array_new();
    for (guint i = 0; i < trace->includes->len; i++) {
        const Include *include = &g_array_index(trace->includes, Include, i);
        File *target = translation->files->pdata[include->target];
        if (include->at.file == trace->main_file && in_project(target))
            g_ptr_array_add(headers, target);
    }
    g_autofree bool *is_loner = g_new0(bool, translation->files->len);
    g_autoptr(GStrvBuilder) loners = g_strv_builder_new();
    for (guint i = 0; headers->len > 1 && i < headers->len; i++) {
        File *header = headers->pdata[i];
        is_loner[header->number] = is_doubtful[header->number] || is_shut_out(header);
        if (is_loner[header->number])
            g_strv_builder_add(loners, header->source->path);
    }
    outcome->unit->loners = g_strv_builder_end(loners);
    collect_errors(translation, is_loner, outcome->unit);
    record_finish(translation, is_loner, outcome->unit->contributions);
}

void worker_run(Worker *worker, const Job *job, Outcome *outcome)
{
    sources_trim(worker->sources);
    if (g_hash_table_size(worker->traces) > MAX_KEPT_TRACES)
        g_hash_table_remove_all(worker->traces);

    *outcome = (Outcome){.unit = unit_new()};
    g_autoptr(Translation) translation = translate(worker, job, &outcome->unit->failure);
    if (!translation)
        return;
    switch (job->type) {
    case JOB_UNIT:
        run_unit(translation, outcome);
        break;
    case JOB_SURVEY:
        run_survey(translation, job, outcome->unit);
        break;
    case JOB_LAYER:
        run_layer(worker, &translation, job, outcome->unit);
        break;
    case JOB_BATCH:
        run_batch(translation, outcome);
        break;
    }
}
