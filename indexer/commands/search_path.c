#include "indexer/commands/search_path.h"

#include "indexer/commands/flags.h"

#include <sys/utsname.h>

/* What the names in a directory's path say about it. */
typedef struct {
    const char *architecture, *system; /* as uname spells them, where that is known */
    const Folder *stand_in;            /* the directory of tests or substitutes that it lies in */
} Traits;

/* A directory as seen from the one whose flags are wanted. Less is likelier, field by field. */
typedef struct {
    const Folder *folder;
    bool is_foreign;  /* for another architecture or system */
    bool is_stand_in; /* and not one that the asker lies in */
    bool is_aside;    /* neither above the asker, nor an include/ or src/ of a directory above it */
    unsigned ups, downs;
    bool is_needed, needs_angle;
} Rank;

/* The headers that a list of include directories finds. */
typedef struct {
    GPtrArray *directories;
    GHashTable *found; /* by IncludeName: a Node, OUTSIDE or NULL */
} Reach;

static Node outside_node;
#define OUTSIDE (&outside_node)

struct SearchPaths {
    const Scope *scope;
    IncludeGraph *graph;
    GHashTable *traits;  /* by Folder */
    GHashTable *reaches; /* by their directories */
    Traits host;
    unsigned mark;
};

typedef struct {
    SearchPaths *paths;
    const Folder *folder;
    Traits wanted;
    Reach *reach;      /* the model's */
    unsigned kinship;  /* the depth to which the model's source shares the asker's path */
    GHashTable *ranks; /* by Folder */
    GPtrArray *queue;  /* of Node */
} Search;

static const char *architecture_named(const char *name)
{
    static GRegex *x86, *arm64, *other;
    if (matches_pattern(&x86, "x86([_-]64)?|amd64|x64", name))
        return "x86_64";
    if (matches_pattern(&arm64, "aarch64|arm64", name))
        return "aarch64";
    return matches_pattern(&other,
                           "i[3-6]86|arm|avr|m68k|(mips|powerpc|ppc|riscv|sparc|loongarch)(32|64)?|s390x?|xtensa", name)
               ? name
               : NULL;
}

static const char *system_named(const char *name)
{
    static GRegex *native, *other;
    if (matches_pattern(&native, "(?i)linux|posix|unix", name))
        return "Linux";
    return matches_pattern(&other,
                           "(?i)win(32|64|dows)?|msvc|mingw|darwin|mac(os)?|osx|ios|android|(free|net|open)bsd|"
                           "solaris|aix|vms|os2|dos",
                           name)
               ? name
               : NULL;
}

static const Traits *traits_of(SearchPaths *paths, const Folder *folder)
{
    static GRegex *stand_in;
    Traits *traits = g_hash_table_lookup(paths->traits, folder);
    if (traits)
        return traits;
    traits = g_new0(Traits, 1);
    if (folder->parent) {
        *traits = *traits_of(paths, folder->parent);
        const char *architecture = architecture_named(folder->name), *system = system_named(folder->name);
        if (architecture || g_str_equal(folder->parent->name, "arch"))
            traits->architecture = architecture ? architecture : folder->name;
        if (system)
            traits->system = system;
        if (matches_pattern(&stand_in,
                            "(?i)test(s|ing|suite)?|(mock|stub|fake|example|sample)s?|compat|gnulib|"
                            "(no)?libc",
                            folder->name))
            traits->stand_in = folder;
    }
    g_hash_table_insert(paths->traits, (gpointer)folder, traits);
    return traits;
}

/* A step down that leads to the headers of the same component, not into another component. */
static bool is_conventional(const Folder *step)
{
    static const char *const names[] = {"include", "includes", "inc", "src", "arch", NULL};
    return g_strv_contains(names, step->name) || g_str_equal(step->parent->name, "arch");
}

