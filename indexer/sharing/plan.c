#include "indexer/sharing/plan.h"

#include "indexer/sharing/file_set.h"
#include "indexer/sharing/order.h"
#include "indexer/sharing/prelude.h"

/* Costs, in bytes of header text parsed. Building a layer takes about this many parses of its text, ... */
#define BUILD_PARSES 1.8
/* ... and this much more to load its base and be written; and each unit takes this much to open it. */
#define BUILD_BYTES 150e3
#define OPEN_BYTES 6e3

/* A member, and what it is expected to include. */
typedef struct {
    Member *member;
    GArray *starts; /* of uint32_t: the files that it leads with */
    FileSet closure;
} Sharer;

typedef struct {
    Group *group;
    const Trace *survey;
    IncludeGraph graph;
    const Prelude *prelude; /* of the sharers in hand */
} Planner;

void layer_free(void *element)
{
    Layer *layer = element;
    g_free(layer->source);
    g_strfreev(layer->arguments);
    g_free(layer);
}

static void sharer_free(void *element)
{
    Sharer *sharer = element;
    g_array_unref(sharer->starts);
    file_set_release(&sharer->closure);
    g_free(sharer);
}

static void replay(Order *order, const Planner *planner, const GArray *starts)
{
    order_init(order, &planner->graph);
    order_enter(order, COMMAND_LINE);
    for (guint i = 0; i < starts->len; i++)
        order_enter(order, g_array_index(starts, uint32_t, i));
}

static void add_entered(FileSet *set, const Order *order)
{
    for (guint i = 0; i < order->files->len; i++)
        file_set_add(set, g_array_index(order->files, uint32_t, i));
}

static double weight_beyond(const Planner *planner, const FileSet *files, const FileSet *covered)
{
    double bytes = 0;
    for (uint32_t file = 0; file_set_next_beyond(files, covered, &file); file++)
        bytes += trace_file(planner->survey, file)->size;
    return bytes;
}

static double gain(guint sharers, double bytes)
{
    return (sharers - BUILD_PARSES) * bytes - sharers * OPEN_BYTES - BUILD_BYTES;
}

/* Sets `common` to what all the sharers that include the file have in common. */
static void intersect_includers(const GPtrArray *sharers, uint32_t file, FileSet *common)
{
    file_set_fill(common);
    for (guint i = 0; i < sharers->len; i++) {
        const Sharer *sharer = sharers->pdata[i];
        if (file_set_has(&sharer->closure, file))
            file_set_intersect(common, &sharer->closure);
    }
}

/* Finds the file whose includers would gain most from a layer of their own. */
static bool find_best_file(const Planner *planner, const GPtrArray *sharers, const FileSet *covered, GHashTable *tried,
                           uint32_t *best)
{
    uint32_t file_count = planner->graph.file_count;
    g_autofree guint *includers = g_new0(guint, file_count);
    g_autofree uint64_t *which = g_new0(uint64_t, file_count);
    for (guint i = 0; i < sharers->len; i++) {
        const Sharer *sharer = sharers->pdata[i];
        uint64_t mark = hash_number(0, GPOINTER_TO_SIZE(sharer));
        for (uint32_t file = 0; file_set_next_beyond(&sharer->closure, covered, &file); file++) {
            includers[file]++;
            which[file] += mark;
        }
    }

    g_autoptr(GHashTable) weighed = g_hash_table_new(NULL, NULL);
    g_auto(FileSet) common = file_set_new(file_count);
    double best_gain = 0;
    for (uint32_t file = 0; file < file_count; file++) {
        gpointer key = GSIZE_TO_POINTER(which[file]);
        if (includers[file] < MIN_SHARERS || g_hash_table_contains(tried, key) || !g_hash_table_add(weighed, key))
            continue;
        intersect_includers(sharers, file, &common);
        double file_gain = gain(includers[file], weight_beyond(planner, &common, covered));
        if (file_gain > best_gain) {
            best_gain = file_gain;
            *best = file;
        }
    }
    return best_gain > 0 && g_hash_table_add(tried, GSIZE_TO_POINTER(which[*best]));
}

