/* One command of common/git_runner.h, from the side that orders it. */
#include "api/history/git.h"

#include <errno.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#define READ_BYTES 65536

static int runner_socket = -1;

struct Job {
    Git *git;
    int control, stream;
    GString *output;
    size_t start, next; /* in the output: of the last read, and of what follows it */
};

void git_connect(int socket, const char *connection)
{
    static GitRunner *own_runner; /* it lasts as long as the process */
    int pair[2];
    if (socket < 0 && !own_runner && socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, pair) == 0) {
        own_runner = git_runner_start(pair[0], connection);
        socket = pair[1];
    }
    runner_socket = socket;
}

static bool send_order(const GString *order, const int descriptors[GIT_DESCRIPTOR_COUNT])
{
    size_t size = (descriptors[GIT_FILE] < 0 ? GIT_FILE : GIT_DESCRIPTOR_COUNT) * sizeof(int);
    union {
        struct cmsghdr header;
        char bytes[CMSG_SPACE(GIT_DESCRIPTOR_COUNT * sizeof(int))];
    } rights = {.bytes = {0}};
    rights.header = (struct cmsghdr){.cmsg_len = CMSG_LEN(size), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    memcpy(CMSG_DATA(&rights.header), descriptors, size);
    struct msghdr message = {.msg_iov = &(struct iovec){order->str, order->len},
                             .msg_iovlen = 1,
                             .msg_control = &rights,
                             .msg_controllen = CMSG_SPACE(size)};
    return sendmsg(runner_socket, &message, MSG_NOSIGNAL | MSG_DONTWAIT) >= 0;
}

Job *job_start(Git *git, GitCommand command, const char *const *arguments, int file, GError **error)
{
    GitOrder head = {git->snapshot->id, git->snapshot->project, command};
    g_autoptr(GString) order = g_string_new_len((const char *)&head, sizeof head);
    g_string_append_c(g_string_append(order, git->repository->prefix), '\0');
    for (; arguments && *arguments; arguments++)
        g_string_append_c(g_string_append(order, *arguments), '\0');

    int control[2] = {-1, -1}, stream[2] = {-1, -1};
    bool is_sent = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, control) == 0 &&
                   socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, stream) == 0 &&
                   send_order(order, (int[]){control[1], stream[1], file});
    if (!is_sent)
        g_set_error(error, REFDEX_ERROR, ERROR_UNAVAILABLE, "cannot start git: %s", g_strerror(errno));
    close(control[1]);
    close(stream[1]);
    g_autoptr(Job) job = g_new(Job, 1);
    *job = (Job){git, control[0], stream[0], .output = g_string_new(NULL)};
    return is_sent ? g_steal_pointer(&job) : NULL;
}

void job_free(Job *job)
{
    close(job->control);
    close(job->stream);
    g_string_free(job->output, true);
    g_free(job);
}

/* False once the deadline has passed. */
static bool await(const Job *job, int descriptor, short events)
{
    for (int64_t left; !job->git->is_late && (left = job->git->deadline - g_get_monotonic_time()) > 0;)
        if (poll(&(struct pollfd){descriptor, events, 0}, 1, (int)(left / G_TIME_SPAN_MILLISECOND) + 1) > 0)
            return true;
    job->git->is_late = true;
    return false;
}

void job_write(Job *job, Span bytes)
{
    while (bytes.size && await(job, job->stream, POLLOUT)) {
        ssize_t sent = send(job->stream, bytes.bytes, bytes.size, MSG_NOSIGNAL | MSG_DONTWAIT);
        if (sent < 0 && errno != EAGAIN)
            return;
        sent = MAX(sent, 0);
        bytes = (Span){bytes.bytes + sent, bytes.size - sent};
    }
}

void job_end_input(Job *job)
{
    shutdown(job->stream, SHUT_WR);
}

/* Drops what has been read, and adds more. False at the end. */
static bool fill(Job *job)
{
    size_t kept = g_string_erase(job->output, 0, (gssize)job->next)->len;
    job->next = 0;
    g_string_set_size(job->output, kept + READ_BYTES);
    ssize_t got = await(job, job->stream, POLLIN) ? read(job->stream, job->output->str + kept, READ_BYTES) : 0;
    g_string_truncate(job->output, kept + MAX(got, 0));
    return got > 0;
}

const char *job_read_bytes(Job *job, size_t size)
{
    while (job->output->len - job->next < size)
        if (!fill(job))
            return NULL;
    job->start = job->next;
    job->next += size;
    return job->output->str + job->start;
}

char *job_read(Job *job, char delimiter)
{
    for (size_t searched = 0;;) {
        char *start = job->output->str + job->next;
        char *end = memchr(start + searched, delimiter, job->output->len - job->next - searched);
        if (end) {
            *end = '\0';
            return (char *)job_read_bytes(job, end + 1 - start);
        }
        searched = job->output->len - job->next;
        if (!fill(job))
            return NULL;
    }
}

void job_unread(Job *job, char delimiter)
{
    job->output->str[job->next - 1] = delimiter;
    job->next = job->start;
}

int job_status(Job *job, GError **error)
{
    int32_t outcome = -EPIPE;
    if (await(job, job->control, POLLIN) && read(job->control, &outcome, sizeof outcome) != sizeof outcome)
        outcome = -EPIPE;
    if (job->git->is_late)
        g_set_error(error, REFDEX_ERROR, ERROR_UNAVAILABLE,
                    "git did not answer in time; `git commit-graph write --reachable --changed-paths` makes it faster");
    else if (outcome == -ENOENT || outcome == -ENOTDIR || outcome == -EACCES)
        g_set_error(error, REFDEX_ERROR, ERROR_NOT_FOUND,
                    "the git repository that %s was indexed from cannot be reached: %s", job->git->snapshot->name,
                    g_strerror(-outcome));
    else if (outcome < 0)
        g_set_error(error, REFDEX_ERROR, ERROR_UNAVAILABLE, "cannot run git: %s",
                    outcome == -ENOEXEC ? "git and diff must be installed" : g_strerror(-outcome));
    return MAX(outcome, -1);
}

bool job_finish(Job *job, GError **error)
{
    int status = job_status(job, error);
    if (status > 0)
        return raise_error(error, ERROR_NOT_FOUND,
                           "git cannot read all of this history; the clone of %s is partial or damaged",
                           job->git->snapshot->name);
    return status == 0;
}
