/* Tells that a file has not changed without reading it. */
#pragma once

#include "common/hash.h"

#include <glib.h>
#include <sys/stat.h>

/* Sums up a file's status. No program can set the inode's change time back, so a restored date fools nobody. */
typedef uint64_t Stamp;

enum {
    STAMP_UNKNOWN, /* equals no file's */
    STAMP_MISSING,
};

static inline int64_t modified_time(const struct stat *status)
{
    return (int64_t)((uint64_t)status->st_mtim.tv_sec * 1000000000 + status->st_mtim.tv_nsec);
}

static inline Stamp stamp_of(const struct stat *status)
{
    const uint64_t parts[] = {status->st_ino, status->st_size, modified_time(status), status->st_ctim.tv_sec,
                              status->st_ctim.tv_nsec};
    return hash_bytes(0, parts, sizeof parts) | 2;
}

/* A second write within one tick of the file system's clock leaves the stamp as it is. So a stamp vouches for what is
 * read after it only once that tick is over; some file systems count in steps of two seconds. */
static inline gboolean stamp_is_settled(const struct stat *status)
{
    int64_t age = g_get_real_time() - (status->st_ctim.tv_sec * G_USEC_PER_SEC + status->st_ctim.tv_nsec / 1000);
    return ABS(age) > (status->st_ctim.tv_nsec ? 20 : 2100) * G_TIME_SPAN_MILLISECOND;
}

/* What was asked about a path. The numbers are stored. */
typedef enum {
    LOOK_EXISTS = '?',
    LOOK_READ = '<',
    LOOK_LIST = '/',
} LookKind;

/* It changes if the answer does. `status` is NULL if there is no such path. */
static inline Stamp stamp_of_look(LookKind kind, const struct stat *status)
{
    if (!status)
        return STAMP_MISSING;
    gboolean has_content = kind == LOOK_READ ? S_ISREG(status->st_mode) : kind == LOOK_LIST;
    return has_content ? stamp_of(status) : hash_number(status->st_ino, status->st_mode & S_IFMT) | 2;
}
