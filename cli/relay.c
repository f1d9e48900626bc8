#include "cli/relay.h"

#include "cli/account.h"

#include <poll.h>
#include <stddef.h>
#include <sys/socket.h>
#include <sys/un.h>

enum { BUFFER_BYTES = 256 << 10, ACCEPT_RETRY = 100 * G_TIME_SPAN_MILLISECOND };

typedef struct {
    int descriptor;
    struct sockaddr_un target;
    socklen_t target_size;
} Link;

static bool pass_bytes(int from, int to, char *buffer)
{
    ssize_t size = TEMP_FAILURE_RETRY(read(from, buffer, BUFFER_BYTES));
    for (ssize_t done = 0, sent; done < size; done += sent)
        if ((sent = TEMP_FAILURE_RETRY(send(to, buffer + done, size - done, MSG_NOSIGNAL))) < 0)
            return false;
    return size > 0;
}

static void *carry(void *data)
{
    g_autofree Link *link = data;
    g_autofree char *buffer = g_malloc(BUFFER_BYTES);
    auto_close int client = link->descriptor, server = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (server < 0 || connect(server, (struct sockaddr *)&link->target, link->target_size))
        return NULL;
    struct pollfd ends[] = {{client, .events = POLLIN}, {server, .events = POLLIN}};
    while (TEMP_FAILURE_RETRY(poll(ends, G_N_ELEMENTS(ends), -1)) > 0 &&
           (!ends[0].revents || pass_bytes(client, server, buffer)) &&
           (!ends[1].revents || pass_bytes(server, client, buffer)))
        continue;
    return NULL;
}

static void *accept_clients(void *data)
{
    const Link *listening = data;
    for (;;) {
        Link link = *listening;
        link.descriptor = accept4(listening->descriptor, NULL, NULL, SOCK_CLOEXEC);
        if (link.descriptor >= 0)
            g_thread_unref(g_thread_new("relay", carry, g_memdup2(&link, sizeof link)));
        else
            g_usleep(ACCEPT_RETRY);
    }
    return NULL;
}

void relay_start(int listening, const char *target)
{
    Link *link = g_new0(Link, 1);
    link->descriptor = listening;
    link->target.sun_family = AF_UNIX;
    g_strlcpy(link->target.sun_path, target, sizeof link->target.sun_path);
    link->target_size = offsetof(struct sockaddr_un, sun_path) + strlen(link->target.sun_path);
    if (*target == '@')
        link->target.sun_path[0] = '\0';
    g_thread_unref(g_thread_new("relay", accept_clients, link));
}
