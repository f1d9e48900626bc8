#include "cli/web.h"

#include "cli/login.h"
#include "cli/nginx.h"
#include "cli/settings.h"
#include "common/error.h"
#include "common/files.h"
#include "common/git_runner.h"
#include "common/printable.h"

#include <fcntl.h>
#include <gio/gunixsocketaddress.h>
#include <stdatomic.h>
#include <sys/socket.h>

enum {
    HEALTH_SECONDS = 30,
    CHECK_MILLISECONDS = 50,
    /* A part that keeps ending is started no more often than this. */
    RESTART_INTERVAL = G_TIME_SPAN_SECOND,
};

typedef struct {
    const char *name;
    bool (*start)(Web *web, GError **error);
    GSubprocess *process; /* NULL while it could not be started */
    pid_t group;
    int64_t started;
} Part;

struct Web {
    const ServeOptions *options;
    const Listener *listener;
    Cluster *cluster; /* NULL for the user's own server */
    Account account;
    char *path, *programs;
    int directory, api_socket;
    char *connection;       /* the service's */
    int database_directory; /* which that names as CHILD_FIRST; or -1 */
    GitRunner *git;         /* here, since the service's user may be unable to read the repositories */
    int git_socket;
    GPtrArray *settings;
    Part api, nginx;
    GPtrArray *retired; /* services that are finishing their requests after a reload */
};

static atomic_bool wants_reload;

static bool start_part(Part *part, const Child *child, GError **error)
{
    part->process = child_start(child, error);
    const char *pid = part->process ? g_subprocess_get_identifier(part->process) : NULL;
    part->group = pid ? (pid_t)g_ascii_strtoll(pid, NULL, 10) : 0;
    return part->process != NULL;
}

/* The settings, then `more`, which outranks them. */
static GPtrArray *api_environment(const GPtrArray *settings, const char *const *more, size_t count)
{
    GPtrArray *environment = g_ptr_array_new();
    g_ptr_array_extend(environment, (GPtrArray *)settings, NULL, NULL);
    for (size_t i = 0; i < count; i++)
        g_ptr_array_add(environment, (char *)more[i]);
    g_ptr_array_add(environment, NULL);
    return environment;
}

static bool start_api(Web *web, GError **error)
{
    const ServeOptions *options = web->options;
    bool is_lent = web->account.uid != geteuid();
    const char *const more[] = {
        "REFDEX_DB",
        web->connection,
        "REFDEX_PUBLIC_URL",
        options->public_url.whole,
        "REFDEX_GIT_SOCKET",
        "4", /* CHILD_SECOND */
        "HOME",
        is_lent ? "/" : g_getenv("HOME"),
        "PGSERVICE",
        is_lent ? NULL : g_getenv("PGSERVICE"),
    };
    g_autoptr(GPtrArray) environment = api_environment(web->settings, more, G_N_ELEMENTS(more));
    Child child = {
        .arguments =
            (const char *const[]){"./refdex-api", "--log", options->log, options->is_public ? "--public" : NULL, NULL},
        .environment = (const char *const *)environment->pdata,
        .directory = web->programs,
        .account = web->account,
        .descriptors = {MAX(web->database_directory, 0), web->git_socket},
        .input = web->api_socket,
    };
    return start_part(&web->api, &child, error);
}

static bool start_nginx(Web *web, GError **error)
{
    unlinkat(web->directory, NGINX_HEALTH_SOCKET, 0);
    g_auto(GStrv) arguments = nginx_arguments(NULL);
    Child child = nginx_child((const char *const *)arguments, web->directory, web->account, web->listener);
    return start_part(&web->nginx, &child, error);
}

