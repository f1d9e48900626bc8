/* refdex-api: the FastCGI service. It reads its database from REFDEX_DB. */
#include "api/history/git.h"
#include "api/http/mounts.h"
#include "api/http/server.h"
#include "common/listener.h"
#include "common/network.h"
#include "common/printable.h"

#include <fcntl.h>
#include <glib-unix.h>
#include <mimalloc.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAX_THREADS 256
#define SYSTEMD_DESCRIPTOR 3

typedef struct {
    int threads, cache_megabytes;
    char *listen, *public_url, *log;
    GStrv peers;
    gboolean is_public, only_checks;
} Arguments;

static void arguments_release(Arguments *arguments)
{
    g_free(arguments->listen);
    g_free(arguments->public_url);
    g_free(arguments->log);
    g_strfreev(arguments->peers);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Arguments, arguments_release)

static bool parse_arguments(Arguments *arguments, int argc, char **argv, GError **error)
{
    const GOptionEntry entries[] = {
        {"listen", 0, 0, G_OPTION_ARG_FILENAME, &arguments->listen,
         "HOST:PORT or unix:PATH (the socket from systemd, or standard input)", "ADDRESS"},
        {"allow", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &arguments->peers,
         "The address or range of an nginx on another machine; repeatable", "ADDRESS"},
        {"public", 0, 0, G_OPTION_ARG_NONE, &arguments->is_public, "Show every project to callers without a token",
         NULL},
        {"public-url", 0, 0, G_OPTION_ARG_FILENAME, &arguments->public_url,
         "Where clients reach the service ($REFDEX_PUBLIC_URL)", "URL"},
        {"log", 0, 0, G_OPTION_ARG_FILENAME, &arguments->log, "Which requests to log (all)", "all|errors"},
        {"threads", 0, 0, G_OPTION_ARG_INT, &arguments->threads, "Quick requests to answer at once", "N"},
        {"cache", 0, 0, G_OPTION_ARG_INT, &arguments->cache_megabytes, "Memory for index data that has been read (512)",
         "MIB"},
        {"check", 0, 0, G_OPTION_ARG_NONE, &arguments->only_checks, "Check the options and settings, and exit", NULL},
        {0},
    };
    g_autoptr(GOptionContext) context = g_option_context_new("- serve the refdex API over FastCGI");
    g_option_context_add_main_entries(context, entries, NULL);
    if (!g_option_context_parse(context, &argc, &argv, error))
        return false;
    if (argc > 1)
        return raise_error(error, ERROR_INVALID, "it takes no arguments but its options");
    if (arguments->threads < 1 || arguments->threads > MAX_THREADS || arguments->cache_megabytes < 0)
        return raise_error(error, ERROR_INVALID, "--threads must be from 1 to %d, and --cache must not be negative",
                           MAX_THREADS);
    if (arguments->log && !g_str_equal(arguments->log, "all") && !g_str_equal(arguments->log, "errors"))
        return raise_error(error, ERROR_INVALID, "--log takes all or errors, not '%s'", arguments->log);
    if (!arguments->public_url)
        arguments->public_url = g_strdup(g_getenv("REFDEX_PUBLIC_URL"));
    if (arguments->only_checks)
        return true;
    const char *connection = g_getenv("REFDEX_DB");
    return connection ? database_check_connection(connection, error)
                      : raise_error(error, ERROR_INVALID, "REFDEX_DB must hold a PostgreSQL connection string");
}

static bool configure_mounts(GError **error)
{
    for (const Mount *mount = mounts; mount->path; mount++)
        if (mount->configure && !mount->configure(error))
            return false;
    return true;
}

/* -1 on error. */
static int inherited_socket(GError **error)
{
    g_autofree char *pid = g_strdup_printf("%d", getpid());
    int descriptor = g_strcmp0(g_getenv("LISTEN_PID"), pid) == 0 ? SYSTEMD_DESCRIPTOR : STDIN_FILENO, accepts = 0;
    socklen_t size = sizeof accepts;
    if (getsockopt(descriptor, SOL_SOCKET, SO_ACCEPTCONN, &accepts, &size) == 0 && accepts) {
        fcntl(descriptor, F_SETFD, FD_CLOEXEC);
        return descriptor;
    }
    g_set_error(error, REFDEX_ERROR, ERROR_INVALID,
                "give --listen, or a listening socket from systemd or as standard input");
    return -1;
}

/* Whoever connects is believed about who asks, so it is nginx's group alone, or the addresses of --allow. */
static Listener *open_own_socket(const Arguments *arguments, GError **error)
{
    g_autoptr(Listener) listener = listener_new(arguments->listen, error);
    if (listener && !listener->is_local && !arguments->peers) {
        g_set_error(error, REFDEX_ERROR, ERROR_INVALID, "to listen on %s, name each nginx with --allow",
                    listener->name);
        return NULL;
    }
    return listener && listener_open(listener, 0660, error) ? g_steal_pointer(&listener) : NULL;
}

/* Hosts with the same program agree on it, and so on their ETags. */
static uint64_t edition(void)
{
    struct stat program = {0};
    stat("/proc/self/exe", &program);
    return hash_string((uint64_t)program.st_size, REFDEX_VERSION);
}

static bool run(int argc, char **argv, GError **error)
{
    g_auto(Arguments) arguments = {.threads = CLAMP(2 * (int)g_get_num_processors(), 8, 32), .cache_megabytes = 512};
    g_auto(WebAddress) public = {0};
    g_autoptr(GPtrArray) peers = NULL;
    if (!parse_arguments(&arguments, argc, argv, error) || !configure_mounts(error) ||
        !(peers = network_parse_ranges(arguments.peers, "--allow", error)) ||
        (arguments.public_url && *arguments.public_url &&
         !web_address_parse(&public, arguments.public_url, "--public-url", error)))
        return false;
    if (arguments.only_checks)
        return true;
    g_autoptr(Listener) listener = NULL;
    if (arguments.listen && !(listener = open_own_socket(&arguments, error)))
        return false;
    int descriptor = listener ? g_socket_get_fd(listener->socket) : inherited_socket(error);
    if (descriptor < 0 || !g_unix_set_fd_nonblocking(descriptor, false, error))
        return false;

#ifdef REFDEX_MIMALLOC
    /* Filling the cache a small page at a time takes as long as reading what goes into it. */
    mi_option_enable(mi_option_large_os_pages);
#endif
    const char *runner = g_getenv("REFDEX_GIT_SOCKET");
    git_connect(runner ? (int)g_ascii_strtoll(runner, NULL, 10) : -1, g_getenv("REFDEX_DB"));
    server_run((ServerOptions){
        .listener = descriptor,
        .peers = peers,
        .database = g_getenv("REFDEX_DB"),
        .threads = arguments.threads,
        .cache_bytes = (size_t)arguments.cache_megabytes << 20,
        .logs_all = g_strcmp0(arguments.log, "errors") != 0,
        .deployment = {public.whole, public.host, arguments.is_public, edition()},
    });
    return true;
}

int main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    if (run(argc, argv, &error))
        return EXIT_SUCCESS;
    print_line(stderr, "refdex-api: %s", error->message);
    return EXIT_FAILURE;
}
