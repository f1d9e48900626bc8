#include "api/http/server.h"

#include "api/endpoints.h"
#include "api/http/exchange.h"
#include "api/render/values.h"

#include <signal.h>
#include <sys/socket.h>
#include <unistd.h>

#define SHUTDOWN_GRACE_SECONDS 3
#define ACCEPT_RETRY_MICROSECONDS 100000

typedef struct {
    ServerOptions options;
    Cache *cache;
    gint is_stopping;
} Service;

static bool is_allowed(const Endpoint *endpoint, Exchange *exchange)
{
    exchange->allow = endpoint->takes_content ? "POST" : "GET, HEAD";
    if (endpoint->takes_content)
        return g_str_equal(exchange->method, "POST");
    return g_str_equal(exchange->method, "GET") || g_str_equal(exchange->method, "HEAD");
}

static void route(Worker *worker, Exchange *exchange)
{
    const char *path = exchange->path;
    const Endpoint *endpoint = g_str_has_prefix(path, API_ROOT) ? endpoint_find(path + strlen(API_ROOT)) : NULL;
    if (!endpoint) {
        exchange_fail(exchange, 404,
                      arena_printf(worker->arena, "there is no endpoint %s; see " API_ROOT "openapi.yaml", path));
        return;
    }
    if (!is_allowed(endpoint, exchange)) {
        exchange_fail(exchange, 405,
                      arena_printf(worker->arena, "%s takes %s, not %s", path, exchange->allow, exchange->method));
        return;
    }

    g_autoptr(GError) error = NULL;
    Request *request = endpoint_new_request(endpoint, worker->arena);
    if (query_string_parse(exchange->query, request, &error) &&
        (!endpoint->takes_content || exchange_read_body(exchange, &request->content, &error)) &&
        endpoint_answer(endpoint, worker, request, &exchange->reply, &error))
        exchange_finish(exchange);
    else
        exchange_fail_with(exchange, error);
}

static void *serve(void *data)
{
    Service *service = data;
    g_autoptr(Database) database = database_new(service->options.database);
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(Arena) scratch = arena_new();
    Worker worker = {database, service->cache, arena, scratch, false};
    ArenaMark empty = arena_mark(arena), empty_scratch = arena_mark(scratch);
    values_use_arena(scratch);

    FCGX_Request fastcgi;
    FCGX_InitRequest(&fastcgi, service->options.listener, 0);
    while (!g_atomic_int_get(&service->is_stopping)) {
        if (FCGX_Accept_r(&fastcgi) < 0) {
            /* Out of descriptors, perhaps; or the listener was shut down. */
            if (!g_atomic_int_get(&service->is_stopping))
                g_usleep(ACCEPT_RETRY_MICROSECONDS);
            continue;
        }
        Exchange exchange = exchange_begin(&fastcgi, arena);
        route(&worker, &exchange);
        arena_rewind(scratch, empty_scratch);
        arena_rewind(arena, empty);
    }
    FCGX_Free(&fastcgi, true);
    return NULL;
}

static void leave_at_once(int signal G_GNUC_UNUSED)
{
    _exit(EXIT_SUCCESS);
}

void server_run(ServerOptions options)
{
    /* libfcgi does not retry a read or write that a signal interrupts, so only this thread takes any. */
    sigset_t stops;
    sigemptyset(&stops);
    sigaddset(&stops, SIGTERM);
    sigaddset(&stops, SIGINT);
    pthread_sigmask(SIG_BLOCK, &stops, NULL);
    signal(SIGPIPE, SIG_IGN);
    FCGX_Init();
    values_install_allocator();

    g_autoptr(Cache) cache = cache_new(options.cache_bytes);
    Service service = {options, cache, false};
    g_autofree GThread **threads = g_new(GThread *, options.threads);
    for (int i = 0; i < options.threads; i++)
        threads[i] = g_thread_new("serve", serve, &service);

    int received;
    sigwait(&stops, &received);
    g_atomic_int_set(&service.is_stopping, true);
    signal(SIGALRM, leave_at_once);
    alarm(SHUTDOWN_GRACE_SECONDS);
    shutdown(options.listener, SHUT_RD); /* wakes the threads that wait in accept() */
    for (int i = 0; i < options.threads; i++)
        g_thread_join(threads[i]);
    alarm(0);
}
