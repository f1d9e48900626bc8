#include "indexer/commands/graph.h"

#include "indexer/commands/flags.h"
#include "indexer/commands/hints.h"

struct IncludeGraph {
    const Scope *scope;
    Node *nodes;
    guint count;
    bool is_read;
    GHashTable *by_path;
    GHashTable *by_name; /* a GPtrArray of the nodes with each last component */
    GHashTable *folders, *names;
};

static bool is_standard_header(const char *name)
{
    static GRegex *compiled;
    return matches_pattern(
        &compiled,
        "(alloca|assert|complex|ctype|dirent|dlfcn|endian|errno|fcntl|features|fenv|float|fnmatch|getopt|glob|grp|"
        "iconv|inttypes|langinfo|libgen|libintl|limits|locale|malloc|math|memory|netdb|poll|pthread|pwd|regex|sched|"
        "search|semaphore|setjmp|signal|spawn|std(align|arg|atomic|bool|def|int|io|lib)|strings?|syslog|termios|"
        "threads|time|uchar|unistd|wchar|wctype|arpa/inet|netinet/(in|tcp)|"
        "sys/(cdefs|ioctl|mman|param|resource|select|socket|stat|time|types|uio|un|wait))\\.h|"
        "algorithm|any|array|atomic|bit|bitset|chrono|complex|exception|format|functional|future|iterator|limits|"
        "list|locale|map|memory|mutex|new|optional|queue|random|regex|set|stack|string|thread|tuple|utility|variant|"
        "vector|version",
        name);
}

static const char *last_component(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static void folder_free(Folder *folder)
{
    g_free(folder->path);
    g_ptr_array_unref(folder->files);
    g_free(folder);
}

static void name_free(IncludeName *name)
{
    g_free(name->text);
    g_array_unref(name->candidates);
    g_free(name);
}

Folder *graph_folder_of(IncludeGraph *graph, const char *project_path)
{
    g_autofree char *path = g_strndup(project_path, MAX(last_component(project_path) - project_path, 1) - 1);
    Folder *folder = g_hash_table_lookup(graph->folders, path);
    if (folder)
        return folder;
    folder = g_new0(Folder, 1);
    folder->parent = *path ? graph_folder_of(graph, path) : NULL;
    folder->depth = folder->parent ? folder->parent->depth + 1 : 0;
    folder->path = g_steal_pointer(&path);
    folder->name = last_component(folder->path);
    folder->files = g_ptr_array_new();
    g_hash_table_insert(graph->folders, folder->path, folder);
    return folder;
}

static void add_node(IncludeGraph *graph, Node *node, TreeFile *file)
{
    const char *name = last_component(file->path);
    *node = (Node){.file = file, .folder = graph_folder_of(graph, file->path)};
    node->is_cxx = file->type == SOURCE_CXX || (file->type == SOURCE_HEADER && !g_str_has_suffix(name, ".h"));
    g_ptr_array_add(node->folder->files, node);
    if (file->type != SOURCE_C && file->type != SOURCE_CXX) {
        Folder *folder = node->folder;
        folder->has_standard_header |= is_standard_header(name);
        if (folder->parent)
            folder->parent->has_standard_header |= is_standard_header(name - strlen(folder->name) - 1);
    }
    for (Folder *folder = node->folder; folder; folder = folder->parent) {
        folder->c_files += file->type == SOURCE_C;
        folder->cxx_files += node->is_cxx;
    }
    g_hash_table_insert(graph->by_path, file->path, node);
    GPtrArray *namesakes = g_hash_table_lookup(graph->by_name, name);
    if (!namesakes)
        g_hash_table_insert(graph->by_name, (char *)name, namesakes = g_ptr_array_new());
    g_ptr_array_add(namesakes, node);
}

IncludeGraph *graph_new(const Scope *scope, const GPtrArray *files)
{
    IncludeGraph *graph = g_new(IncludeGraph, 1);
    *graph = (IncludeGraph){
        .scope = scope,
        .nodes = g_new(Node, files->len),
        .count = files->len,
        .by_path = g_hash_table_new(g_str_hash, g_str_equal),
        .by_name = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref),
        .folders = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)folder_free),
        .names = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)name_free),
    };
    for (guint i = 0; i < files->len; i++)
        add_node(graph, &graph->nodes[i], files->pdata[i]);
    return graph;
}

