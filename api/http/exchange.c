#include "api/http/exchange.h"

#include "api/render/values.h"
#include "common/error.h"

#include <fastcgi.h>
#include <inttypes.h>
#include <sys/socket.h>
#include <sys/uio.h>

#define FIRST_BODY_BYTES 60000
#define STREAMED_BYTES (16 << 10)
#define HOST_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS ".-_:[]"

const char *exchange_variable(const Exchange *exchange, const char *name)
{
    const char *value = FCGX_GetParam(name, exchange->fastcgi->envp);
    return value ? value : "";
}

const char *exchange_header(const Exchange *exchange, const char *name)
{
    size_t size = strlen(name);
    char *variable = arena_allocate(exchange->arena, sizeof "HTTP_" + size), *end = stpcpy(variable, "HTTP_");
    for (size_t i = 0; i <= size; i++)
        end[i] = (char)(name[i] == '-' ? '_' : g_ascii_toupper(name[i]));
    return FCGX_GetParam(variable, exchange->fastcgi->envp);
}

bool exchange_has_welcome_origin(const Exchange *exchange)
{
    const char *origin = exchange_header(exchange, "Origin");
    if (!origin || *exchange_variable(exchange, "LISTED_ORIGIN"))
        return true;
    /* The base URL may go on with a path. */
    size_t size = strlen(origin);
    return strstr(origin, "://") && g_ascii_strncasecmp(origin, exchange->base_url, size) == 0 &&
           (exchange->base_url[size] == '\0' || exchange->base_url[size] == '/');
}

