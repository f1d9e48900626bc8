#include "common/git_runner.h"

#include "common/database.h"
#include "common/git_commands.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* The API keeps to far fewer; this bounds one that misbehaves. */
#define MOST_COMMANDS 64

struct GitRunner {
    int socket;
    Database *database;
    GThread *listener;
    GThreadPool *pool;
};

typedef struct {
    GitCommand command;
    int descriptors[GIT_DESCRIPTOR_COUNT];
    char *directory;
    GStrv words; /* NULL if the order is refused */
} Task;

static void task_free(Task *task)
{
    for (int i = 0; i < GIT_DESCRIPTOR_COUNT; i++)
        if (task->descriptors[i] >= 0)
            close(task->descriptors[i]);
    g_free(task->directory);
    g_strfreev(task->words);
    g_free(task);
}

/* Unlike GLib's, this spawn copies none of a large process's memory, and so pauses none of its threads. Returns an
 * errno. */
static int spawn(const Task *task, int complaints, pid_t *child)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, task->descriptors[GIT_STREAM], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, task->descriptors[GIT_STREAM], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, complaints, STDERR_FILENO);
    bool has_file = task->descriptors[GIT_FILE] >= 0;
    if (has_file)
        posix_spawn_file_actions_adddup2(&actions, task->descriptors[GIT_FILE], 3);
    posix_spawn_file_actions_addclosefrom_np(&actions, 3 + has_file);
    posix_spawn_file_actions_addchdir_np(&actions, task->directory);

    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t none, all;
    sigemptyset(&none);
    sigfillset(&all);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

    /* Found here, since a relative entry of PATH would lead into the work tree once the child is there. */
    g_autofree char *program = g_find_program_in_path(task->words[0]);
    g_auto(GStrv) environment = git_environment();
    int problem = program ? posix_spawn(child, program, &actions, &attributes, task->words, environment) : ENOEXEC;
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return problem;
}

/* False if its time is up, its client has left or the runner stops. What it complains of may name any path, so that
 * is dropped; the end of it tells of the command's own. */
static bool await_end(const GitRunner *runner, const Task *task, int complaints)
{
    int64_t end = g_get_monotonic_time() + (GIT_MOST_SECONDS + 1) * G_TIME_SPAN_SECOND;
    for (int64_t left; (left = end - g_get_monotonic_time()) > 0;) {
        struct pollfd watched[] = {
            {complaints, POLLIN, 0}, {task->descriptors[GIT_CONTROL], POLLIN, 0}, {runner->socket, POLLRDHUP, 0}};
        poll(watched, G_N_ELEMENTS(watched), (int)(left / G_TIME_SPAN_MILLISECOND) + 1);
        char dropped[4096];
        if (watched[1].revents || watched[2].revents)
            return false;
        if (watched[0].revents && read(complaints, dropped, sizeof dropped) <= 0)
            return true;
    }
    return false;
}

static int32_t run_command(const GitRunner *runner, const Task *task)
{
    int complaints[2];
    if (pipe2(complaints, O_CLOEXEC) != 0)
        return -errno;
    pid_t child = 0;
    int problem = spawn(task, complaints[1], &child), status = 0;
    close(complaints[1]);
    if (!problem) {
        /* In case this process is killed. */
        prlimit(child, RLIMIT_CPU, &(struct rlimit){GIT_MOST_SECONDS + 1, GIT_MOST_SECONDS + 1}, NULL);
        if (!await_end(runner, task, complaints[0]))
            kill(-child, SIGKILL);
        problem = TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) == child ? 0 : errno;
    }
    close(complaints[0]);
    if (problem)
        return -problem;
    return WIFEXITED(status) ? WEXITSTATUS(status) : -EINTR;
}

static int32_t look_on_disk(const Task *task)
{
    g_autofree char *path = g_build_filename(task->directory, task->words[0], NULL);
    struct stat status;
    if (lstat(path, &status) == 0)
        return !S_ISREG(status.st_mode);
    return errno == ENOENT || errno == ENOTDIR ? 1 : -errno;
}