static Rank *rank_of(Search *search, const Folder *folder)
{
    Rank *rank = g_hash_table_lookup(search->ranks, folder);
    if (rank)
        return rank;
    const Traits *traits = traits_of(search->paths, folder);
    const Folder *common = common_folder(folder, search->folder);
    rank = g_new(Rank, 1);
    *rank = (Rank){
        .folder = folder,
        .is_foreign = (traits->architecture && !g_str_equal(traits->architecture, search->wanted.architecture)) ||
                      (traits->system && !g_str_equal(traits->system, search->wanted.system)),
        .is_stand_in = traits->stand_in && traits->stand_in->depth > common->depth,
        .ups = search->folder->depth - common->depth,
        .downs = folder->depth - common->depth,
    };
    /* What lies below an include/ is still that component's. */
    for (const Folder *step = folder; step != common; step = step->parent)
        rank->is_aside = !g_str_equal(step->name, "include") && (rank->is_aside || !is_conventional(step));
    g_hash_table_insert(search->ranks, (gpointer)folder, rank);
    return rank;
}

static int rank_compare(gconstpointer first, gconstpointer second)
{
    const Rank *a = first, *b = second;
    const int differences[] = {a->is_foreign - b->is_foreign, a->is_stand_in - b->is_stand_in,
                               a->is_aside - b->is_aside, (int)a->ups - (int)b->ups, (int)a->downs - (int)b->downs};
    for (size_t i = 0; i < G_N_ELEMENTS(differences); i++)
        if (differences[i])
            return differences[i];
    return strcmp(a->folder->path, b->folder->path);
}

static bool is_doubtful(const Rank *rank)
{
    return rank->is_foreign || rank->is_stand_in;
}

/* It belongs to a part of the tree that the asker is in and the model is not. */
static bool overrides_model(const Search *search, const Rank *rank)
{
    return !rank->is_aside && search->folder->depth - rank->ups > search->kinship;
}

static void reach_free(Reach *reach)
{
    g_ptr_array_unref(reach->directories);
    g_hash_table_unref(reach->found);
    g_free(reach);
}

static Reach *reach_of(SearchPaths *paths, const Command *model)
{
    g_autoptr(GPtrArray) directories = g_ptr_array_new();
    g_autoptr(GString) key = g_string_new(NULL);
    for (char **word = model ? model->arguments : NULL; word && *word; word++) {
        const char *value = NULL;
        const ValueOption *option = flags_value_option(*word, &value);
        if (option && option->type == VALUE_DIRECTORY && (value || word[1])) {
            g_ptr_array_add(directories, (gpointer)(value ? value : word[1]));
            g_string_append_printf(key, "%s\n", value ? value : word[1]);
        }
    }
    Reach *reach = g_hash_table_lookup(paths->reaches, key->str);
    if (!reach) {
        reach = g_new(Reach, 1);
        *reach = (Reach){g_steal_pointer(&directories), g_hash_table_new(NULL, NULL)};
        g_hash_table_insert(paths->reaches, g_strdup(key->str), reach);
    }
    return reach;
}

static Node *found_by_model(Search *search, IncludeName *name)
{
    gpointer node = NULL;
    if (g_hash_table_lookup_extended(search->reach->found, name, NULL, &node))
        return node;
    for (guint i = 0; !node && i < search->reach->directories->len; i++) {
        g_autofree char *path = g_canonicalize_filename(name->text, search->reach->directories->pdata[i]);
        if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
            continue;
        g_autofree char *project_path = scope_project_path(search->paths->scope, path);
        node = project_path ? graph_node(search->paths->graph, project_path) : NULL;
        node = node ? node : OUTSIDE;
    }
    g_hash_table_insert(search->reach->found, name, node);
    return node;
}

/* The file that an include means, if that is in the tree; its directory is then marked as needed. */
static Node *resolve(Search *search, const Include *include)
{
    const GArray *candidates = include->name->candidates;
    if (candidates->len == 0 || (include->name->is_standard && !include->is_quoted))
        return NULL;
    Rank *best = NULL;
    Node *node = NULL;
    for (guint i = 0; i < candidates->len; i++) {
        Candidate candidate = g_array_index(candidates, Candidate, i);
        Rank *rank = rank_of(search, candidate.folder);
        if (!best || rank_compare(rank, best) < 0) {
            best = rank;
            node = candidate.node;
        }
    }
    Node *by_model = found_by_model(search, include->name);
    if (by_model && (by_model == node || !overrides_model(search, best)))
        return by_model == OUTSIDE ? NULL : by_model;
    if (include->name->is_standard && is_doubtful(best))
        return NULL;
    best->is_needed = true;
    best->needs_angle |= !include->is_quoted;
    return node;
}

