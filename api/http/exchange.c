#include "api/http/exchange.h"

#include "api/render/values.h"
#include "common/error.h"

#include <fastcgi.h>
#include <sys/socket.h>

#define FIRST_BODY_BYTES 60000

static const char *variable(const Exchange *exchange, const char *name)
{
    const char *value = FCGX_GetParam(name, exchange->fastcgi->envp);
    return value ? value : "";
}

static const char *status_title(int status)
{
    switch (status) {
    case 200:
        return "OK";
    case 400:
        return "Bad Request";
    case 404:
        return "Not Found";
    case 405:
        return "Method Not Allowed";
    case 410:
        return "Gone";
    case 503:
        return "Service Unavailable";
    default:
        return "Internal Server Error";
    }
}

static void write_headers(Exchange *exchange, bool is_whole)
{
    const Reply *reply = &exchange->reply;
    FCGX_Stream *out = exchange->fastcgi->out;
    FCGX_FPrintF(out, "Status: %d %s\r\nContent-Type: %s\r\nX-Content-Type-Options: nosniff\r\n", exchange->status,
                 status_title(exchange->status), reply->content_type);
    if (is_whole)
        FCGX_FPrintF(out, "Content-Length: %lu\r\n", (unsigned long)reply->body->len);
    if (exchange->status == 405)
        FCGX_FPrintF(out, "Allow: %s\r\n", exchange->allow);
    if (reply->truncated)
        FCGX_FPrintF(out, "Refdex-Truncated: %s\r\n", reply->truncated);
    if (reply->filename) {
        g_autofree char *name = g_uri_escape_string(reply->filename, NULL, false);
        FCGX_FPrintF(out, "Content-Disposition: inline; filename*=UTF-8''%s\r\n", name);
        FCGX_PutS("Content-Security-Policy: sandbox; default-src 'none'\r\n", out);
    }
    FCGX_PutS("\r\n", out);
    exchange->has_started = true;
}

static bool is_head(const Exchange *exchange)
{
    return g_str_equal(exchange->method, "HEAD");
}

static bool write_body(Exchange *exchange)
{
    GString *body = exchange->reply.body;
    bool is_written = !is_head(exchange) && FCGX_PutStr(body->str, (int)body->len, exchange->fastcgi->out) >= 0;
    g_string_truncate(body, 0);
    return is_written;
}

static bool send_part(Reply *reply, GError **error)
{
    Exchange *exchange = (Exchange *)reply;
    if (!exchange->has_started)
        write_headers(exchange, false);
    return write_body(exchange) || raise_error(error, ERROR_GONE, "nobody is reading the answer");
}

Exchange exchange_begin(FCGX_Request *fastcgi, Arena *arena)
{
    /* A thread that waited on a kept connection would starve the requests on others. */
    fastcgi->keepConnection = false;
    Exchange exchange = {
        .reply = {.body = arena_new_string(arena, FIRST_BODY_BYTES), .send = send_part},
        .fastcgi = fastcgi,
        .arena = arena,
        .status = 200,
    };
    exchange.method = variable(&exchange, "REQUEST_METHOD");
    exchange.path = variable(&exchange, "DOCUMENT_URI");
    exchange.query = variable(&exchange, "QUERY_STRING");
    return exchange;
}

bool exchange_read_body(Exchange *exchange, Span *body, GError **error)
{
    const char *length = variable(exchange, "CONTENT_LENGTH");
    guint64 size = 0;
    if (*length && !g_ascii_string_to_unsigned(length, 10, 0, MAX_BODY_BYTES, &size, NULL))
        return raise_error(error, ERROR_INVALID, "the body is over %d MiB", MAX_BODY_BYTES >> 20);
    char *bytes = arena_allocate(exchange->arena, size);
    if (FCGX_GetStr(bytes, (int)size, exchange->fastcgi->in) != (int)size)
        return raise_error(error, ERROR_INVALID, "the body is shorter than its Content-Length");
    *body = (Span){bytes, size};
    return true;
}

void exchange_finish(Exchange *exchange)
{
    if (!exchange->has_started)
        write_headers(exchange, true);
    write_body(exchange);
    FCGX_Finish_r(exchange->fastcgi);
}

/* nginx may take a closed connection for the end of the answer. It takes a malformed record for a failure, and then
 * leaves the client's last chunk unsent. */
static void break_off(Exchange *exchange)
{
    static const FCGI_Header malformed = {.version = 0};
    FCGX_FFlush(exchange->fastcgi->out);
    send(exchange->fastcgi->ipcFd, &malformed, sizeof malformed, MSG_NOSIGNAL);
    shutdown(exchange->fastcgi->ipcFd, SHUT_RDWR);
    FCGX_Finish_r(exchange->fastcgi);
}

void exchange_fail(Exchange *exchange, int status, const char *detail)
{
    if (exchange->has_started) {
        if (is_head(exchange))
            exchange_finish(exchange);
        else
            break_off(exchange);
        return;
    }
    json_t *problem = json_object();
    put(problem, "type", json_string("about:blank"));
    put(problem, "title", json_string(status_title(status)));
    put(problem, "status", json_integer(status));
    put(problem, "detail", value_of_string(detail));

    exchange->status = status;
    exchange->reply = (Reply){.body = g_string_truncate(exchange->reply.body, 0)};
    value_reply(&exchange->reply, problem);
    exchange->reply.content_type = "application/problem+json";
    exchange_finish(exchange);
}

void exchange_fail_with(Exchange *exchange, const GError *error)
{
    static const int statuses[] = {
        [ERROR_INVALID] = 400,     [ERROR_NOT_FOUND] = 404, [ERROR_GONE] = 410,
        [ERROR_UNAVAILABLE] = 503, [ERROR_FAILED] = 500,
    };
    int status = error->domain == REFDEX_ERROR ? statuses[error->code] : 500;
    if (status == 500 || (status == 503 && exchange->has_started))
        g_printerr("refdex-api: %s\n", error->message);
    exchange_fail(exchange, status, error->message);
}

bool query_string_parse(const char *query, Request *request, GError **error)
{
    char *rest = g_strdelimit(arena_copy(request->arena, query, strlen(query)), "+", ' ');
    for (char *pair; (pair = strsep(&rest, "&"));) {
        if (!*pair)
            continue;
        const char *equals = strchrnul(pair, '=');
        char *name = arena_own(request->arena, g_uri_unescape_segment(pair, equals, NULL), g_free);
        char *value = arena_own(request->arena, g_uri_unescape_string(*equals ? equals + 1 : "", NULL), g_free);
        if (!name || !value)
            return raise_error(error, ERROR_INVALID, "'%s' has %%00 or a malformed %% escape", pair);
        if (!request_set(request, name, value, error))
            return false;
    }
    return true;
}
