#include "indexer/workers/units.h"

#include "indexer/sharing/plan.h"

#include <glib/gstdio.h>

/* Groups are worked on in waves of about this many units, which bounds the disk that their layers take. */
#define WAVE_UNITS 1000

typedef struct LayerTask LayerTask;

typedef struct {
    Task task;
    const Command *command;
    const Member *member; /* NULL without sharing */
    LayerTask *layer;     /* to parse on; NULL for none */
    struct GroupTask *group;
} UnitTask;

struct LayerTask {
    Task task;
    const Layer *plan;
    LayerTask *base;
    struct GroupTask *group;
    char *file;
    const Unit *unit; /* once it is built */
};

/* The task is the group's survey. */
typedef struct GroupTask {
    Task task;
    Group *group;
    GHashTable *offsets;
    char *file;
    UnitTask *units;   /* one for each member */
    LayerTask *layers; /* one for each of the group's layers */
    guint unfinished;
} GroupTask;

static void remove_saved(const char *file)
{
    const char *const suffixes[] = {PCH_SUFFIX, TRACE_SUFFIX};
    for (size_t i = 0; file && i < G_N_ELEMENTS(suffixes); i++) {
        g_autofree char *path = g_strconcat(file, suffixes[i], NULL);
        (void)g_unlink(path);
    }
}

/* The files of the layer and those under it, from the root. */
static GPtrArray *layer_files(const LayerTask *layer)
{
    GPtrArray *files = g_ptr_array_new();
    for (; layer; layer = layer->base)
        g_ptr_array_insert(files, 0, layer->file);
    g_ptr_array_add(files, NULL);
    return files;
}

static bool start_job(Schedule *schedule, Task *task, Job job, const Command *command, const LayerTask *layer,
                      GError **error)
{
    g_autoptr(GPtrArray) layers = layer_files(layer);
    job.directory = command->directory;
    job.is_cxx = command->is_cxx;
    job.layers = (const char *const *)layers->pdata;
    return pool_start(schedule->pool, &job, task, error);
}

static bool start_unit(Task *task, Schedule *schedule, GError **error)
{
    const UnitTask *unit = (UnitTask *)task;
    char **arguments = unit->layer ? unit->member->layer_arguments : unit->command->arguments;
    Job job = {.type = JOB_UNIT, .file = unit->command->file, .arguments = (const char *const *)arguments};
    return start_job(schedule, task, job, unit->command, unit->layer, error);
}

static guint layer_count(const LayerTask *layer)
{
    return layer ? 1 + layer_count(layer->base) : 0;
}

static bool finish_unit(Task *task, Schedule *schedule, Outcome *outcome, GError **error)
{
    UnitTask *own = (UnitTask *)task;
    const Command *command = own->command;
    if (outcome->unit->failure && own->layer && !outcome->unit->limits) {
        g_debug("%s goes from %u layers to %u: %s", command->file, layer_count(own->layer), outcome->sound_layers,
                outcome->unit->failure);
        do
            own->layer = own->layer->base;
        while (layer_count(own->layer) > outcome->sound_layers);
        schedule->work_total += task->work; /* it is to be done again */
        schedule_add(schedule, task);
        return true;
    }

    Unit *unit = g_steal_pointer(&outcome->unit);
    unit->path = scope_project_path(schedule->request->scope, command->file);
    unit->command = command_key(schedule, command, command->file);
    unit->parsed = command->parsed;
    if (own->layer && !unit->failure) {
        unit->base = own->layer->unit;
        unit->errors += unit->base->errors;
    }
    if (--own->group->unfinished == 0)
        for (guint j = 0; j < own->group->group->layers->len; j++)
            remove_saved(own->group->layers[j].file);
    return schedule_deliver(schedule, unit, 1, error);
}

static bool start_layer(Task *task, Schedule *schedule, GError **error)
{
    LayerTask *layer = (LayerTask *)task;
    const Command *model = layer->plan->model->command;
    layer->file = schedule_write_source(schedule, layer->plan->source, error);
    Job job = {.type = JOB_LAYER,
               .file = layer->file,
               .arguments = (const char *const *)layer->plan->arguments,
               .model = model->file};
    return layer->file && start_job(schedule, task, job, model, layer->base, error);
}

/* Schedules what waited for `planned` (NULL: for the survey), to run on `built`. Layers on one that failed fail too. */
static void release(Schedule *schedule, GroupTask *group, const LayerTask *planned, LayerTask *built)
{
    for (guint i = 0; i < group->group->members->len; i++) {
        UnitTask *unit = &group->units[i];
        if (unit->member->layer == (planned ? planned->plan : NULL)) {
            unit->layer = built;
            schedule_expect(schedule, &unit->task, built ? 0 : WORK_OF_HEADERS);
            schedule_add(schedule, &unit->task);
        }
    }
    for (guint i = 0; i < group->group->layers->len; i++) {
        LayerTask *layer = &group->layers[i];
        if (layer->base == planned && planned == built)
            schedule_add(schedule, &layer->task);
        else if (layer->base == planned)
            release(schedule, group, layer, built);
    }
}

