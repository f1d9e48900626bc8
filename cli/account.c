#include "cli/account.h"

#include "common/error.h"

#include <fcntl.h>
#include <pwd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>

enum { NOBODY = 65534 };

Account account_unprivileged(const char *name)
{
    if (geteuid() != 0)
        return (Account){geteuid(), getegid()};
    const struct passwd *entry = getpwnam(name);
    return entry ? (Account){entry->pw_uid, entry->pw_gid} : (Account){NOBODY, NOBODY};
}

void close_descriptor(int *descriptor)
{
    if (*descriptor >= 0)
        close(*descriptor);
    *descriptor = -1;
}

bool raise_errno(GError **error, const char *what, const char *path)
{
    return raise_error(error, ERROR_FAILED, "%s %s: %s", what, path, g_strerror(errno));
}

int open_directory(const char *path, mode_t mode, GError **error)
{
    int descriptor = g_mkdir_with_parents(path, (int)mode) ? -1 : open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0)
        raise_errno(error, "cannot use the directory", path);
    return descriptor;
}

int open_shared_directory(const char *path, Account guest, GError **error)
{
    int descriptor = open_directory(path, 0700, error);
    if (descriptor >= 0 && guest.uid != geteuid() &&
        (fchown(descriptor, geteuid(), guest.gid) || fchmod(descriptor, S_ISVTX | 0770))) {
        raise_errno(error, "cannot prepare", path);
        close_descriptor(&descriptor);
    }
    return descriptor;
}

int open_owned_socket(int directory, const char *name, Account owner, GError **error)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    g_snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d/%s", directory, name);
    int listening = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (listening < 0 || bind(listening, (struct sockaddr *)&address, sizeof address) ||
        chmod(address.sun_path, 0600) || chown(address.sun_path, owner.uid, owner.gid) ||
        listen(listening, SOMAXCONN)) {
        raise_errno(error, "cannot make the socket", name);
        close_descriptor(&listening);
    }
    return listening;
}

/* Under another name at first, so that a reader sees the old file or the new one. */
static bool write_owned_bytes(const char *directory, const char *name, const char *bytes, size_t size, Account owner,
                              GError **error)
{
    g_autofree char *path = g_build_filename(directory, name, NULL), *draft = g_strconcat(path, ".new", NULL);
    unlink(draft);
    auto_close int file = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    errno = file < 0 ? errno : ENOSPC; /* a short write sets none */
    return (file >= 0 && fchown(file, owner.uid, owner.gid) == 0 && write(file, bytes, size) == (ssize_t)size &&
            rename(draft, path) == 0) ||
           raise_errno(error, "cannot write", path);
}

bool write_owned_file(const char *directory, const char *name, const char *text, Account owner, GError **error)
{
    return write_owned_bytes(directory, name, text, strlen(text), owner, error);
}

bool copy_owned_file(const char *directory, const char *name, const char *source, Account owner, GError **error)
{
    g_autofree char *bytes = NULL;
    gsize size = 0;
    return g_file_get_contents(source, &bytes, &size, error) &&
           write_owned_bytes(directory, name, bytes, size, owner, error);
}
