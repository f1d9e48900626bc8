/* annotate: each line of a file with the commit that last changed it. */
#include "api/history/annotation.h"
#include "api/resources/commits.h"
#include "api/resources/resources.h"

static bool write_text(const Query *query, const Annotation *annotation, LineRange range, Reply *reply, GError **error)
{
    reply->content_type = TYPE_TEXT;
    for (uint32_t number = range.first; number <= range.last; number++) {
        ArenaMark mark = arena_mark(query->scratch);
        append_commit(reply->body, annotation->lines[number - 1]);
        g_string_append_printf(reply->body, " %5u ", number);
        unicode_append_printable(reply->body, source_line(annotation->source, number));
        g_string_append_c(reply->body, '\n');
        arena_rewind(query->scratch, mark);
        if (!reply_flush(reply, error))
            return false;
    }
    return true;
}

static json_t *commits_value(const Annotation *annotation, LineRange range)
{
    g_autoptr(GHashTable) shown = g_hash_table_new(NULL, NULL);
    for (uint32_t number = range.first; number <= range.last; number++)
        g_hash_table_add(shown, (Commit *)annotation->lines[number - 1]);
    json_t *commits = json_array();
    for (guint i = 0; i < annotation->commits->len; i++)
        if (g_hash_table_contains(shown, annotation->commits->pdata[i]))
            json_array_append_new(commits, value_of_commit(annotation->commits->pdata[i]));
    return commits;
}

bool serve_annotate(const Query *query, Reply *reply, GError **error)
{
    const Request *request = query->request;
    File file;
    const Annotation *annotation = query_find_file(query, request->file, &file, error)
                                       ? annotation_read(query, file, request->revision, error)
                                       : NULL;
    if (!annotation)
        return false;
    LineRange range = {request->first_line, MIN(request->last_line, annotation->source->lines.count)};
    if (request->format == FORMAT_TEXT)
        return write_text(query, annotation, range, reply, error);

    json_t *head = value_of_place(file.snapshot, file_path(file));
    put(head, "revision", value_of_string(annotation->revision));
    put(head, "shallow", json_boolean(annotation->is_shallow));
    put(head, "commits", commits_value(annotation, range));
    ListWriter list = list_begin(reply, head, "lines");
    for (uint32_t number = range.first; number <= range.last; number++) {
        ArenaMark mark = arena_mark(query->scratch);
        const Commit *commit = annotation->lines[number - 1];
        json_t *line = json_object();
        put(line, "line", json_integer(number));
        put(line, "commit", value_of_string(commit ? commit->id : NULL));
        put(line, "text", value_of_span(source_line(annotation->source, number)));
        if (!list_add(&list, line, error))
            return false;
        arena_rewind(query->scratch, mark);
    }
    return list_end(&list);
}
