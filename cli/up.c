/* refdex up. */
#include "cli/grants.h"
#include "cli/subcommands.h"
#include "cli/web.h"
#include "common/printable.h"
#include "indexer/watch.h"

static char *example_query(const IndexOutcome *outcome, const char *version)
{
    if (!outcome->sample_name)
        return g_strdup("projects");
    GString *query = g_string_new(NULL);
    g_string_append_uri_escaped(g_string_append(query, "references?name="), outcome->sample_name, NULL, false);
    g_string_append_uri_escaped(g_string_append(query, "&project="), outcome->project, NULL, false);
    if (version)
        g_string_append_uri_escaped(g_string_append(query, "&version="), version, NULL, false);
    return g_string_free(query, false);
}

static void announce(const Options *options, const Listener *listener, GrantCounts grants, const IndexOutcome *outcome)
{
    g_autofree char *query = example_query(outcome, options->index.version);
    g_autofree char *url =
        g_strconcat(options->serve.key ? "https://" : "http://", listener->path ? "localhost" : listener->name, NULL);
    g_autofree char *quoted = listener->path ? g_shell_quote(listener->path) : NULL;
    g_autofree char *socket = quoted ? g_strdup_printf("--unix-socket %s ", quoted) : g_strdup("");
    const char *token = grants.is_closed && !options->serve.is_public ? "-H \"Authorization: Bearer $TOKEN\" " : "";
    print_line(stdout, "Serving on %s until Ctrl-C. Try:", listener->path ? listener->name : url);
    /* A certificate is for a name, and curl refuses it at a bare address. */
    const char *named = options->serve.key ? options->serve.public_url.whole : NULL;
    print_line(stdout, "  curl %s%s'%s/api/v1/%s'", socket, token, named ? named : url, query);
}

/* Before the port is opened. The service itself refuses strangers, whatever becomes of the grants later. */
static bool check_exposure(const Options *options, const Listener *listener, Storage *storage,
                           GCancellable *cancellable, GError **error)
{
    bool has_proxy = options->serve.proxies->len > 0;
    if (has_proxy && g_socket_address_get_family(listener->address) == G_SOCKET_FAMILY_UNIX)
        return raise_error(error, ERROR_INVALID, "--trusted-proxy goes by address, so it needs --listen HOST:PORT");
    if (options->serve.is_public || (listener->is_local && !has_proxy))
        return true;
    GrantCounts grants = {0};
    if (storage_exists(options) &&
        (!storage_open(storage, options, cancellable, error) || !grants_count(storage->connection, &grants, error)))
        return false;
    if (has_proxy)
        return grants.users > 0 ||
               raise_error(error, ERROR_INVALID,
                           "--trusted-proxy needs a user to let in: refdex user add NAME, or '*' for all");
    return grants.tokens > 0 ||
           raise_error(error, ERROR_INVALID,
                       "to listen on %s, beyond loopback, add a token with `refdex token add NAME`, or give --public",
                       listener->name);
}

typedef struct {
    const IndexOptions *options;
    const char *connection;
    GCancellable *cancellable;
} Watch;

/* Returns its GError, if any, and then ends the command. */
static void *watch(void *data)
{
    const Watch *watch = data;
    GError *error = NULL;
    if (!watch_run(watch->options, watch->connection, watch->cancellable, &error))
        g_cancellable_cancel(watch->cancellable);
    return error;
}

static bool serve(const Options *options, Web *web, const Storage *storage, GCancellable *cancellable, GError **error)
{
    Watch watched = {&options->index, storage->connection, cancellable};
    GThread *watcher = options->index.watch ? g_thread_new("watch", watch, &watched) : NULL;
    web_supervise(web, cancellable);
    GError *failure = watcher ? g_thread_join(watcher) : NULL;
    if (failure)
        g_propagate_error(error, failure);
    return !failure;
}

bool run_up(const Options *options, GCancellable *cancellable, GError **error)
{
    g_autoptr(Listener) listener = listener_new(options->serve.listen, error);
    g_auto(Storage) storage = {0};
    g_autoptr(Web) web = NULL;
    g_auto(IndexOutcome) outcome = {0};
    GrantCounts grants;
    if (!listener || !check_exposure(options, listener, &storage, cancellable, error) ||
        !listener_open(listener, 0600, error) || !(web = web_new(options, listener, error)) ||
        (!storage.connection && !storage_open(&storage, options, cancellable, error)) ||
        (options->index.directory && !index_run(&options->index, storage.connection, cancellable, &outcome, error)) ||
        !grants_count(storage.connection, &grants, error) || !web_start(web, &storage, cancellable, error))
        return false;
    announce(options, listener, grants, &outcome);
    return serve(options, web, &storage, cancellable, error);
}