/* Nothing changes unless the new settings and certificate are good. */
static bool configure(Web *web, GError **error)
{
    g_autoptr(GPtrArray) settings = settings_read(web->options->settings, error);
    if (!settings)
        return false;
    g_autoptr(GPtrArray) environment = api_environment(settings, (const char *const[]){"REFDEX_PUBLIC_URL", NULL}, 2);
    Child check = {
        .arguments = (const char *const[]){"./refdex-api", "--check", NULL},
        .environment = (const char *const *)environment->pdata,
        .directory = web->programs,
        .account = web->account,
    };
    if (!child_run(&check, error) ||
        (web->options->key && !nginx_try(web->path, web->account, web->options, web->listener, error)) ||
        !nginx_prepare(web->path, web->account, web->options, web->listener, error))
        return false;
    g_clear_pointer(&web->settings, g_ptr_array_unref);
    web->settings = g_steal_pointer(&settings);
    return true;
}

Web *web_new(const Options *options, const Listener *listener, GError **error)
{
    /* Whoever holds an address has the directory named for it, so what is there is left from a crash. */
    g_autofree char *name = g_compute_checksum_for_string(G_CHECKSUM_SHA256, listener->name, -1);
    name[16] = '\0';
    g_autoptr(Web) web = g_new(Web, 1);
    *web = (Web){
        .options = &options->serve,
        .listener = listener,
        .account = account_unprivileged(WEB_USER),
        .path = g_build_filename(options->state, "web", name, NULL),
        .api_socket = -1,
        .database_directory = -1,
        .git_socket = -1,
        .api = {"refdex-api", .start = start_api},
        .nginx = {"nginx", .start = start_nginx},
        .retired = g_ptr_array_new_with_free_func(g_object_unref),
    };
    remove_tree(web->path);
    web->directory = open_shared_directory(web->path, web->account, error);
    if (web->directory < 0 || !(web->programs = program_directory(error)) || !configure(web, error))
        return NULL;
    return g_steal_pointer(&web);
}

static bool is_running(const Part *part)
{
    return part->process && g_subprocess_get_identifier(part->process);
}

/* By a socket of its own, which needs no TLS and counts as this machine. */
static GSocketConnection *connect_to_nginx(const Web *web, GCancellable *cancellable, GError **error)
{
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d/" NGINX_HEALTH_SOCKET, web->directory);
    g_autoptr(GSocketAddress) address = g_unix_socket_address_new(path);
    g_autoptr(GSocketClient) client = g_socket_client_new();
    g_socket_client_set_enable_proxy(client, false);
    g_socket_client_set_timeout(client, HEALTH_SECONDS);
    while (is_running(&web->nginx) && !g_cancellable_is_cancelled(cancellable)) {
        GSocketConnection *connection = g_socket_client_connect(client, G_SOCKET_CONNECTABLE(address), NULL, NULL);
        if (connection)
            return connection;
        g_usleep(G_TIME_SPAN_MILLISECOND);
    }
    g_set_error(error, REFDEX_ERROR, ERROR_FAILED, "nginx did not start");
    return NULL;
}

static bool check_health(const Web *web, GCancellable *cancellable, GError **error)
{
    static const char request[] = "GET /api/v1/health HTTP/1.0\r\nHost: localhost\r\n\r\n";
    char reply[4096] = "";
    g_autoptr(GSocketConnection) connection = connect_to_nginx(web, cancellable, error);
    if (!connection)
        return false;
    GSocket *socket = g_socket_connection_get_socket(connection);
    if (g_socket_send(socket, request, strlen(request), cancellable, error) < 0 ||
        g_socket_receive(socket, reply, sizeof reply - 1, cancellable, error) < 0) {
        g_prefix_error(error, "the service does not answer: ");
        return false;
    }
    const char *body = strstr(reply, "\r\n\r\n");
    return g_str_has_prefix(reply, "HTTP/1.1 200") ||
           raise_error(error, ERROR_FAILED, "the service is not healthy: %s", body ? body + 4 : reply);
}

static bool choose_connection(Web *web, const Storage *storage, GError **error)
{
    if (storage->cluster) {
        web->connection = cluster_connection_at(CHILD_FIRST, CLUSTER_READER);
        web->database_directory = cluster_open_socket_directory(storage->cluster, error);
        return web->database_directory >= 0;
    }
    if (web->account.uid == geteuid()) {
        web->connection = g_strdup(storage->connection);
        return true;
    }
    web->database_directory = open_directory(web->path, 0700, error);
    return web->database_directory >= 0 &&
           (web->connection = login_lend(storage->connection, web->path, web->directory, web->account, error));
}

