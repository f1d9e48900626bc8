#include "common/listener.h"

#include "common/error.h"

#include <gio/gunixsocketaddress.h>
#include <sys/stat.h>
#include <sys/un.h>

enum { BACKLOG = 4096, LONGEST_SOCKET_PATH = sizeof((struct sockaddr_un){0}.sun_path) - 1 };

static bool parse_network_address(Listener *listener, const char *text, GError **error)
{
    const char *colon = strrchr(text, ':');
    g_autofree char *host = colon ? g_strndup(text, (gsize)(colon - text)) : g_strdup("localhost");
    guint64 port = 0;
    if (!g_ascii_string_to_unsigned(colon ? colon + 1 : text, 10, 0, G_MAXUINT16, &port, NULL))
        return raise_error(error, ERROR_INVALID, "--listen takes 127.0.0.1:PORT or unix:PATH, not '%s'", text);
    size_t size = strlen(host);
    bool is_bracketed = size > 2 && host[0] == '[' && host[size - 1] == ']';
    g_autofree char *numeric =
        is_bracketed ? g_strndup(host + 1, size - 2) : g_strdup(g_str_equal(host, "localhost") ? "127.0.0.1" : host);
    g_autoptr(GInetAddress) address = g_inet_address_new_from_string(numeric);
    if (!address)
        return raise_error(error, ERROR_INVALID,
                           "cannot listen on %s: give a numeric address such as 127.0.0.1 or 0.0.0.0, or unix:PATH",
                           text);
    listener->is_local = g_inet_address_get_is_loopback(address);
    listener->address = g_inet_socket_address_new(address, (guint16)port);
    return true;
}

/* One that a killed server left behind. */
static bool is_abandoned_socket(const char *path, GSocketAddress *address)
{
    struct stat status;
    if (lstat(path, &status) || !S_ISSOCK(status.st_mode))
        return false;
    g_autoptr(GSocketClient) client = g_socket_client_new();
    g_autoptr(GError) error = NULL;
    g_autoptr(GSocketConnection) connection =
        g_socket_client_connect(client, G_SOCKET_CONNECTABLE(address), NULL, &error);
    return g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CONNECTION_REFUSED);
}

static bool parse_unix_address(Listener *listener, const char *text, GError **error)
{
    g_autofree char *path = g_canonicalize_filename(text, NULL);
    if (strlen(path) > LONGEST_SOCKET_PATH)
        return raise_error(error, ERROR_INVALID, "cannot listen on %s: a socket's path has at most %d bytes", path,
                           LONGEST_SOCKET_PATH);
    listener->is_local = true;
    listener->address = g_unix_socket_address_new(path);
    if (is_abandoned_socket(path, listener->address))
        unlink(path);
    return true;
}

static bool bind_and_listen(Listener *listener, mode_t mode, GError **error)
{
    listener->socket = g_socket_new(g_socket_address_get_family(listener->address), G_SOCKET_TYPE_STREAM, 0, error);
    if (!listener->socket)
        return false;
    g_socket_set_listen_backlog(listener->socket, BACKLOG);
    mode_t mask = umask(0777 & ~mode);
    bool is_bound = g_socket_bind(listener->socket, listener->address, true, error);
    umask(mask);
    return is_bound && g_socket_listen(listener->socket, error);
}

static void name_listener(Listener *listener)
{
    g_free(listener->name);
    g_object_unref(listener->address);
    listener->address = g_socket_get_local_address(listener->socket, NULL);
    if (G_IS_UNIX_SOCKET_ADDRESS(listener->address)) {
        listener->path = g_strdup(g_unix_socket_address_get_path(G_UNIX_SOCKET_ADDRESS(listener->address)));
        listener->name = g_strconcat("unix:", listener->path, NULL);
    } else {
        listener->name = g_socket_connectable_to_string(G_SOCKET_CONNECTABLE(listener->address));
    }
}

Listener *listener_new(const char *text, GError **error)
{
    g_autoptr(Listener) listener = g_new0(Listener, 1);
    listener->name = g_strdup(text);
    bool is_valid = g_str_has_prefix(text, "unix:") ? parse_unix_address(listener, text + strlen("unix:"), error)
                                                    : parse_network_address(listener, text, error);
    return is_valid ? g_steal_pointer(&listener) : NULL;
}

bool listener_open(Listener *listener, mode_t mode, GError **error)
{
    g_autoptr(GError) failure = NULL;
    if (!bind_and_listen(listener, mode, &failure)) {
        const char *cause = g_strrstr(failure->message, ": "); /* GIO names the address its own way first */
        return raise_error(error, ERROR_FAILED, "cannot listen on %s: %s", listener->name,
                           cause ? cause + 2 : failure->message);
    }
    name_listener(listener);
    return true;
}

void listener_free(Listener *listener)
{
    if (listener->path)
        unlink(listener->path);
    g_clear_object(&listener->socket);
    g_clear_object(&listener->address);
    g_free(listener->name);
    g_free(listener->path);
    g_free(listener);
}
