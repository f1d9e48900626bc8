#include "api/history/blob.h"

#include "common/content.h"
#include "common/decoding.h"

/* Sets *size to that of the answer, or to -1 if the clone lacks the blob. */
static bool ask_for(Git *git, const char *verb, const char *id, int64_t *size, GError **error)
{
    if (!git->blobs && !(git->blobs = job_start(git, GIT_BLOBS, NULL, -1, error)))
        return false;
    g_autofree char *question = g_strconcat(verb, " ", id, "\n", NULL);
    job_write(git->blobs, span_of(question));
    const char *answer = job_read(git->blobs, '\n');
    const char *type = answer ? strstr(answer, " blob ") : NULL;
    *size = type ? g_ascii_strtoll(type + strlen(" blob "), NULL, 10) : -1;
    if (answer)
        return true;
    g_autoptr(Job) ended = g_steal_pointer(&git->blobs);
    return job_status(ended, error) >= 0;
}

static void judge(const Git *git, Arena *arena, const char *path, Blob *blob)
{
    bool is_source = source_type_of(path) != SOURCE_OTHER;
    Span text = blob->bytes;
    if (content_is_binary(text.bytes, MIN(text.size, PROBE_BYTES), git->scope.encoding, is_source)) {
        blob->type = BLOB_BINARY;
        return;
    }
    char *converted = decode_text(text.bytes, &text.size, git->scope.encoding, &(bool){false});
    text.bytes = converted ? arena_own(arena, converted, g_free) : text.bytes;
    blob->type = holds_private_key(text.bytes, text.size, is_source) ? BLOB_SECRET : BLOB_TEXT;
    blob->source.bytes = text;
    lines_init(&blob->source.lines, text.bytes, text.size);
    arena_own(arena, &blob->source.lines, (GDestroyNotify)lines_release);
}

const Blob *blob_read(Git *git, Arena *arena, const char *id, const char *path, GError **error)
{
    Blob *blob = arena_array(arena, Blob, 1);
    int64_t size;
    if (!ask_for(git, "info", id, &size, error) ||
        (size >= 0 && size <= TEXT_MAX_BYTES && !ask_for(git, "contents", id, &size, error)))
        return NULL;
    if (size < 0 || size > TEXT_MAX_BYTES) {
        blob->type = size < 0 ? BLOB_LACKING : BLOB_TOO_LARGE;
        return blob;
    }
    const char *bytes = job_read_bytes(git->blobs, size + 1);
    if (!bytes) {
        blob->type = BLOB_LACKING;
        g_autoptr(Job) ended = g_steal_pointer(&git->blobs);
        return job_status(ended, error) >= 0 ? blob : NULL;
    }
    blob->bytes = (Span){arena_copy(arena, bytes, size), size};
    judge(git, arena, path, blob);
    return blob;
}

/* MODE TYPE ID, a tab and the path. */
bool listing_next(Job *job, ListedFile *file)
{
    for (char *entry; (entry = job_read(job, '\0'));) {
        char *tab = strchr(entry, '\t');
        if (tab && g_str_has_prefix(entry, "100")) {
            *tab = '\0';
            *file = (ListedFile){strrchr(entry, ' ') + 1, tab + 1};
            return true;
        }
    }
    return false;
}
