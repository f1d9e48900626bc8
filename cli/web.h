/* The FastCGI service and nginx, as `refdex up` runs them. Their files are in a directory below STATE/web/. */
#pragma once

#include "cli/cluster.h"
#include "cli/options.h"
#include "common/listener.h"

typedef struct Web Web;

/* Hands the listener's socket over to nginx, and returns once a request has been answered through it.
 * The service reads `cluster`, or if that is NULL the database at `uri`. */
Web *web_start(const Options *options, Listener *listener, const Cluster *cluster, GCancellable *cancellable,
               GError **error);
/* True once cancelled; false if either part ends first. */
bool web_wait(Web *web, GCancellable *cancellable, GError **error);
void web_stop(Web *web);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Web, web_stop)
