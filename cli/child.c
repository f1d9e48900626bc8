#include "cli/child.h"

#include "common/error.h"

#include <fcntl.h>
#include <grp.h>
#include <pwd.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>

enum { NOBODY = 65534, STOP_MILLISECONDS = 5000 };

Account account_unprivileged(const char *name)
{
    if (geteuid() != 0)
        return (Account){geteuid(), getegid()};
    const struct passwd *entry = getpwnam(name);
    return entry ? (Account){entry->pw_uid, entry->pw_gid} : (Account){NOBODY, NOBODY};
}

typedef struct {
    const Child *child;
    pid_t parent;
} Setup;

static void set_up_child(gpointer data)
{
    const Setup *setup = data;
    Account account = setup->child->account;
    setsid();
    if (geteuid() != account.uid && (setgroups(0, NULL) || setgid(account.gid) || setuid(account.uid))) {
        static const char message[] = "refdex: cannot give up root's privileges\n";
        _exit(write(STDERR_FILENO, message, sizeof message - 1) < 0 ? 2 : 1);
    }
    /* After the change of user, which would clear it. */
    if (!setup->child->outlives_command && (prctl(PR_SET_PDEATHSIG, SIGTERM) || getppid() != setup->parent))
        _exit(1);
}

/* The launcher closes what it is given. A high number cannot collide with the one that it is to become. */
static int copy_of(int descriptor)
{
    return fcntl(descriptor, F_DUPFD_CLOEXEC, 10);
}

GSubprocess *child_start(const Child *child, GError **error)
{
    g_autoptr(GSubprocessLauncher) launcher = g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_NONE);
    Setup setup = {child, getpid()};
    g_subprocess_launcher_set_child_setup(launcher, set_up_child, &setup, NULL);
    g_subprocess_launcher_set_cwd(launcher, child->directory ? child->directory : "/");
    for (const char *const *name = child->environment; name && *name; name += 2) {
        if (name[1])
            g_subprocess_launcher_setenv(launcher, name[0], name[1], true);
        else
            g_subprocess_launcher_unsetenv(launcher, name[0]);
    }
    for (int i = 0; i < 2; i++)
        if (child->descriptors[i])
            g_subprocess_launcher_take_fd(launcher, copy_of(child->descriptors[i]), 3 + i);
    if (child->input)
        g_subprocess_launcher_take_stdin_fd(launcher, copy_of(child->input));
    if (child->output) {
        g_subprocess_launcher_take_stdout_fd(launcher, copy_of(child->output));
        g_subprocess_launcher_take_stderr_fd(launcher, copy_of(child->output));
    }
    return g_subprocess_launcher_spawnv(launcher, child->arguments, error);
}

bool child_run(const Child *child, GError **error)
{
    auto_close int output = memfd_create("output", MFD_CLOEXEC);
    if (output < 0)
        return raise_errno(error, "cannot run", child->arguments[0]);
    Child captured = *child;
    captured.output = output;
    g_autoptr(GSubprocess) process = child_start(&captured, error);
    if (!process || g_subprocess_wait_check(process, NULL, NULL))
        return process != NULL;
    char text[1024] = "";
    if (pread(output, text, sizeof text - 1, 0) <= 0)
        return raise_error(error, ERROR_FAILED, "%s failed", child->arguments[0]);
    return raise_error(error, ERROR_FAILED, "%.*s", (int)strcspn(text, "\n"), text);
}

void child_stop(GSubprocess *process)
{
    g_subprocess_send_signal(process, SIGTERM);
    for (int waited = 0; waited < STOP_MILLISECONDS && g_subprocess_get_identifier(process); waited++)
        g_usleep(G_TIME_SPAN_MILLISECOND);
    g_subprocess_force_exit(process);
    g_subprocess_wait(process, NULL, NULL);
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

char *program_directory(GError **error)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", error);
    return self ? g_path_get_dirname(self) : NULL;
}
