#include "indexer/sharing/trace.h"

#include "common/bisect.h"
#include "common/error.h"

static const struct {
    size_t member;
    guint element_size;
    bool is_by_name;
} arrays[] = {
    {offsetof(Trace, files), sizeof(TraceFile), false},
    {offsetof(Trace, includes), sizeof(Include), false},
    {offsetof(Trace, definitions), sizeof(Definition), true},
    {offsetof(Trace, mentions), sizeof(Mention), true},
    {offsetof(Trace, uses), sizeof(Use), true},
    {offsetof(Trace, expanded), sizeof(uint64_t), true},
    {offsetof(Trace, crossings), sizeof(Crossing), false},
    {offsetof(Trace, strings), 1, false},
};

/* A saved trace is this and then the arrays. It lives for one run, and only this program reads it. */
typedef struct {
    uint32_t main_file, skipped_ranges;
    uint32_t lengths[G_N_ELEMENTS(arrays)];
} SavedHeader;

#define ARRAY(trace, member) G_STRUCT_MEMBER(GArray *, trace, member)

Trace *trace_new(const Trace *base)
{
    Trace *trace = g_new0(Trace, 1);
    trace->base = base;
    trace->depth = base ? base->depth + 1 : 0;
    trace->first_file = base ? trace_file_count(base) : 0;
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        ARRAY(trace, arrays[i].member) = g_array_new(false, false, arrays[i].element_size);
    return trace;
}

void trace_free(Trace *trace)
{
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_array_unref(ARRAY(trace, arrays[i].member));
    g_free(trace);
}

uint32_t trace_add_string(Trace *trace, const char *text, size_t length)
{
    uint32_t offset = trace->strings->len;
    g_array_append_vals(trace->strings, text, length);
    g_array_append_vals(trace->strings, "", 1);
    return offset;
}

static int compare_names(const void *left, const void *right)
{
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

void trace_sort(Trace *trace)
{
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        if (arrays[i].is_by_name)
            g_array_sort(ARRAY(trace, arrays[i].member), compare_names);
}

bool trace_save(const Trace *trace, const char *path, GError **error)
{
    SavedHeader header = {.main_file = trace->main_file, .skipped_ranges = trace->skipped_ranges};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        header.lengths[i] = ARRAY(trace, arrays[i].member)->len;
    g_autoptr(GString) bytes = g_string_new_len((const char *)&header, sizeof header);
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_string_append_len(bytes, ARRAY(trace, arrays[i].member)->data,
                            (gssize)header.lengths[i] * arrays[i].element_size);
    return g_file_set_contents_full(path, bytes->str, (gssize)bytes->len, G_FILE_SET_CONTENTS_NONE, 0600, error);
}

Trace *trace_load(const char *path, const Trace *base, GError **error)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, error);
    if (!file)
        return NULL;
    const char *bytes = g_mapped_file_get_contents(file);
    size_t size = g_mapped_file_get_length(file), offset = sizeof(SavedHeader);
    const SavedHeader *header = (const SavedHeader *)bytes;

    g_autoptr(Trace) trace = trace_new(base);
    for (size_t i = 0; i < G_N_ELEMENTS(arrays) && offset <= size; i++) {
        size_t end = offset + (size_t)header->lengths[i] * arrays[i].element_size;
        if (end <= size)
            g_array_append_vals(ARRAY(trace, arrays[i].member), bytes + offset, header->lengths[i]);
        offset = end;
    }
    if (offset != size) {
        g_set_error(error, REFDEX_ERROR, ERROR_FAILED, "%s is damaged", path);
        return NULL;
    }
    trace->main_file = header->main_file;
    trace->skipped_ranges = header->skipped_ranges;
    return g_steal_pointer(&trace);
}

const Trace *trace_owner(const Trace *trace, uint32_t file)
{
    while (file < trace->first_file)
        trace = trace->base;
    return trace;
}

const TraceFile *trace_file(const Trace *trace, uint32_t file)
{
    trace = trace_owner(trace, file);
    return &g_array_index(trace->files, TraceFile, file - trace->first_file);
}

const char *trace_file_path(const Trace *trace, uint32_t file)
{
    return trace_string(trace_owner(trace, file), trace_file(trace, file)->real_path);
}

static const uint64_t *record_at(const GArray *array, guint element_size, guint index)
{
    return (const uint64_t *)(array->data + (size_t)index * element_size);
}

Matches matches_start(const Trace *trace, size_t member, uint64_t name)
{
    guint low = 0;
    if (trace) {
        GArray *array = ARRAY(trace, member);
        guint element_size = g_array_get_element_size(array);
        low = BISECT(i, array->len, *record_at(array, element_size, i) < name);
    }
    return (Matches){trace, member, name, low};
}

const void *matches_next(Matches *matches)
{
    for (; matches->trace; *matches = matches_start(matches->trace->base, matches->member, matches->name)) {
        GArray *array = ARRAY(matches->trace, matches->member);
        if (matches->index == array->len)
            continue;
        const uint64_t *record = record_at(array, g_array_get_element_size(array), matches->index);
        if (*record == matches->name) {
            matches->index++;
            return record;
        }
    }
    return NULL;
}

bool trace_any_leads_to(const Trace *trace, uint64_t name, bool only_project,
                        bool (*visit)(uint64_t name, void *context), void *context)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) names = g_array_append_val(g_array_new(false, false, sizeof name), name);
    g_hash_table_add(seen, GSIZE_TO_POINTER(name));
    for (guint i = 0; i < names->len; i++) {
        if (visit(g_array_index(names, uint64_t, i), context))
            return true;
        const Mention *mention;
        for (Matches m = trace_find(trace, mentions, g_array_index(names, uint64_t, i));
             (mention = matches_next(&m));) {
            bool counts = mention->type == MENTION_BODY &&
                          (!only_project || (trace_file(trace, mention->file)->flags & FILE_IN_PROJECT));
            if (counts && g_hash_table_add(seen, GSIZE_TO_POINTER(mention->macro)))
                g_array_append_val(names, mention->macro);
        }
    }
    return false;
}