static void carry_out(void *data, void *runner)
{
    Task *task = data;
    int32_t outcome = -EINVAL;
    if (task->words)
        outcome = task->command == GIT_IS_ON_DISK ? look_on_disk(task) : run_command(runner, task);
    send(task->descriptors[GIT_CONTROL], &outcome, sizeof outcome, MSG_NOSIGNAL | MSG_DONTWAIT);
    task_free(task);
}

static const Statement find_work_tree = {
    "git_find_work_tree",
    "SELECT root, commits[array_position(repositories, $3::bytea)] FROM refdex.snapshots"
    " WHERE project = $1::integer AND id = $2::bigint AND $3::bytea = ANY (repositories)",
};

static void read_order(const GitRunner *runner, const char *message, size_t size, Task *task)
{
    GitOrder order;
    if (size <= sizeof order || message[size - 1] != '\0')
        return;
    memcpy(&order, message, sizeof order);
    const char *prefix = message + sizeof order;
    g_autoptr(GPtrArray) arguments = g_ptr_array_new();
    for (const char *next = prefix; (next += strlen(next) + 1) < message + size;)
        g_ptr_array_add(arguments, (char *)next);
    g_ptr_array_add(arguments, NULL);

    g_autoptr(Rows) rows =
        database_query(runner->database, &find_work_tree,
                       VALUES(value_int32(order.project), value_int64(order.snapshot), value_string(prefix)), NULL);
    if (!rows || rows_count(rows) == 0 || order.command >= GIT_COMMAND_COUNT)
        return;
    task->command = order.command;
    task->directory = g_build_filename(rows_string(rows, 0, 0), prefix, NULL);
    task->words = git_command_line(order.command, rows_string(rows, 0, 1), (const char *const *)arguments->pdata);
}

/* NULL once the socket is closed. */
static Task *receive_task(const GitRunner *runner)
{
    char bytes[GIT_ORDER_BYTES];
    union {
        struct cmsghdr header;
        char bytes[CMSG_LEN(GIT_DESCRIPTOR_COUNT * sizeof(int))];
    } rights;
    struct msghdr message = {.msg_iov = &(struct iovec){bytes, sizeof bytes},
                             .msg_iovlen = 1,
                             .msg_control = &rights,
                             .msg_controllen = sizeof rights.bytes};
    ssize_t size = TEMP_FAILURE_RETRY(recvmsg(runner->socket, &message, MSG_CMSG_CLOEXEC));
    if (size <= 0)
        return NULL;
    Task *task = g_new(Task, 1);
    *task = (Task){.descriptors = {-1, -1, -1}};
    const struct cmsghdr *header = CMSG_FIRSTHDR(&message);
    if (header && header->cmsg_type == SCM_RIGHTS)
        memcpy(task->descriptors, CMSG_DATA(header), header->cmsg_len - CMSG_LEN(0));
    if (!(message.msg_flags & (MSG_TRUNC | MSG_CTRUNC)))
        read_order(runner, bytes, size, task);
    return task;
}

static void *listen_for_orders(void *data)
{
    GitRunner *runner = data;
    for (Task *task; (task = receive_task(runner));)
        g_thread_pool_push(runner->pool, task, NULL);
    return NULL;
}

GitRunner *git_runner_start(int socket, const char *connection)
{
    GitRunner *runner = g_new(GitRunner, 1);
    *runner = (GitRunner){socket, .database = database_new(connection)};
    /* Its threads take no signal, whatever the process later does about them. */
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    runner->pool = g_thread_pool_new(carry_out, runner, MOST_COMMANDS, false, NULL);
    runner->listener = g_thread_new("git", listen_for_orders, runner);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return runner;
}

void git_runner_stop(GitRunner *runner)
{
    shutdown(runner->socket, SHUT_RDWR);
    g_thread_join(runner->listener);
    g_thread_pool_free(runner->pool, false, true);
    close(runner->socket);
    database_free(runner->database);
    g_free(runner);
}
