/* The address of --listen. The command opens the socket itself, so that a busy port is the first thing it reports. */
#pragma once

#include <gio/gio.h>
#include <stdbool.h>

typedef struct {
    GSocket *socket;
    GSocketAddress *address; /* with the real port if 0 was asked for */
    char *name;              /* as nginx's `listen` spells it */
    char *path;              /* of a Unix socket, else NULL */
    bool is_local;           /* only this machine can reach it */
} Listener;

/* `text` is HOST:PORT, a PORT on loopback, or unix:PATH. */
Listener *listener_new(const char *text, GError **error);
/* `mode` is for a Unix socket. */
bool listener_open(Listener *listener, mode_t mode, GError **error);
void listener_free(Listener *listener);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Listener, listener_free)