/* The line that includes the file as the model did, or NULL if it cannot stand at the top of a layer. */
static char *top_line(const Planner *planner, const Sharer *model, const Order *order, uint32_t file)
{
    if (!(trace_file(planner->survey, file)->flags & FILE_GUARDED) || order->is_braced[file])
        return NULL;
    for (const Include *way = order->way[file]; way; way = order->way[way->at.file])
        if (!(trace_file(planner->survey, way->at.file)->flags & FILE_GUARDED))
            return NULL; /* an unguarded file may have prepared the ground for it */

    const Include *way = order->way[file];
    if (way && (way->flags & INCLUDE_SPECIAL))
        return NULL;
    if (way)
        return include_line(trace_file_path(planner->survey, way->at.file), trace_string(planner->survey, way->name),
                            way->flags & INCLUDE_ANGLED);
    guint start = 0;
    while (g_array_index(model->starts, uint32_t, start) != file)
        start++;
    return g_strdup(model->member->lead.includes->pdata[start]);
}

/* Appends the includes for what is common and not yet covered, and adds what they bring to `covered`. */
static void write_includes(const Planner *planner, const Sharer *model, const FileSet *common, FileSet *covered,
                           GString *source)
{
    g_auto(Order) order;
    replay(&order, planner, model->starts);
    g_auto(Order) layer;
    order_init(&layer, &planner->graph);
    order_enter(&layer, COMMAND_LINE);
    for (guint i = 0; i < order.files->len; i++) {
        uint32_t file = g_array_index(order.files, uint32_t, i);
        if (!file_set_has(common, file) || file_set_has(covered, file) || layer.entered[file])
            continue;
        g_autofree char *line = top_line(planner, model, &order, file);
        if (line) {
            g_string_append(source, line);
            order_enter(&layer, file);
        }
    }
    add_entered(covered, &layer);
}

static void plan_layers(const Planner *planner, GPtrArray *sharers, Layer *base, const FileSet *covered);

/* Moves the sharers that include the file onto a new layer, unless too little of what they share can go into one. */
static void add_layer(const Planner *planner, GPtrArray *sharers, uint32_t file, Layer *base, const FileSet *covered)
{
    g_autoptr(GPtrArray) includers = g_ptr_array_new();
    for (guint i = 0; i < sharers->len; i++)
        if (file_set_has(&((Sharer *)sharers->pdata[i])->closure, file))
            g_ptr_array_add(includers, sharers->pdata[i]);
    g_auto(FileSet) common = file_set_new(planner->graph.file_count);
    intersect_includers(includers, file, &common);

    const Sharer *model = includers->pdata[0];
    g_autoptr(GString) source = g_string_new(base ? "" : planner->prelude->source);
    g_auto(FileSet) now_covered = file_set_copy(covered);
    write_includes(planner, model, &common, &now_covered, source);
    if (gain(includers->len, weight_beyond(planner, &now_covered, covered)) <= 0)
        return;

    Layer *layer = g_new(Layer, 1);
    *layer = (Layer){base, g_strdup(source->str), prelude_layer_arguments(planner->prelude, !base), model->member};
    g_ptr_array_add(planner->group->layers, layer);
    for (guint i = 0; i < includers->len; i++) {
        ((Sharer *)includers->pdata[i])->member->layer = layer;
        g_ptr_array_remove(sharers, includers->pdata[i]);
    }
    plan_layers(planner, includers, layer, &now_covered);
}

static void plan_layers(const Planner *planner, GPtrArray *sharers, Layer *base, const FileSet *covered)
{
    g_autoptr(GHashTable) tried = g_hash_table_new(NULL, NULL);
    for (uint32_t file = 0; find_best_file(planner, sharers, covered, tried, &file);)
        add_layer(planner, sharers, file, base, covered);
}

/* The file that an #include line of the survey found. For one that found none it is the command line, which is always
 * entered already. */
static uint32_t surveyed_file(const Planner *planner, uint32_t offset)
{
    const IncludeGraph *graph = &planner->graph;
    uint32_t main_file = planner->survey->main_file;
    for (uint32_t i = graph->first[main_file]; i < graph->first[main_file + 1]; i++)
        if (graph->includes[i].at.offset == offset)
            return graph->includes[i].target;
    return COMMAND_LINE;
}

