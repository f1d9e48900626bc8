#include "cli/child.h"

#include "common/error.h"

#include <fcntl.h>
#include <grp.h>
#include <sys/mman.h>
#include <sys/prctl.h>

enum { STOP_MILLISECONDS = 5000 };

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

char *program_directory(GError **error)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", error);
    return self ? g_path_get_dirname(self) : NULL;
}
