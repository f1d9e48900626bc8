/* tree: a directory's entries, from the manifest alone. */
#include "api/page/links.h"
#include "api/resources/places.h"
#include "api/resources/resources.h"

static const char *const content_names[] = {
    [CONTENT_TEXT] = "text",
    [CONTENT_BINARY] = "binary",
    [CONTENT_TOO_LARGE] = "too_large",
    [CONTENT_UNREADABLE] = "unreadable",
};

/* The entry that starts at *next, which moves past all that the entry holds. */
static bool add_entry(ListWriter *list, const Query *query, const Repository *repositories, const Snapshot *snapshot,
                      size_t prefix_size, uint32_t *next, GError **error)
{
    const Manifest *manifest = snapshot->manifest;
    File file = {snapshot, *next};
    const Document *first = file_document(file);
    const char *path = manifest_path(manifest, *next);
    size_t size = prefix_size + strcspn(path + prefix_size, "/");
    json_int_t bytes = 0, lines = 0, files = 0;
    int64_t modified = 0;
    for (; *next < manifest->document_count && strncmp(manifest_path(manifest, *next), path, size + 1) == 0; ++*next) {
        bytes += (json_int_t)manifest->documents[*next].size;
        lines += manifest->documents[*next].lines;
        modified = MAX(modified, manifest->documents[*next].modified);
        files++;
    }

    json_t *value = json_object();
    put(value, "name", value_of_span((Span){path + prefix_size, size - prefix_size}));
    put(value, "path", value_of_span((Span){path, size}));
    put(value, "type", value_of_string(path[size] ? "directory" : "file"));
    put(value, "size", json_integer(bytes));
    put(value, "lines", json_integer(lines));
    put(value, "modified", value_of_string(text_of_time(modified / 1000 / G_USEC_PER_SEC)));
    if (path[size]) {
        put(value, "files", json_integer(files));
    } else {
        put(value, "parsed", value_of_string(parsed_name(first->parsed)));
        put(value, "errors", json_integer(first->errors));
        put(value, "content", value_of_string(content_names[first->content]));
    }
    write_begin_object(list->writer);
    write_members(list->writer, value);
    write_links(member(list->writer, "links"),
                path[size] ? directory_links(query, repositories, snapshot, arena_copy(query->scratch, path, size + 1))
                           : file_links(query, repositories, file));
    return list_end_element(list, error);
}

bool serve_tree(const Query *query, Reply *reply, GError **error)
{
    const GPtrArray *paths = query->request->paths;
    if (paths->len > 1)
        return raise_error(error, ERROR_INVALID, "tree takes one path");
    File first;
    const char *prefix;
    if (!query_find_directory(query, paths->len ? paths->pdata[0] : "", &first, &prefix, error))
        return false;

    const Manifest *manifest = first.snapshot->manifest;
    size_t size = strlen(prefix);
    const Repository *repositories = repositories_of(query, first.snapshot, error);
    if (!repositories)
        return false;
    json_t *head = value_of_place(first.snapshot, arena_copy(query->arena, prefix, size - (size > 0)));
    ListWriter list = list_begin_head(reply, head);
    write_links(member(list.writer, "links"), directory_links(query, repositories, first.snapshot, prefix));
    list_open(&list, "entries");
    for (uint32_t next = first.document;
         next < manifest->document_count && g_str_has_prefix(manifest_path(manifest, next), prefix);) {
        ArenaMark mark = arena_mark(query->scratch);
        if (!add_entry(&list, query, repositories, first.snapshot, size, &next, error))
            return false;
        arena_rewind(query->scratch, mark);
    }
    return list_end(&list);
}