static void enqueue(Search *search, Node *node)
{
    if (node && node->mark != search->paths->mark) {
        node->mark = search->paths->mark;
        g_ptr_array_add(search->queue, node);
    }
}

static void follow_includes(Search *search)
{
    unsigned mark = ++search->paths->mark;
    for (guint i = 0; i < search->folder->files->len; i++) {
        Node *node = search->folder->files->pdata[i];
        if (node->file->type != SOURCE_OTHER)
            enqueue(search, node);
    }
    for (guint next = 0; next < search->queue->len; next++) {
        Node *node = search->queue->pdata[next];
        graph_read(search->paths->graph, node);
        for (guint i = 0; i < node->includes->len; i++) {
            const Include *include = &g_array_index(node->includes, Include, i);
            if (include->beside) {
                enqueue(search, include->beside);
            } else if (include->name->marks[include->is_quoted] != mark) {
                include->name->marks[include->is_quoted] = mark;
                enqueue(search, resolve(search, include));
            }
        }
    }
}

static void add_flags(const Search *search, const Rank *rank, GStrvBuilder *flags, bool quotes_apart)
{
    g_autofree char *path = g_build_filename(search->paths->scope->root, rank->folder->path, NULL);
    if (is_doubtful(rank)) {
        g_strv_builder_add_many(flags, "-idirafter", path, NULL);
        return;
    }
    if (quotes_apart)
        g_strv_builder_add_many(flags, "-iquote", path, NULL);
    if (!rank->folder->has_standard_header) {
        g_autofree char *flag = g_strconcat("-I", path, NULL);
        g_strv_builder_add(flags, flag);
    } else if (rank->needs_angle) {
        g_strv_builder_add_many(flags, "-idirafter", path, NULL);
    }
}

void search_paths_find(SearchPaths *paths, Folder *folder, const Command *model, GStrvBuilder *before,
                       GStrvBuilder *after)
{
    g_autoptr(GHashTable) ranks = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GPtrArray) queue = g_ptr_array_new();
    g_autofree char *model_path = model ? scope_project_path(paths->scope, model->file) : NULL;
    const Traits *own = traits_of(paths, folder);
    Search search = {
        .paths = paths,
        .folder = folder,
        .wanted = {.architecture = own->architecture ? own->architecture : paths->host.architecture,
                   .system = own->system ? own->system : paths->host.system},
        .reach = reach_of(paths, model),
        .kinship = model_path ? common_folder(folder, graph_folder_of(paths->graph, model_path))->depth : 0,
        .ranks = ranks,
        .queue = queue,
    };
    follow_includes(&search);

    g_autoptr(GList) needed = NULL;
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, ranks);
    for (gpointer rank; g_hash_table_iter_next(&iterator, NULL, &rank);)
        if (((Rank *)rank)->is_needed)
            needed = g_list_prepend(needed, rank);
    needed = g_list_sort(needed, rank_compare);

    /* A directory with its own string.h serves quoted names only. The compiler tries those directories first, so the
     * likelier ones must be among them. */
    const GList *last_quoted = NULL;
    for (const GList *link = needed; link; link = link->next) {
        const Rank *rank = link->data;
        if (rank->folder->has_standard_header && !is_doubtful(rank))
            last_quoted = link;
    }
    for (const GList *link = needed; link; link = link->next) {
        add_flags(&search, link->data, overrides_model(&search, link->data) ? before : after, last_quoted != NULL);
        if (link == last_quoted)
            last_quoted = NULL;
    }
}

SearchPaths *search_paths_new(const Scope *scope, IncludeGraph *graph)
{
    struct utsname host;
    SearchPaths *paths = g_new(SearchPaths, 1);
    *paths = (SearchPaths){
        .scope = scope,
        .graph = graph,
        .traits = g_hash_table_new_full(NULL, NULL, NULL, g_free),
        .reaches = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)reach_free),
        .host = {.architecture = g_intern_string(uname(&host) == 0 ? host.machine : ""), .system = "Linux"},
    };
    return paths;
}

void search_paths_free(SearchPaths *paths)
{
    g_hash_table_unref(paths->traits);
    g_hash_table_unref(paths->reaches);
    g_free(paths);
}
