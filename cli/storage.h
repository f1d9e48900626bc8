/* The database that the options choose: the user's own, or the private cluster, which runs while this is open. */
#pragma once

#include "cli/cluster.h"
#include "cli/options.h"

typedef struct {
    Cluster *cluster; /* NULL for the user's own server */
    const char *connection;
} Storage;

/* False if it would have to be created first. */
bool storage_exists(const Options *options);
bool storage_open(Storage *storage, const Options *options, GCancellable *cancellable, GError **error);
void storage_release(Storage *storage);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Storage, storage_release)
