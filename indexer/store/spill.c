#include "indexer/store/spill.h"

#include "common/error.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <unistd.h>

struct Spill {
    const char *directory;
    int descriptor;
    _Atomic uint64_t size;
};

static bool raise_errno(const char *directory, GError **error)
{
    return raise_error(error, ERROR_FAILED, "cannot use a temporary file in %s: %s; TMPDIR names another place",
                       directory, g_strerror(errno));
}

Spill *spill_new(const char *directory, GError **error)
{
    g_autofree char *path = g_build_filename(directory, "spill-XXXXXX", NULL);
    int descriptor = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, 0600);
    if (descriptor < 0) {
        raise_errno(directory, error);
        return NULL;
    }
    unlink(path);
    Spill *spill = g_new(Spill, 1);
    *spill = (Spill){.directory = directory, .descriptor = descriptor};
    return spill;
}

void spill_free(Spill *spill)
{
    close(spill->descriptor);
    g_free(spill);
}

bool spill_write(Spill *spill, const void *data, size_t size, uint64_t *offset, GError **error)
{
    *offset = atomic_fetch_add(&spill->size, size);
    for (size_t done = 0; done < size;) {
        ssize_t written =
            TEMP_FAILURE_RETRY(pwrite(spill->descriptor, (const char *)data + done, size - done, *offset + done));
        if (written < 0)
            return raise_errno(spill->directory, error);
        done += written;
    }
    return true;
}

GBytes *spill_read(Spill *spill, uint64_t offset, size_t size, GError **error)
{
    g_autofree char *data = g_malloc(size);
    for (size_t done = 0; done < size;) {
        errno = EIO; /* should the file end too soon */
        ssize_t got = TEMP_FAILURE_RETRY(pread(spill->descriptor, data + done, size - done, offset + done));
        if (got <= 0) {
            raise_errno(spill->directory, error);
            return NULL;
        }
        done += got;
    }
    return g_bytes_new_take(g_steal_pointer(&data), size);
}
