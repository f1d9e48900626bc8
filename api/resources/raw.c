/* raw: a file's bytes, as they were indexed or at a revision. */
#include "api/history/revision.h"
#include "api/resources/resources.h"
#include "common/encoding.h"

static const Statement load_original = {"api_load_original",
                                        "SELECT data FROM refdex.chunks "
                                        "WHERE project = $1::integer AND text = $2::uuid AND number = -1"};

static bool read_bytes_of(const Query *query, File file, Span *bytes, GError **error)
{
    g_autoptr(Rows) rows =
        database_query(query->database, &load_original,
                       VALUES(value_int32(file.snapshot->project), value_digest(file_document(file)->text)), error);
    if (!rows)
        return false;
    if (rows_count(rows) == 0) {
        const Source *source = source_read(query, query->arena, file, error);
        *bytes = source ? source->bytes : *bytes;
        return source != NULL;
    }
    GBytes *original = decompress_frame(rows_string(rows, 0, 0), rows_size(rows, 0, 0), error);
    if (original)
        bytes->bytes = arena_own(query->arena, g_bytes_unref_to_data(original, &bytes->size), g_free);
    return original != NULL;
}

static bool read_revision(const Query *query, File file, Span *bytes, GError **error)
{
    g_autoptr(Git) git = git_open_at(query, file.snapshot, file_path(file), error);
    Revision revision;
    if (!git || !revision_find(git, file, query->request->revision, &revision, error))
        return false;
    *bytes = revision.blob.bytes;
    return true;
}

bool serve_raw(const Query *query, Reply *reply, GError **error)
{
    File file;
    Span bytes = {0};
    if (!query_find_file(query, query->request->file, &file, error) ||
        !(query->request->revision ? read_revision : read_bytes_of)(query, file, &bytes, error))
        return false;
    reply->content_type = g_utf8_validate_len(bytes.bytes, bytes.size, NULL) ? TYPE_TEXT : "text/plain";
    reply->filename = arena_own(query->arena, g_path_get_basename(file_path(file)), g_free);
    g_string_append_len(reply->body, bytes.bytes, (gssize)bytes.size);
    return true;
}
