/* The FastCGI service and nginx, as `refdex up` runs them. Their files are in a directory below STATE/web/. */
#pragma once

#include "cli/storage.h"
#include "common/listener.h"

typedef struct Web Web;

/* Writes the files and checks the settings, but starts nothing. Its arguments must outlive it. */
Web *web_new(const Options *options, const Listener *listener, GError **error);
/* Returns once a request has been answered. */
bool web_start(Web *web, const Storage *storage, GCancellable *cancellable, GError **error);
/* Until it is cancelled: restarts each part that ends, the private PostgreSQL too, and reloads when asked to. The
 * command keeps both listening sockets, so requests wait for a new part and do not fail. */
void web_supervise(Web *web, GCancellable *cancellable);
/* Safe on any thread. */
void web_ask_reload(void);
void web_stop(Web *web);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Web, web_stop)
