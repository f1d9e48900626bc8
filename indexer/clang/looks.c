#include "indexer/clang/looks.h"

#include "indexer/workers/protocol.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/uio.h>
#include <unistd.h>

/* NULL while logging is off. */
static const char *current_directory;

void looks_begin(const char *directory)
{
    current_directory = directory;
}

void looks_end(void)
{
    current_directory = NULL;
}

static void write_look(LookKind kind, const char *path, const struct stat *status)
{
    int cause = errno;
    Stamp stamp = stamp_of_look(kind, status);
    char letter = (char)(status ? kind : LOOK_EXISTS);
    bool is_relative = *path != '/';
    const struct iovec parts[] = {{&stamp, sizeof stamp},
                                  {&letter, 1},
                                  {(char *)current_directory, is_relative ? strlen(current_directory) : 0},
                                  {"/", is_relative},
                                  {(char *)path, strlen(path) + 1}};
    /* A log with a gap would pass for a whole one. */
    if (writev(LOOKS_FD, parts, G_N_ELEMENTS(parts)) < 0)
        raise(SIGKILL);
    errno = cause;
}

static void look_again(LookKind kind, const char *path)
{
    int cause = errno;
    struct stat status;
    write_look(kind, path, fstatat(AT_FDCWD, path, &status, 0) == 0 ? &status : NULL);
    errno = cause;
}

void looks_note_read(const char *path)
{
    look_again(LOOK_READ, path);
}

static int open_logged(LookKind kind, const char *path, int flags, mode_t mode)
{
    int descriptor = openat(AT_FDCWD, path, flags, mode);
    struct stat status;
    if (!current_directory || (flags & O_ACCMODE) != O_RDONLY)
        return descriptor;
    if (descriptor >= 0 && fstat(descriptor, &status) == 0)
        write_look(kind, path, &status);
    else if (errno == ENOENT)
        write_look(kind, path, NULL);
    else
        look_again(kind, path);
    return descriptor;
}

/* The labels name these without meeting the C library's inline forms. */
int logged_open(const char *path, int flags, mode_t mode) __asm__("open");
int logged_open64(const char *path, int flags, mode_t mode) __asm__("open64") __attribute__((alias("open")));
int logged_stat(const char *path, struct stat *status) __asm__("stat");
int logged_stat64(const char *path, struct stat *status) __asm__("stat64") __attribute__((alias("stat")));
int logged_access(const char *path, int mode) __asm__("access");
DIR *logged_opendir(const char *path) __asm__("opendir");

int logged_open(const char *path, int flags, mode_t mode)
{
    return open_logged(LOOK_READ, path, flags, mode);
}

int logged_stat(const char *path, struct stat *status)
{
    int result = fstatat(AT_FDCWD, path, status, 0);
    /* A directory that is there matters only through what is then sought in it. */
    if (current_directory && (result != 0 || !S_ISDIR(status->st_mode)))
        write_look(LOOK_EXISTS, path, result == 0 ? status : NULL);
    return result;
}

int logged_access(const char *path, int mode)
{
    if (current_directory)
        look_again(LOOK_EXISTS, path);
    return faccessat(AT_FDCWD, path, mode, 0);
}

DIR *logged_opendir(const char *path)
{
    int descriptor = open_logged(LOOK_LIST, path, O_RDONLY | O_DIRECTORY | O_NONBLOCK | O_CLOEXEC, 0);
    return descriptor < 0 ? NULL : fdopendir(descriptor);
}
