#include "cli/storage.h"

bool storage_exists(const Options *options)
{
    return options->database || cluster_exists(options->state);
}

bool storage_open(Storage *storage, const Options *options, GCancellable *cancellable, GError **error)
{
    storage->cluster = options->database ? NULL : cluster_open(options->state, cancellable, error);
    storage->connection = storage->cluster ? cluster_connection(storage->cluster) : options->database;
    return storage->connection != NULL;
}

void storage_release(Storage *storage)
{
    g_clear_pointer(&storage->cluster, cluster_close);
}
