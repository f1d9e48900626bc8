/* refdex up. */
#include "cli/storage.h"
#include "cli/subcommands.h"
#include "cli/web.h"
#include "common/printable.h"
#include "common/schema.h"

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

static void announce(const Listener *listener, const char *query)
{
    g_autofree char *quoted = listener->path ? g_shell_quote(listener->path) : NULL;
    g_autofree char *socket = quoted ? g_strdup_printf("--unix-socket %s ", quoted) : g_strdup("");
    g_autofree char *url = g_strconcat("http://", listener->path ? "localhost" : listener->name, NULL);
    print_line(stdout, "Serving on %s until Ctrl-C. Try:", listener->path ? listener->name : url);
    print_line(stdout, "  curl %s'%s/api/v1/%s'", socket, url, query);
}

static bool prepare(const Options *options, const char *connection, GCancellable *cancellable, IndexOutcome *outcome,
                    GError **error)
{
    if (options->index.directory)
        return index_run(&options->index, connection, cancellable, outcome, error);
    g_autoptr(Database) database = database_new(connection);
    return schema_ensure(database, error);
}

bool run_up(const Options *options, GCancellable *cancellable, GError **error)
{
    g_autoptr(Listener) listener = listener_new(options->serve.listen, error);
    g_auto(Storage) storage = {0};
    g_auto(IndexOutcome) outcome = {0};
    if (!listener ||
        (!listener->is_local &&
         !raise_error(error, ERROR_INVALID, "cannot listen on %s: it is not a loopback address", listener->name)) ||
        !listener_open(listener, 0600, error) || !storage_open(&storage, options, cancellable, error) ||
        !prepare(options, storage.connection, cancellable, &outcome, error))
        return false;
    g_autofree char *query = example_query(&outcome, options->index.version);
    g_autoptr(Web) web = web_start(options, listener, storage.cluster, cancellable, error);
    if (!web)
        return false;
    announce(listener, query);
    return web_wait(web, cancellable, error);
}
