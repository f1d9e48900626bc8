#include "indexer/tree/file.h"

#include "common/content.h"
#include "common/decoding.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

/* Reads until *size is `wanted` or the file ends. */
static bool read_until(int descriptor, char *text, size_t *size, size_t wanted)
{
    while (*size < wanted) {
        ssize_t got = TEMP_FAILURE_RETRY(read(descriptor, text + *size, wanted - *size));
        if (got <= 0)
            return got == 0;
        *size += got;
    }
    return true;
}

static Content read_content(ProjectFile *file, int descriptor, const char *encoding, bool is_source, bool is_parsed)
{
    bool is_too_large = file->size > TEXT_MAX_BYTES;
    g_autofree char *text = g_malloc(is_too_large ? PROBE_BYTES : file->size + 1);
    size_t size = 0;
    if (!read_until(descriptor, text, &size, MIN(file->size, PROBE_BYTES)))
        return CONTENT_UNREADABLE;
    if (content_is_binary(text, size, encoding, is_source || is_parsed))
        return CONTENT_BINARY;
    if (is_too_large)
        return CONTENT_TOO_LARGE;
    if (!read_until(descriptor, text, &size, file->size))
        return CONTENT_UNREADABLE;

    file->size = size;
    char *converted = decode_text(text, &size, encoding, &file->is_damaged);
    if (converted) {
        file->original = g_bytes_new_take(text, file->size);
        file->size = size;
        text = converted;
    }
    if (holds_private_key(text, size, is_source)) {
        file->status = FILE_SECRET;
        return CONTENT_TEXT;
    }
    file->digest = digest_of_text(text, size, file->original);
    lines_init(&file->lines, text, size);
    file->text = g_steal_pointer(&text);
    return CONTENT_TEXT;
}

void project_file_read(ProjectFile *file, const Scope *scope, const char *path, bool is_parsed)
{
    *file = (ProjectFile){.status = FILE_LISTED, .content = CONTENT_UNREADABLE};
    g_autofree char *real_path = scope_real_path(scope, path);
    int descriptor = open(real_path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY);
    struct stat status;
    if (descriptor < 0) {
        if (errno == ENOENT || errno == ENOTDIR || errno == ELOOP)
            file->status = FILE_VANISHED;
        else if (errno == EACCES && lstat(real_path, &status) == 0)
            file->stamp = stamp_of(&status);
        return;
    }
    if (fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode)) {
        file->size = status.st_size;
        file->modified = modified_time(&status);
        file->stamp = stamp_is_settled(&status) ? stamp_of(&status) : STAMP_UNKNOWN;
        file->content =
            read_content(file, descriptor, scope->encoding, source_type_of(path) != SOURCE_OTHER, is_parsed);
    } else {
        file->status = FILE_VANISHED;
    }
    close(descriptor);
}

bool project_file_is_valid(const ProjectFile *file)
{
    return !file->is_damaged && g_utf8_validate_len(file->text, file->size, NULL);
}

void project_file_release(ProjectFile *file)
{
    g_clear_pointer(&file->original, g_bytes_unref);
    g_clear_pointer(&file->text, g_free);
    lines_release(&file->lines);
}
