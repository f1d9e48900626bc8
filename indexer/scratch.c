#include "indexer/scratch.h"

#include "common/files.h"
#include "common/scope.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* A newer directory may be one that its run has yet to lock. */
#define ABANDONED_SECONDS 60

static int open_directory(const char *path)
{
    return open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

static void remove_if_abandoned(const char *name)
{
    g_autofree char *path = g_build_filename(g_get_tmp_dir(), name, NULL);
    int descriptor = open_directory(path);
    if (descriptor < 0)
        return;
    struct stat status;
    if (fstat(descriptor, &status) == 0 && status.st_uid == geteuid() &&
        status.st_mtime < time(NULL) - ABANDONED_SECONDS && flock(descriptor, LOCK_EX | LOCK_NB) == 0)
        remove_tree(path);
    close(descriptor);
}

bool scratch_init(Scratch *scratch, GError **error)
{
    g_autoptr(GDir) temporary = g_dir_open(g_get_tmp_dir(), 0, NULL);
    for (const char *name; temporary && (name = g_dir_read_name(temporary));)
        if (g_str_has_prefix(name, SCRATCH_PREFIX) && strlen(name) == strlen(SCRATCH_PREFIX "XXXXXX"))
            remove_if_abandoned(name);

    scratch->path = g_dir_make_tmp(SCRATCH_PREFIX "XXXXXX", error);
    if (!scratch->path) {
        g_prefix_error(error, "cannot make a temporary directory in %s: ", g_get_tmp_dir());
        return false;
    }
    scratch->lock = open_directory(scratch->path);
    flock(scratch->lock, LOCK_EX);
    return true;
}

void scratch_release(Scratch *scratch)
{
    if (!scratch->path)
        return;
    remove_tree(scratch->path);
    close(scratch->lock);
    g_clear_pointer(&scratch->path, g_free);
}
