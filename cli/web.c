#include "cli/web.h"

#include "cli/nginx.h"
#include "common/error.h"
#include "common/files.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>

enum { HEALTH_SECONDS = 30 };

struct Web {
    char *path;
    int directory;
    Account account;
    GSubprocess *api, *nginx;
};

static int open_api_socket(const Web *web, GError **error)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    g_snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d/api.socket", web->directory);
    int listening = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (listening < 0 || bind(listening, (struct sockaddr *)&address, sizeof address) || listen(listening, SOMAXCONN) ||
        chown(address.sun_path, web->account.uid, web->account.gid)) {
        raise_errno(error, "cannot make a socket in", web->path);
        close_descriptor(&listening);
    }
    return listening;
}

static bool start_api(Web *web, const Cluster *cluster, const char *uri, GError **error)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", error);
    auto_close int listening = self ? open_api_socket(web, error) : -1;
    auto_close int database = listening >= 0 && cluster ? cluster_open_socket_directory(cluster, error) : -1;
    if (listening < 0 || (cluster && database < 0))
        return false;
    g_autofree char *programs = g_path_get_dirname(self);
    g_autofree char *connection = cluster ? cluster_connection_at(CHILD_FIRST, CLUSTER_READER) : g_strdup(uri);
    g_autofree char *options = g_strconcat("-c default_transaction_read_only=on ", g_getenv("PGOPTIONS"), NULL);
    Child child = {
        .arguments = (const char *const[]){"./refdex-api", "--log", "errors", NULL},
        .environment = (const char *const[]){"REFDEX_DB", connection, "PGOPTIONS", options, NULL},
        .directory = programs,
        /* The user's own server may know them by their account, or by files in their home. */
        .account = cluster ? web->account : (Account){geteuid(), getegid()},
        .descriptors = {cluster ? database : 0},
        .input = listening,
    };
    web->api = child_start(&child, error);
    return web->api != NULL;
}

static bool start_nginx(Web *web, Listener *listener, GError **error)
{
    g_autofree char *found = g_find_program_in_path("nginx");
    if (fchown(web->directory, web->account.uid, web->account.gid))
        return raise_errno(error, "cannot prepare", web->path);
    Child child = {
        .arguments = (const char *const[]){found ? found : "/usr/sbin/nginx", "-p", CHILD_FIRST, "-c", "nginx.conf",
                                           "-e", "/dev/null", NULL},
        .environment = (const char *const[]){"NGINX", "4;", NULL}, /* the socket that it inherits */
        .account = web->account,
        .descriptors = {web->directory, g_socket_get_fd(listener->socket)},
    };
    web->nginx = child_start(&child, error);
    g_socket_close(listener->socket, NULL); /* so that, if nginx ends, connections fail and do not wait */
    return web->nginx != NULL;
}

static bool check_health(const Listener *listener, GCancellable *cancellable, GError **error)
{
    static const char request[] = "GET /api/v1/health HTTP/1.0\r\nHost: localhost\r\n\r\n";
    char reply[4096] = "";
    g_autoptr(GSocket) socket =
        g_socket_new(g_socket_address_get_family(listener->address), G_SOCKET_TYPE_STREAM, 0, error);
    if (!socket)
        return false;
    g_socket_set_timeout(socket, HEALTH_SECONDS);
    if (!g_socket_connect(socket, listener->address, cancellable, error) ||
        g_socket_send(socket, request, strlen(request), cancellable, error) < 0 ||
        g_socket_receive(socket, reply, sizeof reply - 1, cancellable, error) < 0) {
        g_prefix_error(error, "nginx does not answer: ");
        return false;
    }
    const char *body = strstr(reply, "\r\n\r\n");
    return g_str_has_prefix(reply, "HTTP/1.1 200") ||
           raise_error(error, ERROR_FAILED, "the service is not healthy: %s", body ? body + 4 : reply);
}

Web *web_start(const Options *options, Listener *listener, const Cluster *cluster, GCancellable *cancellable,
               GError **error)
{
    /* Whoever holds an address has the directory named for it, so what is there is left from a crash. */
    g_autofree char *name = g_compute_checksum_for_string(G_CHECKSUM_SHA256, listener->name, -1);
    name[16] = '\0';
    g_autoptr(Web) web = g_new(Web, 1);
    *web =
        (Web){.path = g_build_filename(options->state, "web", name, NULL), .account = account_unprivileged(WEB_USER)};
    remove_tree(web->path);
    web->directory = open_directory(web->path, 0700, error);
    if (web->directory < 0 || !nginx_prepare(web->path, web->account, &options->serve, listener, error) ||
        !start_api(web, cluster, options->database, error) || !start_nginx(web, listener, error) ||
        !check_health(listener, cancellable, error))
        return NULL;
    return g_steal_pointer(&web);
}

static void on_wait_ended(GObject *process G_GNUC_UNUSED, GAsyncResult *result G_GNUC_UNUSED, gpointer loop)
{
    g_main_loop_quit(loop);
}

bool web_wait(Web *web, GCancellable *cancellable, GError **error)
{
    g_autoptr(GMainLoop) loop = g_main_loop_new(NULL, false);
    g_subprocess_wait_async(web->api, cancellable, on_wait_ended, loop);
    g_subprocess_wait_async(web->nginx, cancellable, on_wait_ended, loop);
    g_main_loop_run(loop);
    return g_cancellable_is_cancelled(cancellable) ||
           raise_error(error, ERROR_FAILED, "%s ended unexpectedly",
                       g_subprocess_get_identifier(web->api) ? "nginx" : "refdex-api");
}

void web_stop(Web *web)
{
    GSubprocess *parts[] = {web->nginx, web->api};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        if (parts[i]) {
            child_stop(parts[i]);
            g_object_unref(parts[i]);
        }
    }
    close_descriptor(&web->directory);
    remove_tree(web->path);
    g_free(web->path);
    g_free(web);
}