static bool finish_layer(Task *task, Schedule *schedule, Outcome *outcome, GError **error)
{
    LayerTask *layer = (LayerTask *)task;
    const Command *model = layer->plan->model->command;
    g_debug("layer %s at depth %u, after %s: %s", layer->file, layer_count(layer), model->file,
            outcome->unit->failure ? outcome->unit->failure : "built");
    if (outcome->unit->failure) {
        release(schedule, layer->group, layer, layer->base);
        return true;
    }
    Unit *unit = g_steal_pointer(&outcome->unit);
    g_autofree char *subject = g_strdup_printf("%u %s\n%s", layer_count(layer), model->file, layer->plan->source);
    unit->command = command_key(schedule, model, subject);
    unit->parsed = model->parsed;
    unit->is_shared = true;
    unit->base = layer->base ? layer->base->unit : NULL;
    unit->errors += unit->base ? unit->base->errors : 0;
    layer->unit = unit;

    release(schedule, layer->group, layer, layer);
    return schedule_deliver(schedule, unit, 0, error);
}

static bool start_survey(Task *task, Schedule *schedule, GError **error)
{
    GroupTask *group = (GroupTask *)task;
    const Command *first = group->units[0].command;
    g_autofree char *source = group_survey_source(group->group, group->offsets);
    group->file = schedule_write_source(schedule, source, error);
    Job job = {.type = JOB_SURVEY, .file = group->file, .arguments = (const char *const *)first->arguments};
    return group->file && start_job(schedule, task, job, first, NULL, error);
}

static bool finish_survey(Task *task, Schedule *schedule, Outcome *outcome, GError **error G_GNUC_UNUSED)
{
    GroupTask *group = (GroupTask *)task;
    g_autofree char *path = g_strconcat(group->file, TRACE_SUFFIX, NULL);
    g_autoptr(Trace) survey = outcome->unit->failure ? NULL : trace_load(path, NULL, NULL);
    remove_saved(group->file);
    if (survey)
        plan_group(group->group, survey, group->offsets);

    GPtrArray *plans = group->group->layers;
    g_debug("%u units like %s get %u layers", group->group->members->len, group->units[0].command->file, plans->len);
    group->layers = g_new0(LayerTask, plans->len + 1);
    for (guint i = 0; i < plans->len; i++) {
        const Layer *plan = plans->pdata[i];
        guint base;
        group->layers[i] = (LayerTask){.task = {start_layer, finish_layer, RANK_LAYER, task->wave, 0},
                                       .plan = plan,
                                       .base = g_ptr_array_find(plans, plan->base, &base) ? &group->layers[base] : NULL,
                                       .group = group};
        schedule_expect(schedule, &group->layers[i].task, plan->base ? WORK_OF_HEADERS / 8 : WORK_OF_HEADERS);
    }
    release(schedule, group, NULL, NULL);
    return true;
}

static void group_task_free(void *element)
{
    GroupTask *group = element;
    for (guint i = 0; group->layers && i < group->group->layers->len; i++)
        g_free(group->layers[i].file);
    g_hash_table_unref(group->offsets);
    g_free(group->layers);
    g_free(group->units);
    g_free(group->file);
    g_free(group);
}

static GroupTask *schedule_group(Schedule *schedule, Group *group, unsigned wave)
{
    guint count = group->members->len;
    GroupTask *task = g_new(GroupTask, 1);
    *task = (GroupTask){.task = {start_survey, finish_survey, RANK_SURVEY, wave, 0},
                        .group = group,
                        .offsets = g_hash_table_new(g_str_hash, g_str_equal),
                        .units = g_new0(UnitTask, count),
                        .unfinished = count};
    for (guint i = 0; i < count; i++) {
        const Member *member = group->members->pdata[i];
        task->units[i] = (UnitTask){{start_unit, finish_unit, RANK_UNIT, wave, 0}, member->command, member, NULL, task};
        schedule_expect(schedule, &task->units[i].task, member->lead.source_size + WORK_OF_PARSE);
    }
    if (schedule->request->share_headers && count >= MIN_SHARERS) {
        schedule_expect(schedule, &task->task, WORK_OF_HEADERS / 4 + count * 100);
        schedule_add(schedule, &task->task);
    } else {
        release(schedule, task, NULL, NULL);
    }
    return task;
}

/* The commands that no stored unit stands for. */
static GPtrArray *recall_units(Schedule *schedule, const GPtrArray *commands, GError **error)
{
    g_autofree Digest *keys = g_new(Digest, commands->len);
    g_autofree const Unit **found = g_new(const Unit *, commands->len);
    for (guint i = 0; i < commands->len; i++)
        keys[i] = command_key(schedule, commands->pdata[i], ((const Command *)commands->pdata[i])->file);
    if (!schedule_recall(schedule, keys, commands->len, found, error))
        return NULL;
    GPtrArray *rest = g_ptr_array_new();
    for (guint i = 0; i < commands->len; i++)
        if (!found[i])
            g_ptr_array_add(rest, commands->pdata[i]);
    return rest;
}

bool parse_units(Schedule *schedule, const GPtrArray *all, GError **error)
{
    g_autoptr(GPtrArray) commands = recall_units(schedule, all, error);
    if (!commands)
        return false;
    g_autoptr(GPtrArray) groups = groups_new(commands, schedule->request->scope->encoding);
    g_autoptr(GPtrArray) tasks = g_ptr_array_new_with_free_func(group_task_free);
    for (guint i = 0, units = 0; i < groups->len; i++) {
        Group *group = groups->pdata[i];
        g_ptr_array_add(tasks, schedule_group(schedule, group, units / WAVE_UNITS));
        units += group->members->len;
    }
    schedule->total += commands->len;
    return schedule_run(schedule, error);
}
