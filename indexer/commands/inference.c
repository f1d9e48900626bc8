/* Commands for files that have none. The files of one directory and language share their flags. */
#include "indexer/commands/flags.h"
#include "indexer/commands/search_path.h"

#define DEFAULT_CXX_STANDARD "-std=gnu++20"

/* The built command that stands for a directory: the least deep one below it. */
typedef struct {
    const Command *command;
    const Folder *folder;
} Model;

struct Inference {
    const Scope *scope;
    IncludeGraph *graph;
    SearchPaths *search_paths;
    GHashTable *models[2];    /* by language (is_cxx), then by Folder */
    GHashTable *c_as_cxx;     /* the folders in which the build compiles .c files as C++ */
    GHashTable *arguments[2]; /* by language, then by Folder */
    GHashTable *leanings;     /* by Folder: whether its undecided headers are C++ */
};

static void add_model(Inference *inference, const Command *command)
{
    g_autofree char *path = scope_project_path(inference->scope, command->file);
    if (!path)
        return;
    Folder *own = graph_folder_of(inference->graph, path);
    if (command->is_cxx && source_type_of(path) == SOURCE_C)
        g_hash_table_add(inference->c_as_cxx, own);
    GHashTable *models = inference->models[command->is_cxx];
    for (Folder *folder = own; folder; folder = folder->parent) {
        const Model *known = g_hash_table_lookup(models, folder);
        if (known && known->folder->depth <= own->depth)
            break;
        Model model = {command, own};
        g_hash_table_insert(models, folder, g_memdup2(&model, sizeof model));
    }
}

Inference *inference_new(const Scope *scope, const GPtrArray *files, const GPtrArray *built)
{
    Inference *inference = g_new(Inference, 1);
    inference->scope = scope;
    inference->graph = graph_new(scope, files);
    inference->search_paths = search_paths_new(scope, inference->graph);
    inference->c_as_cxx = g_hash_table_new(NULL, NULL);
    inference->leanings = g_hash_table_new(NULL, NULL);
    for (int is_cxx = 0; is_cxx < 2; is_cxx++) {
        inference->models[is_cxx] = g_hash_table_new_full(NULL, NULL, NULL, g_free);
        inference->arguments[is_cxx] = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_strfreev);
    }
    for (guint i = 0; built && i < built->len; i++)
        add_model(inference, built->pdata[i]);
    return inference;
}

void inference_free(Inference *inference)
{
    for (int is_cxx = 0; is_cxx < 2; is_cxx++) {
        g_hash_table_unref(inference->models[is_cxx]);
        g_hash_table_unref(inference->arguments[is_cxx]);
    }
    g_hash_table_unref(inference->leanings);
    g_hash_table_unref(inference->c_as_cxx);
    search_paths_free(inference->search_paths);
    graph_free(inference->graph);
    g_free(inference);
}

/* The nearest, and among equally near ones that of the same language. */
static const Command *model_for(const Inference *inference, const Folder *folder, bool is_cxx)
{
    for (; folder; folder = folder->parent) {
        const Model *model = g_hash_table_lookup(inference->models[is_cxx], folder);
        if (model || (model = g_hash_table_lookup(inference->models[!is_cxx], folder)))
            return model->command;
    }
    return NULL;
}

static bool compiles_c_as_cxx(const Inference *inference, const Folder *folder)
{
    for (; folder && !g_hash_table_contains(inference->models[false], folder); folder = folder->parent)
        if (g_hash_table_contains(inference->c_as_cxx, folder))
            return true;
    return false;
}

