#include "api/http/session.h"

#include "api/render/values.h"

#define COOKIE_SECONDS (30 * 24 * 3600)

static const char *if_token(const char *text)
{
    return g_str_has_prefix(text, TOKEN_PREFIX) ? text : NULL;
}

/* Tools that know only Basic give the token as the password. */
static const char *token_in_header(const Exchange *exchange)
{
    const char *header = exchange_variable(exchange, "HTTP_AUTHORIZATION");
    const char *credential = strchrnul(header, ' ');
    credential += strspn(credential, " ");
    if (g_ascii_strncasecmp(header, "Bearer ", strlen("Bearer ")) == 0)
        return if_token(credential);
    if (g_ascii_strncasecmp(header, "Basic ", strlen("Basic ")) != 0)
        return NULL;
    gsize size = 0;
    g_autofree guchar *pair = g_base64_decode(credential, &size);
    const char *colon = strchr(arena_copy(exchange->arena, (const char *)pair, size), ':');
    return colon ? if_token(colon + 1) : NULL;
}

/* A browser shares cookies among the ports of a host, so each service needs a name of its own. */
static const char *cookie_name(const Exchange *exchange)
{
    return arena_printf(exchange->arena, "refdex_%08x", (unsigned)hash_string(0, exchange->base_url));
}

static const char *token_in_cookie(const Exchange *exchange)
{
    const char *cookies = exchange_variable(exchange, "HTTP_COOKIE");
    const char *cookie = *cookies ? strstr(cookies, cookie_name(exchange)) : NULL;
    const char *equals = cookie ? strchr(cookie, '=') : NULL;
    return equals ? if_token(arena_copy(exchange->arena, equals + 1, strcspn(equals + 1, "; "))) : NULL;
}

/* As nginx writes an address. */
static bool is_loopback(const char *address)
{
    return (g_str_has_prefix(address, "127.") && !address[strspn(address, G_CSET_DIGITS ".")]) ||
           g_str_equal(address, "::1") || g_str_equal(address, "[::1]");
}

/* A web page can point a name of its own at 127.0.0.1, so the address alone does not make a caller local. */
static bool is_local(const Exchange *exchange)
{
    const char *peer = exchange_variable(exchange, "PEER_ADDR"), *host = exchange_variable(exchange, "SERVER_NAME");
    if (!is_loopback(peer) && !g_str_equal(peer, "unix:"))
        return false;
    return g_str_equal(host, "localhost") || is_loopback(host) ||
           g_strcmp0(host, exchange->deployment->public_host) == 0;
}

Caller exchange_identify(const Exchange *exchange)
{
    const char *token = token_in_header(exchange), *user = exchange_variable(exchange, "REMOTE_USER");
    if (!token)
        token = token_in_cookie(exchange);
    if (token)
        return (Caller){CALLER_TOKEN, .key = grant_key(GRANT_TOKEN, token)};
    if (*user)
        return (Caller){CALLER_USER, user, .key = grant_key(GRANT_USER, user)};
    if (exchange->deployment->is_public)
        return (Caller){.kind = CALLER_ADMITTED};
    return (Caller){.kind = is_local(exchange) ? CALLER_LOCAL : CALLER_STRANGER};
}

uint64_t exchange_client(const Exchange *exchange)
{
    Caller caller = exchange_identify(exchange);
    if (caller.kind == CALLER_LOCAL)
        return 0;
    return hash_string(hash_bytes(0, &caller.key, sizeof caller.key), exchange_variable(exchange, "REMOTE_ADDR"));
}

/* A NULL token removes it. Without a Path, it goes to all that lies beside /session, whatever the prefix. */
static void set_cookie(Exchange *exchange, const char *token)
{
    exchange_add_header(exchange, "Set-Cookie",
                        arena_printf(exchange->arena, "%s=%s; Max-Age=%d; HttpOnly; SameSite=Lax%s",
                                     cookie_name(exchange), token ? token : "", token ? COOKIE_SECONDS : 0,
                                     g_str_has_prefix(exchange->base_url, "https:") ? "; Secure" : ""));
}

void serve_session(Exchange *exchange)
{
    if (g_str_equal(exchange->method, "DELETE")) {
        set_cookie(exchange, NULL);
        exchange->status = 204;
        exchange_finish(exchange);
        return;
    }
    const char *token = token_in_header(exchange);
    bool is_signing_in = g_str_equal(exchange->method, "POST");
    g_autoptr(GError) error = NULL;
    exchange->caller = exchange_identify(exchange);
    if (is_signing_in && !token)
        exchange->caller = (Caller){.kind = CALLER_TOKEN}; /* which no grant has */
    if (!query_admit(exchange->worker, &exchange->caller, &error)) {
        if (error->code == ERROR_UNAUTHORIZED && !is_signing_in && !token && token_in_cookie(exchange))
            set_cookie(exchange, NULL);
        exchange_fail_with(exchange, error);
        return;
    }
    if (is_signing_in)
        set_cookie(exchange, token);
    bool has_token = exchange->caller.kind == CALLER_TOKEN;
    json_t *name = value_of_string(has_token ? exchange->worker->grant : exchange->caller.name);
    value_reply(&exchange->reply, json_pack("{so sb}", "name", name, "signed_in", has_token));
    exchange_finish(exchange);
}
