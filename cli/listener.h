/* The address of --listen. The command opens the socket itself, so that a busy port is the first thing it reports. */
#pragma once

#include <gio/gio.h>
#include <stdbool.h>

typedef struct {
    GSocket *socket;
    GSocketAddress *address; /* with the real port if 0 was asked for */
    char *name;              /* as nginx's `listen` spells it */
    char *url;
    char *path; /* of a Unix socket, else NULL */
} Listener;

/* `text` is HOST:PORT on loopback, PORT, or unix:PATH. A Unix socket is for this user only. */
Listener *listener_open(const char *text, GError **error);
void listener_free(Listener *listener);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Listener, listener_free)