static const char *status_title(int status)
{
    static const struct {
        int status;
        const char *title;
    } titles[] = {
        {200, "OK"},
        {202, "Accepted"},
        {204, "No Content"},
        {302, "Found"},
        {304, "Not Modified"},
        {400, "Bad Request"},
        {401, "Unauthorized"},
        {403, "Forbidden"},
        {404, "Not Found"},
        {405, "Method Not Allowed"},
        {406, "Not Acceptable"},
        {410, "Gone"},
        {413, "Content Too Large"},
        {415, "Unsupported Media Type"},
        {429, "Too Many Requests"},
        {500, "Internal Server Error"},
        {503, "Service Unavailable"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(titles); i++)
        if (titles[i].status == status)
            return titles[i].title;
    return "Status";
}

void exchange_add_header(Exchange *exchange, const char *name, const char *value)
{
    g_string_append(g_string_append(exchange->headers, name), ": ");
    for (const char *byte = value; *byte; byte++) {
        if (g_ascii_isprint(*byte))
            g_string_append_c(exchange->headers, *byte);
        else
            g_string_append_printf(exchange->headers, "%%%02X", (guchar)*byte);
    }
    g_string_append(exchange->headers, "\r\n");
}

static bool is_head(const Exchange *exchange)
{
    return g_str_equal(exchange->method, "HEAD");
}

typedef struct {
    char text[sizeof "\"0123456789abcdef\""];
} TagText;

static TagText tag_text(uint64_t tag)
{
    TagText quoted;
    g_snprintf(quoted.text, sizeof quoted.text, "\"%016" PRIx64 "\"", tag);
    return quoted;
}

/* Sets the ETag, and makes the status 304 if the client has it. The W/ that gzip adds makes no difference. */
static bool set_tag(Exchange *exchange, uint64_t tag)
{
    const char *known = exchange_variable(exchange, "HTTP_IF_NONE_MATCH");
    exchange->tag = tag;
    if (*known && strstr(known, tag_text(tag).text))
        exchange->status = 304;
    return exchange->status == 304;
}

static bool is_known(Reply *reply, uint64_t fingerprint)
{
    Exchange *exchange = (Exchange *)reply;
    uint64_t hash = hash_string(hash_number(exchange->deployment->edition, fingerprint), exchange->base_url);
    return set_tag(exchange, hash_string(hash_string(hash, exchange->path), exchange->query));
}

static void write_headers(Exchange *exchange, bool is_whole)
{
    const Reply *reply = &exchange->reply;
    bool has_body = exchange->status != 204 && exchange->status != 304;
    if (has_body && reply->content_type)
        exchange_add_header(exchange, "Content-Type", reply->content_type);
    if (exchange->tag)
        exchange_add_header(exchange, "ETag", tag_text(exchange->tag).text);
    if (reply->truncated)
        exchange_add_header(exchange, "Refdex-Truncated", reply->truncated);
    FCGX_Stream *out = exchange->fastcgi->out;
    FCGX_FPrintF(out, "Status: %d %s\r\nCache-Control: %s\r\n", exchange->status, status_title(exchange->status),
                 exchange->tag ? "private, no-cache" : "no-store");
    FCGX_PutStr(exchange->headers->str, (int)exchange->headers->len, out);
    if (is_whole && has_body)
        FCGX_FPrintF(out, "Content-Length: %lu\r\n", (unsigned long)reply->body->len);
    if (reply->filename) {
        g_autofree char *name = g_uri_escape_string(reply->filename, NULL, false);
        FCGX_FPrintF(out, "Content-Disposition: %s; filename*=UTF-8''%s\r\n",
                     reply->is_attachment ? "attachment" : "inline", name);
        FCGX_PutS("Content-Security-Policy: sandbox; default-src 'none'\r\n", out);
    }
    FCGX_PutS("\r\n", out);
    exchange->has_started = true;
}

/* libfcgi's streams would make a system call, and wake nginx, for every 8 KB. */
static bool write_records(FCGX_Request *fastcgi, const char *bytes, size_t size)
{
    if (FCGX_FFlush(fastcgi->out) != 0)
        return false;
    for (size_t part; size > 0; bytes += part, size -= part) {
        part = MIN(size, FCGI_MAX_LENGTH);
        FCGI_Header header = {FCGI_VERSION_1,     FCGI_STDOUT, fastcgi->requestId >> 8,
                              fastcgi->requestId, part >> 8,   .contentLengthB0 = part};
        struct iovec record[] = {{&header, sizeof header}, {(char *)bytes, part}};
        if (writev(fastcgi->ipcFd, record, G_N_ELEMENTS(record)) != (ssize_t)(sizeof header + part))
            return false;
    }
    return true;
}

static bool write_body(Exchange *exchange)
{
    GString *body = exchange->reply.body;
    bool is_written = !is_head(exchange) && (body->len > STREAMED_BYTES
                                                 ? write_records(exchange->fastcgi, body->str, body->len)
                                                 : FCGX_PutStr(body->str, (int)body->len, exchange->fastcgi->out) >= 0);
    exchange->sent_bytes += is_written ? body->len : 0;
    g_string_truncate(body, 0);
    return is_written;
}

static bool send_part(Reply *reply, GError **error)
{
    Exchange *exchange = (Exchange *)reply;
    if (!exchange->has_started) {
        if (reply->is_unrepeatable)
            exchange->tag = 0;
        write_headers(exchange, false);
    }
    return (write_body(exchange) || raise_error(error, ERROR_GONE, "nobody is reading the answer")) &&
           database_may_go_on(exchange->worker->database, error);
}

void exchange_restart(Exchange *exchange)
{
    exchange->reply =
        (Reply){.body = g_string_truncate(exchange->reply.body, 0), .send = send_part, .is_known = is_known};
    exchange->status = 200;
    exchange->tag = 0;
}

static const char *base_url_of(const Exchange *exchange)
{
    const char *host = exchange_variable(exchange, "HTTP_HOST");
    bool is_plain = *host && !host[strspn(host, HOST_CHARACTERS)];
    const char *scheme = *exchange_variable(exchange, "HTTPS") ? "https://" : "http://";
    return arena_own(exchange->arena, g_strconcat(scheme, is_plain ? host : "localhost", NULL), g_free);
}

Exchange exchange_begin(FCGX_Request *fastcgi, Worker *worker, const Deployment *deployment)
{
    Exchange exchange = {
        .reply.body = arena_new_string(worker->arena, FIRST_BODY_BYTES),
        .fastcgi = fastcgi,
        .deployment = deployment,
        .worker = worker,
        .arena = worker->arena,
        .headers = arena_new_string(worker->arena, 255),
    };
    exchange_restart(&exchange);
    exchange.method = exchange_variable(&exchange, "REQUEST_METHOD");
    exchange.path = exchange_variable(&exchange, "DOCUMENT_URI");
    exchange.query = exchange_variable(&exchange, "QUERY_STRING");
    exchange.id = exchange_variable(&exchange, "REQUEST_ID");
    exchange.base_url = deployment->public_url ? deployment->public_url : base_url_of(&exchange);
    return exchange;
}

bool exchange_read_body(Exchange *exchange, size_t most_bytes, Span *body, GError **error)
{
    const char *length = exchange_variable(exchange, "CONTENT_LENGTH");
    guint64 size = 0;
    if (*length && !g_ascii_string_to_unsigned(length, 10, 0, most_bytes, &size, NULL))
        return raise_error(error, ERROR_TOO_LARGE, "the body is over %zu bytes", most_bytes);
    char *bytes = arena_allocate(exchange->arena, size + 1);
    if (FCGX_GetStr(bytes, (int)size, exchange->fastcgi->in) != (int)size)
        return raise_error(error, ERROR_INVALID, "the body is shorter than its Content-Length");
    bytes[size] = '\0';
    *body = (Span){bytes, size};
    return true;
}

void exchange_sign(const Exchange *exchange, Request *request)
{
    request->caller = &exchange->caller;
    request->base_url = exchange->base_url;
    request->public_url = exchange->deployment->public_url ? exchange->deployment->public_url : "";
}

/* An answer that the snapshots do not decide is tagged by its bytes, which saves sending it but not making it. */
static void tag_by_content(Exchange *exchange)
{
    const GString *body = exchange->reply.body;
    if (exchange->status == 200 && (!exchange->tag || exchange->reply.is_unrepeatable) &&
        (is_head(exchange) || g_str_equal(exchange->method, "GET")))
        set_tag(exchange, hash_bytes(hash_bytes(0, &exchange->caller.key, sizeof(GrantKey)), body->str, body->len));
    if (exchange->status == 304)
        g_string_truncate(exchange->reply.body, 0);
}

void exchange_finish(Exchange *exchange)
{
    if (!exchange->has_started) {
        tag_by_content(exchange);
        write_headers(exchange, true);
    }
    write_body(exchange);
    /* Closing both streams ends the answer. The request's variables stay, for the log. */
    FCGX_FClose(exchange->fastcgi->err);
    FCGX_FClose(exchange->fastcgi->out);
}

/* nginx may take a closed connection for the end of the answer. It takes a malformed record for a failure, and then
 * leaves the client's last chunk unsent. */
static void break_off(Exchange *exchange)
{
    static const FCGI_Header malformed = {.version = 0};
    FCGX_FFlush(exchange->fastcgi->out);
    send(exchange->fastcgi->ipcFd, &malformed, sizeof malformed, MSG_NOSIGNAL);
    shutdown(exchange->fastcgi->ipcFd, SHUT_RDWR);
}

void exchange_fail(Exchange *exchange, int status, const char *detail)
{
    if (exchange->has_started && is_head(exchange)) {
        exchange_finish(exchange);
        return;
    }
    if (!exchange->cause && (status >= 500 || status == 429 || exchange->has_started))
        exchange->cause = arena_copy(exchange->arena, detail, strlen(detail));
    if (exchange->has_started) {
        break_off(exchange);
        return;
    }
    json_t *problem = json_object();
    put(problem, "type", json_string("about:blank"));
    put(problem, "title", json_string(status_title(status)));
    put(problem, "status", json_integer(status));
    put(problem, "detail", value_of_string(detail));

    exchange_restart(exchange);
    exchange->status = status;
    value_reply(&exchange->reply, problem);
    exchange->reply.content_type = "application/problem+json";
    if (status == 429 || status == 503)
        exchange_add_header(exchange, "Retry-After", "1");
    exchange_finish(exchange);
}

void exchange_fail_with(Exchange *exchange, const GError *error)
{
    static const int statuses[] = {
        [ERROR_INVALID] = 400,     [ERROR_NOT_FOUND] = 404, [ERROR_GONE] = 410,
        [ERROR_UNAVAILABLE] = 503, [ERROR_FAILED] = 500,    [ERROR_UNAUTHORIZED] = 401,
        [ERROR_FORBIDDEN] = 403,   [ERROR_TOO_LARGE] = 413, [ERROR_BUSY] = 429,
    };
    int status = error->domain == REFDEX_ERROR ? statuses[error->code] : 500;
    if (status == 401)
        exchange_add_header(exchange, "WWW-Authenticate", "Bearer realm=\"refdex\"");
    /* libpq names hosts and roles, which are the operator's business. */
    bool is_private = status == 503 && exchange->caller.kind != CALLER_LOCAL;
    if (is_private)
        exchange->cause = arena_copy(exchange->arena, error->message, strlen(error->message));
    exchange_fail(exchange, status,
                  is_private ? "the database is not available; the log has the cause" : error->message);
}
