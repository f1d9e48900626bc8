/* raw: a file's bytes, as they were indexed. */
#include "api/read/shelf.h"
#include "api/resources/resources.h"

bool serve_raw(const Query *query, Reply *reply, GError **error)
{
    File file;
    if (!query_find_file(query, query->request->file, &file, error))
        return false;
    const Source *source = source_read(query, query->arena, file, error);
    if (!source)
        return false;
    Span bytes = source->bytes;
    reply->content_type = g_utf8_validate_len(bytes.bytes, bytes.size, NULL) ? TYPE_TEXT : "text/plain";
    reply->filename = arena_own(query->arena, g_path_get_basename(file_path(file)), g_free);
    g_string_append_len(reply->body, bytes.bytes, (gssize)bytes.size);
    return true;
}