void graph_free(IncludeGraph *graph)
{
    for (guint i = 0; i < graph->count; i++)
        g_clear_pointer(&graph->nodes[i].includes, g_array_unref);
    g_free(graph->nodes);
    g_hash_table_unref(graph->by_path);
    g_hash_table_unref(graph->by_name);
    g_hash_table_unref(graph->folders);
    g_hash_table_unref(graph->names);
    g_free(graph);
}

Node *graph_node(IncludeGraph *graph, const char *project_path)
{
    return g_hash_table_lookup(graph->by_path, project_path);
}

IncludeName *graph_name(IncludeGraph *graph, const char *text)
{
    return g_hash_table_lookup(graph->names, text);
}

static IncludeName *add_name(IncludeGraph *graph, const char *text)
{
    IncludeName *name = g_new0(IncludeName, 1);
    name->text = g_strdup(text);
    name->is_standard = is_standard_header(text);
    name->candidates = g_array_new(false, false, sizeof(Candidate));
    const GPtrArray *namesakes = g_hash_table_lookup(graph->by_name, last_component(text));
    for (guint i = 0; namesakes && i < namesakes->len; i++) {
        Node *node = namesakes->pdata[i];
        const char *path = node->file->path;
        if (!g_str_has_suffix(path, text))
            continue;
        size_t before = strlen(path) - strlen(text);
        if (before > 0 && path[before - 1] != '/')
            continue;
        Candidate candidate = {node->folder, node};
        for (const char *slash = strchr(text, '/'); slash; slash = strchr(slash + 1, '/'))
            candidate.folder = candidate.folder->parent;
        g_array_append_val(name->candidates, candidate);
    }
    g_hash_table_insert(graph->names, name->text, name);
    return name;
}

static Node *node_beside(IncludeGraph *graph, const Node *includer, const char *text)
{
    g_autofree char *directory = g_strconcat("/", includer->folder->path, NULL);
    g_autofree char *path = g_canonicalize_filename(text, directory);
    return graph_node(graph, path + 1);
}

void graph_read(IncludeGraph *graph, Node *node)
{
    if (node->includes)
        return;
    g_auto(Hints) hints;
    hints_of_file(&hints, node->file, graph->scope);
    node->is_guarded = hints.is_guarded;
    node->is_cxx |= hints.is_cxx && node->file->type == SOURCE_HEADER;
    node->includes = g_array_sized_new(false, false, sizeof(Include), hints.includes->len);
    for (guint i = 0; i < hints.includes->len; i++) {
        const char *written = hints.includes->pdata[i];
        const char *text = written + (g_str_has_prefix(written + 1, "./") ? 3 : 1);
        Include include = {.name = graph_name(graph, text), .is_quoted = written[0] == '"'};
        if (!include.name)
            include.name = add_name(graph, text);
        include.beside = include.is_quoted ? node_beside(graph, node, text) : NULL;
        include.name->wanted_by_c |= node->file->type == SOURCE_C;
        include.name->wanted_by_cxx |= node->is_cxx;
        g_array_append_val(node->includes, include);
    }
}

void graph_read_all(IncludeGraph *graph)
{
    for (guint i = 0; !graph->is_read && i < graph->count; i++)
        if (graph->nodes[i].file->type != SOURCE_OTHER)
            graph_read(graph, &graph->nodes[i]);
    graph->is_read = true;
}

const Folder *common_folder(const Folder *a, const Folder *b)
{
    while (a != b) {
        if (a->depth > b->depth)
            a = a->parent;
        else
            b = b->parent;
    }
    return a;
}