bool web_start(Web *web, const Storage *storage, GCancellable *cancellable, GError **error)
{
    int pair[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, pair))
        return raise_errno(error, "cannot make", "a socket");
    web->git = git_runner_start(pair[0], storage->connection);
    web->git_socket = pair[1];
    web->cluster = storage->cluster;
    web->api_socket = open_owned_socket(web->directory, "api.socket", web->account, error);
    return web->api_socket >= 0 && choose_connection(web, storage, error) && start_api(web, error) &&
           start_nginx(web, error) && check_health(web, cancellable, error);
}

static void revive(Web *web, Part *part)
{
    int64_t now = g_get_monotonic_time();
    if (is_running(part) || now - part->started < RESTART_INTERVAL)
        return;
    if (part->process)
        print_line(stderr, "refdex: %s ended; starting it again", part->name);
    if (part->group)
        kill(-part->group, SIGKILL); /* the workers of an nginx that was killed */
    g_clear_object(&part->process);
    part->started = now;
    g_autoptr(GError) error = NULL;
    if (!part->start(web, &error))
        print_line(stderr, "refdex: %s", error->message);
}

static void revive_database(Web *web, int64_t *last_attempt, GCancellable *cancellable)
{
    if (!web->cluster || g_get_monotonic_time() - *last_attempt < RESTART_INTERVAL || cluster_is_running(web->cluster))
        return;
    print_line(stderr, "refdex: PostgreSQL ended; starting it again");
    g_autoptr(GError) error = NULL;
    if (!cluster_revive(web->cluster, cancellable, &error) && !g_cancellable_is_cancelled(cancellable))
        print_line(stderr, "refdex: %s", error->message);
    *last_attempt = g_get_monotonic_time();
}

/* The new service shares the socket with the old one, which finishes what it has begun. */
static bool reload(Web *web, GError **error)
{
    Part old = web->api;
    if (!configure(web, error) || !start_api(web, error)) {
        web->api = old;
        return false;
    }
    if (old.process) {
        g_subprocess_send_signal(old.process, SIGTERM);
        g_ptr_array_add(web->retired, old.process);
    }
    if (web->options->key && web->nginx.process)
        g_subprocess_send_signal(web->nginx.process, SIGHUP);
    return true;
}

void web_ask_reload(void)
{
    wants_reload = true;
}

void web_supervise(Web *web, GCancellable *cancellable)
{
    GPollFD cancelled;
    bool can_poll = g_cancellable_make_pollfd(cancellable, &cancelled);
    int64_t last_database_attempt = 0;
    while (g_poll(&cancelled, can_poll, CHECK_MILLISECONDS), !g_cancellable_is_cancelled(cancellable)) {
        revive(web, &web->api);
        revive(web, &web->nginx);
        revive_database(web, &last_database_attempt, cancellable);
        if (!atomic_exchange(&wants_reload, false))
            continue;
        g_autoptr(GError) error = NULL;
        if (reload(web, &error))
            print_line(stdout, "Reloaded.");
        else
            print_line(stderr, "refdex: not reloaded: %s", error->message);
    }
    if (can_poll)
        g_cancellable_release_fd(cancellable);
}

void web_stop(Web *web)
{
    Part *parts[] = {&web->nginx, &web->api};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        if (parts[i]->process) {
            child_stop(parts[i]->process);
            g_object_unref(parts[i]->process);
        }
    }
    for (guint i = 0; i < web->retired->len; i++)
        child_stop(web->retired->pdata[i]);
    g_ptr_array_unref(web->retired);
    g_clear_pointer(&web->settings, g_ptr_array_unref);
    g_clear_pointer(&web->git, git_runner_stop);
    close_descriptor(&web->git_socket);
    close_descriptor(&web->api_socket);
    close_descriptor(&web->database_directory);
    close_descriptor(&web->directory);
    remove_tree(web->path);
    g_free(web->path);
    g_free(web->programs);
    g_free(web->connection);
    g_free(web);
}
