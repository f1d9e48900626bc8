/*
 * The private PostgreSQL cluster in STATE/postgresql/. The first command that needs the server starts it, and the last
 * one to end stops it. Three locks on directories, which no crash can leave behind, keep that in order:
 *
 *     postgresql/   exclusive, while a command starts or stops the server; its mode keeps other users out
 *       socket/     shared, by every command that uses the server
 *       data/       held by the server's own processes, and so free exactly when none is left
 */
#pragma once

#include <gio/gio.h>
#include <stdbool.h>

#define CLUSTER_OWNER "refdex"
#define CLUSTER_READER "refdex_reader"
/* Under root, the user who runs the API and nginx, and who can only be the reader. */
#define WEB_USER "nobody"

typedef struct Cluster Cluster;

bool cluster_exists(const char *state);
/* Creates and starts it as needed. */
Cluster *cluster_open(const char *state, GCancellable *cancellable, GError **error);
void cluster_close(Cluster *cluster);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Cluster, cluster_close)

/* Whether a process of the server is left. */
bool cluster_is_running(const Cluster *cluster);
/* Starts the server if it has ended, and waits until it answers. */
bool cluster_revive(Cluster *cluster, GCancellable *cancellable, GError **error);

/* The owner's connection string, for this process only. */
const char *cluster_connection(const Cluster *cluster);
/* A new descriptor of the socket's directory, or -1. */
int cluster_open_socket_directory(const Cluster *cluster, GError **error);
/* The connection string for a process that has that directory at `path`. */
char *cluster_connection_at(const char *path, const char *role);
