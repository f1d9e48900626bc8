#include "indexer/sharing/prelude.h"

struct Readers {
    const Trace *survey;
    GHashTable *by_name;      /* name -> FileSet */
    GHashTable *option_count; /* -D option -> the members that have it */
    guint members;
};

static void file_set_free(void *set)
{
    file_set_release(set);
    g_free(set);
}

Readers *readers_new(const Trace *survey, const Group *group)
{
    Readers *readers = g_new(Readers, 1);
    *readers = (Readers){survey, g_hash_table_new_full(NULL, NULL, NULL, file_set_free),
                         g_hash_table_new(g_str_hash, g_str_equal), group->members->len};
    for (guint i = 0; i < group->members->len; i++) {
        const GArray *macros = ((const Member *)group->members->pdata[i])->lead.macros;
        g_autoptr(GHashTable) own = g_hash_table_new(g_str_hash, g_str_equal);
        for (guint j = 0; j < macros->len; j++) {
            const LeadMacro *macro = &g_array_index(macros, LeadMacro, j);
            guint count = GPOINTER_TO_UINT(g_hash_table_lookup(readers->option_count, macro->text));
            if (macro->is_option && g_hash_table_add(own, macro->text))
                g_hash_table_insert(readers->option_count, macro->text, GUINT_TO_POINTER(count + 1));
        }
    }
    return readers;
}

void readers_free(Readers *readers)
{
    g_hash_table_unref(readers->by_name);
    g_hash_table_unref(readers->option_count);
    g_free(readers);
}

typedef struct {
    const Trace *survey;
    uint64_t name;
    FileSet *files;
} Search;

static bool add_users(uint64_t name, void *context)
{
    const Search *search = context;
    const Use *use;
    for (Matches m = trace_find(search->survey, uses, name); (use = matches_next(&m));)
        if (name == search->name || !(use->flags & USE_TESTED))
            file_set_add(search->files, use->at.file);
    return false;
}

static const FileSet *readers_of(Readers *readers, uint64_t name)
{
    Search search = {readers->survey, name, g_hash_table_lookup(readers->by_name, GSIZE_TO_POINTER(name))};
    if (!search.files) {
        search.files = g_new(FileSet, 1);
        *search.files = file_set_new(trace_file_count(readers->survey));
        trace_any_leads_to(readers->survey, name, false, add_users, &search);
        g_hash_table_insert(readers->by_name, GSIZE_TO_POINTER(name), search.files);
    }
    return search.files;
}

guint prelude_usable_includes(const Lead *lead, Readers *readers)
{
    for (guint i = 0; i < lead->macros->len; i++) {
        const LeadMacro *macro = &g_array_index(lead->macros, LeadMacro, i);
        const FileSet *files = macro->includes_before > 0 ? readers_of(readers, macro->name) : NULL;
        if (files && file_sets_meet(files, files))
            return macro->includes_before;
    }
    return lead->includes->len;
}

static bool is_common_option(const Readers *readers, const LeadMacro *macro)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(readers->option_count, macro->text)) == readers->members;
}

/* The names of the macros that are read, directly or through another of them. */
static GHashTable *needed_names(const Lead *lead, const FileSet *closure, Readers *readers)
{
    GHashTable *needed = g_hash_table_new(NULL, NULL);
    for (guint known = G_MAXUINT; known != g_hash_table_size(needed);) {
        known = g_hash_table_size(needed);
        for (guint i = 0; i < lead->macros->len; i++) {
            const LeadMacro *macro = &g_array_index(lead->macros, LeadMacro, i);
            if (macro->includes_before > 0)
                break;
            if (is_common_option(readers, macro) || file_sets_meet(readers_of(readers, macro->name), closure))
                g_hash_table_add(needed, GSIZE_TO_POINTER(macro->name));
            if (macro->stand_in || !g_hash_table_contains(needed, GSIZE_TO_POINTER(macro->name)))
                continue;
            for (guint j = 0; j < macro->mentions->len; j++)
                g_hash_table_add(needed, GSIZE_TO_POINTER(g_array_index(macro->mentions, uint64_t, j)));
        }
    }
    return needed;
}

static void add_all(GStrvBuilder *builder, const GPtrArray *arguments)
{
    for (guint i = 0; i < arguments->len; i++)
        g_strv_builder_add(builder, arguments->pdata[i]);
}

GStrv prelude_init(Prelude *prelude, const Lead *lead, const FileSet *closure, Readers *readers)
{
    g_autoptr(GHashTable) needed = needed_names(lead, closure, readers);
    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
    add_all(arguments, lead->flags);
    GString *source = g_string_new(NULL), *key = g_string_new(NULL);
    *prelude = (Prelude){.lead = lead, .options = g_ptr_array_new()};

    for (guint i = 0; i < lead->macros->len; i++) {
        const LeadMacro *macro = &g_array_index(lead->macros, LeadMacro, i);
        bool is_needed = macro->includes_before == 0 && g_hash_table_contains(needed, GSIZE_TO_POINTER(macro->name));
        /* An option that only makes a string always gets its stand-in, so that reading it splits no group. */
        bool stands_in = macro->stand_in && !is_common_option(readers, macro) && (is_needed || macro->is_option);
        char *text = stands_in ? macro->stand_in : macro->text;
        if (macro->is_option && (stands_in || !is_needed))
            g_strv_builder_add(arguments, macro->text);
        if (!stands_in && !is_needed)
            continue;
        if (macro->is_option)
            g_ptr_array_add(prelude->options, text);
        else
            g_string_append(source, text);
        g_string_append_printf(key, "%s\n", text);
    }
    prelude->source = g_string_free(source, false);
    prelude->key = g_string_free(key, false);
    return g_strv_builder_end(arguments);
}

void prelude_add_header(Prelude *prelude, const char *directive, const char *include_line)
{
    char **texts[] = {&prelude->source, &prelude->key};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autofree char *before = *texts[i];
        *texts[i] = g_strconcat(before, directive, include_line + strlen("#include"), NULL);
    }
}

void prelude_release(Prelude *prelude)
{
    g_ptr_array_unref(prelude->options);
    g_free(prelude->source);
    g_free(prelude->key);
}

GStrv prelude_layer_arguments(const Prelude *prelude, bool is_root)
{
    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
    add_all(arguments, prelude->lead->flags);
    if (is_root) {
        add_all(arguments, prelude->options);
        add_all(arguments, prelude->lead->forced);
    }
    return g_strv_builder_end(arguments);
}