static bool neighbours_are_cxx(Inference *inference, Folder *folder)
{
    gpointer known = NULL;
    if (g_hash_table_lookup_extended(inference->leanings, folder, NULL, &known))
        return known != NULL;
    unsigned cxx_files = 0;
    for (guint i = 0; i < folder->files->len; i++) {
        Node *node = folder->files->pdata[i];
        if (node->file->type == SOURCE_HEADER)
            graph_read(inference->graph, node);
        cxx_files += node->is_cxx;
    }
    cxx_files = MAX(cxx_files, folder->cxx_files);
    bool is_cxx = cxx_files || folder->c_files || !folder->parent ? cxx_files > folder->c_files
                                                                  : neighbours_are_cxx(inference, folder->parent);
    is_cxx |= compiles_c_as_cxx(inference, folder);
    g_hash_table_insert(inference->leanings, folder, is_cxx ? folder : NULL);
    return is_cxx;
}

static bool includes_cxx(Inference *inference, const Node *header)
{
    for (guint i = 0; i < header->includes->len; i++) {
        const Include *include = &g_array_index(header->includes, Include, i);
        const GArray *candidates = include->name->candidates;
        Node *included = include->beside;
        if (!included && candidates->len == 1 && !include->name->is_standard)
            included = g_array_index(candidates, Candidate, 0).node;
        if (included)
            graph_read(inference->graph, included);
        if (included && included->is_cxx)
            return true;
    }
    return false;
}

/* By its own text, else by what includes it, else by what it includes, else by its neighbours. */
static bool header_is_cxx(Inference *inference, Node *header)
{
    graph_read(inference->graph, header);
    if (header->is_cxx)
        return true;
    graph_read_all(inference->graph);
    bool by_c = false, by_cxx = false;
    for (const char *tail = header->file->path; tail; tail = strchr(tail, '/') ? strchr(tail, '/') + 1 : NULL) {
        const IncludeName *name = graph_name(inference->graph, tail);
        if (name && name->candidates->len == 1) {
            by_c |= name->wanted_by_c;
            by_cxx |= name->wanted_by_cxx;
        }
    }
    if (by_c)
        return compiles_c_as_cxx(inference, header->folder);
    return by_cxx || includes_cxx(inference, header) || neighbours_are_cxx(inference, header->folder);
}

static GStrv infer_arguments(Inference *inference, Folder *folder, const Command *model, bool is_cxx)
{
    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
    g_autoptr(GStrvBuilder) after = g_strv_builder_new();
    g_strv_builder_add(arguments, "clang");
    if (is_cxx && (!model || !model->is_cxx))
        g_strv_builder_add(arguments, DEFAULT_CXX_STANDARD);
    search_paths_find(inference->search_paths, folder, model, arguments, after);
    for (char **flag = model ? model->arguments + 1 : NULL; flag && *flag; flag++)
        if (flag_suits_language(*flag, is_cxx))
            g_strv_builder_add(arguments, *flag);
    g_auto(GStrv) last = g_strv_builder_end(after);
    g_strv_builder_addv(arguments, (const char **)last);
    return g_strv_builder_end(arguments);
}

Command *inference_command(Inference *inference, const char *project_path)
{
    Folder *folder = graph_folder_of(inference->graph, project_path);
    Node *node = graph_node(inference->graph, project_path);
    SourceType type = source_type_of(project_path);
    bool is_cxx = type == SOURCE_CXX;
    if (type == SOURCE_C)
        is_cxx = compiles_c_as_cxx(inference, folder);
    else if (type != SOURCE_CXX)
        is_cxx = node ? header_is_cxx(inference, node) : neighbours_are_cxx(inference, folder);

    const Command *model = model_for(inference, folder, is_cxx);
    GStrv arguments = g_hash_table_lookup(inference->arguments[is_cxx], folder);
    if (!arguments) {
        arguments = infer_arguments(inference, folder, model, is_cxx);
        g_hash_table_insert(inference->arguments[is_cxx], folder, arguments);
    }
    Command *command = g_new(Command, 1);
    *command = (Command){.directory = g_strdup(model ? model->directory : inference->scope->root),
                         .file = scope_real_path(inference->scope, project_path),
                         .arguments = g_strdupv(arguments),
                         .is_cxx = is_cxx,
                         .is_guarded = node && node->is_guarded,
                         .parsed = PARSED_INFERRED};
    return command;
}
