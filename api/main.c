/* refdex-api: the FastCGI service. It listens on file descriptor 0, and reads its database from REFDEX_DB. */
#include "api/http/server.h"

#include <malloc.h>
#include <stdbool.h>
#include <sys/socket.h>
#include <unistd.h>

#define MAX_THREADS 256

static int fail(const char *message)
{
    g_printerr("refdex-api: %s\n", message);
    return EXIT_FAILURE;
}

static bool is_listening(int descriptor)
{
    int accepts = 0;
    socklen_t size = sizeof accepts;
    return getsockopt(descriptor, SOL_SOCKET, SO_ACCEPTCONN, &accepts, &size) == 0 && accepts;
}

int main(int argc, char **argv)
{
    int threads = CLAMP(2 * (int)g_get_num_processors(), 8, 32);
    int cache_megabytes = 512;
    const GOptionEntry entries[] = {
        {"threads", 0, 0, G_OPTION_ARG_INT, &threads, "Requests to answer at once, each with a connection", "N"},
        {"cache", 0, 0, G_OPTION_ARG_INT, &cache_megabytes, "Memory for index data that has been read (512)", "MIB"},
        {0},
    };
    g_autoptr(GOptionContext) context = g_option_context_new("- serve the refdex API over FastCGI");
    g_option_context_add_main_entries(context, entries, NULL);
    g_autoptr(GError) error = NULL;
    if (!g_option_context_parse(context, &argc, &argv, &error))
        return fail(error->message);
    if (argc > 1)
        return fail("it takes no arguments but its options");
    if (threads < 1 || threads > MAX_THREADS || cache_megabytes < 0)
        return fail("--threads must be from 1 to " G_STRINGIFY(MAX_THREADS) ", and --cache must not be negative");
    if (!g_getenv("REFDEX_DB"))
        return fail("REFDEX_DB must hold a PostgreSQL connection string");
    if (!is_listening(STDIN_FILENO))
        return fail("file descriptor 0 must be a listening socket; `refdex up` provides one");

    /* A much-used name takes a few megabytes, which would otherwise be mapped and faulted in for each request. */
    mallopt(M_MMAP_THRESHOLD, 16 << 20);
    mallopt(M_TRIM_THRESHOLD, 32 << 20);
    server_run((ServerOptions){STDIN_FILENO, g_getenv("REFDEX_DB"), threads, (size_t)cache_megabytes << 20});
    return EXIT_SUCCESS;
}