static Sharer *sharer_new(const Planner *planner, Member *member, GHashTable *offsets, Readers *readers)
{
    Sharer *sharer = g_new(Sharer, 1);
    *sharer = (Sharer){member, g_array_new(false, false, sizeof(uint32_t)), file_set_new(planner->graph.file_count)};
    guint usable = prelude_usable_includes(&member->lead, readers);
    for (guint i = 0; i < usable; i++) {
        gpointer offset = g_hash_table_lookup(offsets, member->lead.includes->pdata[i]);
        uint32_t file = surveyed_file(planner, GPOINTER_TO_UINT(offset));
        g_array_append_val(sharer->starts, file);
    }
    g_auto(Order) order;
    replay(&order, planner, sharer->starts);
    add_entered(&sharer->closure, &order);
    return sharer;
}

static uint32_t first_file(const Sharer *sharer)
{
    return sharer->starts->len ? g_array_index(sharer->starts, uint32_t, 0) : COMMAND_LINE;
}

/* The header with no guard that most sharers start with, like autoconf's config.h; else COMMAND_LINE. */
static uint32_t find_first_header(const Planner *planner, const GPtrArray *sharers)
{
    g_autofree guint *counts = g_new0(guint, planner->graph.file_count);
    for (guint i = 0; i < sharers->len; i++) {
        uint32_t first = first_file(sharers->pdata[i]);
        if (++counts[first] > sharers->len / 2 &&
            !(trace_file(planner->survey, first)->flags & (FILE_GUARDED | FILE_SOURCE)))
            return first;
    }
    return COMMAND_LINE;
}

/* All else depends on that header, so the layers start with it too. Clang passes over the #include of a file that was
 * imported, so it is imported for those that read it only there. */
static void add_first_header(const Planner *planner, const Sharer *sharer, Prelude *prelude)
{
    g_auto(Order) order;
    replay(&order, planner, sharer->starts);
    prelude_add_header(prelude, order_count_includes(&order, first_file(sharer)) ? "#include" : "#import",
                       sharer->member->lead.includes->pdata[0]);
}

typedef struct {
    Prelude prelude;
    GPtrArray *sharers;
} Kin;

static void kin_free(void *element)
{
    Kin *kin = element;
    prelude_release(&kin->prelude);
    g_ptr_array_unref(kin->sharers);
    g_free(kin);
}

void plan_group(Group *group, const Trace *survey, GHashTable *offsets)
{
    Planner planner = {.group = group, .survey = survey};
    include_graph_init(&planner.graph, survey);
    g_autoptr(Readers) readers = readers_new(survey, group);
    g_autoptr(GPtrArray) sharers = g_ptr_array_new_with_free_func(sharer_free);
    g_autoptr(GPtrArray) kins = g_ptr_array_new_with_free_func(kin_free);
    g_autoptr(GHashTable) kin_by_key = g_hash_table_new(g_str_hash, g_str_equal);

    for (guint i = 0; i < group->members->len; i++)
        g_ptr_array_add(sharers, sharer_new(&planner, group->members->pdata[i], offsets, readers));
    uint32_t first_header = find_first_header(&planner, sharers);
    for (guint i = 0; i < sharers->len; i++) {
        Sharer *sharer = sharers->pdata[i];
        Member *member = sharer->member;
        Prelude prelude;
        member->layer_arguments = prelude_init(&prelude, &member->lead, &sharer->closure, readers);
        if (first_header != COMMAND_LINE && first_file(sharer) == first_header)
            add_first_header(&planner, sharer, &prelude);
        Kin *kin = g_hash_table_lookup(kin_by_key, prelude.key);
        if (kin) {
            prelude_release(&prelude);
        } else {
            kin = g_new(Kin, 1);
            *kin = (Kin){prelude, g_ptr_array_new()};
            g_ptr_array_add(kins, kin);
            g_hash_table_insert(kin_by_key, prelude.key, kin);
        }
        g_ptr_array_add(kin->sharers, sharer);
    }

    g_auto(FileSet) nothing = file_set_new(planner.graph.file_count);
    for (guint i = 0; i < kins->len; i++) {
        Kin *kin = kins->pdata[i];
        planner.prelude = &kin->prelude;
        g_autofree char *key = g_strdelimit(g_strdup(kin->prelude.key), "\n", ' ');
        g_debug("%u units need %s", kin->sharers->len, key);
        plan_layers(&planner, kin->sharers, NULL, &nothing);
    }
    include_graph_release(&planner.graph);
}
