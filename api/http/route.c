#include "api/http/route.h"

#include "api/endpoints.h"
#include "api/http/form.h"
#include "api/http/mounts.h"
#include "api/http/session.h"

/* For a replica that lags behind the server it stands in for. */
enum { MOST_ATTEMPTS = 3, ATTEMPT_PAUSE = 50 * G_TIME_SPAN_MILLISECOND };

/* Ends the exchange if not. */
static bool is_allowed(Exchange *exchange, const char *methods)
{
    size_t size = strlen(exchange->method);
    for (const char *method = methods; *method; method += strspn(method, ", ")) {
        if (strcspn(method, ",") == size && strncmp(method, exchange->method, size) == 0)
            return true;
        method += strcspn(method, ",");
    }
    exchange_add_header(exchange, "Allow", methods);
    exchange_fail(exchange, 405,
                  arena_printf(exchange->arena, "%s takes %s, not %s", exchange->path, methods, exchange->method));
    return false;
}

static bool answer(Exchange *exchange, const Endpoint *endpoint, Span content, GError **error)
{
    static const char *const no_projects[] = {NULL};
    static const Caller anyone = {CALLER_ADMITTED, .projects = no_projects};
    Request *request = endpoint_new_request(endpoint, exchange->arena);
    exchange_sign(exchange, request);
    if (endpoint->is_open)
        request->caller = &anyone;
    request->content = content;
    return query_string_parse(exchange->query, request, error) &&
           endpoint_answer(endpoint, exchange->worker, request, &exchange->reply, error);
}

static void serve_endpoint(Exchange *exchange, const Endpoint *endpoint)
{
    g_autoptr(GError) error = NULL;
    Span content = {0};
    exchange->caller = exchange_identify(exchange);
    if (endpoint->takes_content && !exchange_read_body(exchange, MAX_BODY_BYTES, &content, &error)) {
        exchange_fail_with(exchange, error);
        return;
    }
    for (int attempt = 1; !answer(exchange, endpoint, content, &error); attempt++) {
        /* If the schema was not even seen, no server answers at all, and the client should hear so now. */
        if (!g_error_matches(error, REFDEX_ERROR, ERROR_UNAVAILABLE) || !exchange->worker->has_schema ||
            exchange->has_started || attempt == MOST_ATTEMPTS) {
            exchange_fail_with(exchange, error);
            return;
        }
        g_clear_error(&error);
        exchange_restart(exchange);
        database_disconnect(exchange->worker->database);
        g_usleep(ATTEMPT_PAUSE);
    }
    exchange_finish(exchange);
}

static void serve_mount(Exchange *exchange, const Mount *mount)
{
    g_autoptr(GError) error = NULL;
    exchange->reply.is_known = NULL; /* its URL does not say which endpoints it asks */
    if (!mount->verifies_itself)
        exchange->caller = exchange_identify(exchange);
    if (mount->verifies_itself || query_admit(exchange->worker, &exchange->caller, &error))
        mount->serve(exchange);
    else
        exchange_fail_with(exchange, error);
}

static const Mount *find_mount(const char *path)
{
    for (const Mount *mount = mounts; mount->path; mount++) {
        size_t size = strlen(mount->path);
        if (strncmp(path, mount->path, size) == 0 && (!path[size] || (mount->has_subpaths && path[size] == '/')))
            return mount;
    }
    return NULL;
}

const char *route(Exchange *exchange)
{
    const char *path = exchange->path;
    const Endpoint *endpoint = g_str_has_prefix(path, API_ROOT) ? endpoint_find(path + strlen(API_ROOT)) : NULL;
    if (endpoint) {
        if (is_allowed(exchange, endpoint->takes_content ? "POST" : "GET, HEAD"))
            serve_endpoint(exchange, endpoint);
        return endpoint->name;
    }
    const Mount *mount = find_mount(path);
    if (mount) {
        if (!mount->methods || is_allowed(exchange, mount->methods))
            serve_mount(exchange, mount);
        return mount->path;
    }
    exchange_fail(exchange, 404,
                  arena_printf(exchange->arena, "there is no endpoint %s; see " API_ROOT "openapi.yaml", path));
    return "unknown";
}
