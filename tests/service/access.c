/* Tokens, users, and what each may see. */
#include "api/endpoints.h"
#include "tests/support/hosting.h"

static HttpReply get_as(const Server *server, const char *header, const char *path)
{
    return http_send((HttpRequest){text_of("%s%s", server->url, path), .headers = ARGUMENTS(header)});
}

static const char *bearer(const char *token)
{
    return text_of("Authorization: Bearer %s", token);
}

static void index_two_projects(void)
{
    own_project("open", "int shared(void);\nint visible(void) { return shared(); }\n");
    own_project("vault", "int shared(void) { return 1; }\nint visible_classified(void) { return shared(); }\n");
}

TEST(the_first_token_closes_the_server_and_revoking_the_last_does_not_open_it)
{
    own_project("one", "int x;\n");
    Server *server = own_server(ARGUMENTS("--log", "all"));
    const char *path = "/api/v1/references?name=x";
    ck_assert_int_eq(get_as(server, "Authorization: Bearer of-another-service", path).status, 200);
    const char *tag = text_of("If-None-Match: %s", http_header(get_as(server, NULL, path), "ETag"));

    const char *token = own_refdex(ARGUMENTS("token", "add", "ci"));
    HttpReply refused = get_as(server, tag, path);
    ck_assert_int_eq(refused.status, 401);
    assert_contains(http_header(refused, "WWW-Authenticate"), "Bearer");
    HttpReply admitted = get_as(server, bearer(token), path);
    ck_assert_str_eq(places(admitted.json), "a.c:1");
    assert_lacks(tag, http_header(admitted, "ETag"));
    ck_assert_int_eq(get_as(server, bearer(text_of("%s0", token)), path).status, 401);
    const char *pair = text_of("anyone:%s", token),
               *basic = keep(g_base64_encode((const guchar *)pair, strlen(pair)), g_free);
    ck_assert_int_eq(get_as(server, text_of("Authorization: Basic %s", basic), path).status, 200);
    ck_assert_int_ne(run(ARGUMENTS(REFDEX, "token", "add", "ci", "--db", own_database())).status, 0);

    own_refdex(ARGUMENTS("token", "revoke", "ci"));
    ck_assert_int_eq(get_as(server, bearer(token), path).status, 401);
    ck_assert_int_eq(get_as(server, NULL, path).status, 401);
    ck_assert_int_eq(get_as(server, "X-Request-Id: last", "/api/v1/health").status, 200);
    assert_contains(own_refdex(ARGUMENTS("token", "list")), "revoked");

    const char *secret = strchr(token, '_') + 1;
    await(strstr(read_file(server->output), "\"request_id\":\"last\""));
    assert_contains(read_file(server->output),
                    "\"caller\":\"ci\",\"method\":\"GET\",\"path\":\"/api/v1/references\",\"status\":200");
    assert_lacks(read_file(server->output), secret);
    assert_lacks(read_file(server->output), "name=x");
    Run dump = run(ARGUMENTS("pg_dump", "--table=refdex.grants", own_database()));
    assert_contains(dump.out, "\tci\t");
    assert_lacks(dump.out, secret);
    ck_assert_int_eq(server_stop(server, SIGTERM), 0);
}

TEST(nothing_but_health_and_the_specification_answers_without_a_token)
{
    own_refdex(ARGUMENTS("token", "add", "closes"));
    Server *server = own_server(ARGUMENTS(NULL));
    for (const Endpoint *endpoint = endpoints; endpoint->name; endpoint++) {
        GString *url = g_string_new(text_of("%s/api/v1/%s?", server->url, endpoint->name));
        Parameters needed = endpoint->required | (endpoint->one_of & -endpoint->one_of);
        for (Parameter parameter = 0; parameter < PARAMETER_COUNT; parameter++)
            if (needed & PARAMETER_BIT(parameter))
                g_string_append_printf(url, "%s=x&", parameter_name(parameter));
        HttpReply reply = http_send(
            (HttpRequest){keep(g_string_free(url, false), g_free), .body = endpoint->takes_content ? "x" : NULL});
        bool is_open = g_str_equal(endpoint->name, "health") || g_str_has_prefix(endpoint->name, "openapi");
        ck_assert_msg(reply.status == (is_open ? 200 : 401), "%s gave %ld", endpoint->name, reply.status);
    }
    ck_assert_int_eq(get_as(server, NULL, "/source/api/v1/projects").status, 401);
    ck_assert_int_eq(http_send((HttpRequest){text_of("%s/mcp", server->url), .body = "{}"}).status, 401);
    ck_assert_int_eq(server_stop(server, SIGTERM), 0);
}

static const char *const probes[] = {
    "/api/v1/definitions?name=shared",
    "/api/v1/references?name=shared",
    "/api/v1/references?name=visible_clasified",
    "/api/v1/callers?name=shared",
    "/api/v1/symbol?name=shared",
    "/api/v1/symbols?q=visible",
    "/api/v1/search?text=return&format=grep",
    "/api/v1/unreferenced",
    "/api/v1/file?file=a.c",
    "/api/v1/file?file=a.c&project=open",
    "/api/v1/raw?file=a.c&project=vault",
    "/api/v1/references?name=shared&only=vault/a.c",
    "/api/v1/tree",
    "/api/v1/projects",
    "/api/v1/diagnostics",
    "/source/api/v1/projects",
    "/source/raw/vault/a.c",
};

TEST(a_hidden_project_is_like_one_that_does_not_exist)
{
    index_two_projects();
    const char *all = bearer(own_refdex(ARGUMENTS("token", "add", "all")));
    const char *limited = bearer(own_refdex(ARGUMENTS("token", "add", "limited", "--project", "open")));
    Server *server = own_server(ARGUMENTS(NULL));
    const char *seen[G_N_ELEMENTS(probes)];
    for (size_t i = 0; i < G_N_ELEMENTS(probes); i++) {
        get_as(server, all, probes[i]); /* fills the cache */
        seen[i] = get_as(server, limited, probes[i]).body;
    }
    assert_contains(get_as(server, all, probes[0]).body, "vault");
    assert_contains(get_as(server, all, "/api/v1/metrics").body, "vault");
    assert_lacks(get_as(server, limited, "/api/v1/metrics").body, "vault");
    json_t *page = get_as(server, all, "/api/v1/references?name=shared&limit=1").json;
    ck_assert_int_eq(get_as(server, all, json_string_value(json_at(page, "next"))).status, 200);
    ck_assert_int_eq(get_as(server, limited, json_string_value(json_at(page, "next"))).status, 410);

    own_refdex(ARGUMENTS("drop", "vault"));
    for (size_t i = 0; i < G_N_ELEMENTS(probes); i++)
        ck_assert_msg(g_str_equal(get_as(server, all, probes[i]).body, seen[i]), "%s: %.2000s", probes[i], seen[i]);
    ck_assert_int_eq(server_stop(server, SIGTERM), 0);
}

static HttpReply get_through(const Server *server, const char *proxy, const char *user)
{
    return http_send((HttpRequest){text_of("%s/api/v1/projects", server->url), .source = proxy,
                                   .headers = ARGUMENTS(text_of("X-Who: %s", user), "X-Forwarded-For: 127.0.0.2")});
}

TEST(a_user_name_counts_only_from_a_listed_proxy)
{
    index_two_projects();
    own_refdex(ARGUMENTS("user", "add", "admin"));
    Run by_socket = run(ARGUMENTS(REFDEX, "up", "--trusted-proxy", "127.0.0.2", "--listen", "unix:/nonexistent/socket",
                                  "--db", own_database()));
    assert_contains(by_socket.err, "needs --listen HOST:PORT");
    Server *server = own_server(ARGUMENTS("--trusted-proxy", "127.0.0.2", "--user-header", "X-Who"));
    assert_contains(get_through(server, "127.0.0.2", "admin").body, "vault");
    ck_assert_int_eq(get_through(server, "127.0.0.3", "admin").status, 401);
    ck_assert_int_eq(get_through(server, "127.0.0.2", "").status, 401);
    ck_assert_int_eq(get_through(server, "127.0.0.2", "guest").status, 403);
    /* A page that points its own name at the proxy's address can send any header. */
    HttpRequest rebound = {text_of("%s/api/v1/projects", server->url), .source = "127.0.0.2",
                           .headers = ARGUMENTS("X-Who: admin", "Host: page.example")};
    ck_assert_int_eq(http_send(rebound).status, 403);

    own_refdex(ARGUMENTS("user", "add", "*", "--project", "open"));
    json_t *projects = json_at(get_through(server, "127.0.0.2", "guest").json, "projects");
    ck_assert_uint_eq(json_array_size(projects), 1);
    ck_assert_str_eq(json_string_value(json_at(projects, "0.name")), "open");
    assert_contains(get_through(server, "127.0.0.2", "admin").body, "vault");
    own_refdex(ARGUMENTS("user", "revoke", "admin"));
    ck_assert_int_eq(get_through(server, "127.0.0.2", "admin").status, 403);
    ck_assert_int_eq(server_stop(server, SIGTERM), 0);
}

TEST(a_browser_keeps_its_token_in_a_cookie)
{
    const char *token = own_refdex(ARGUMENTS("token", "add", "reader"));
    Server *server = own_server(ARGUMENTS(NULL));
    HttpRequest sign_in = {text_of("%s/session", server->url), "POST", .headers = ARGUMENTS(bearer("wrong"))};
    ck_assert_int_eq(http_send(sign_in).status, 401);
    sign_in.headers = ARGUMENTS(bearer(token));
    const char *set = http_header(http_send(sign_in), "Set-Cookie");
    assert_contains(set, "HttpOnly; SameSite=Lax");
    const char *cookie = text_of("Cookie: other=1; %.*s; more=2", (int)strcspn(set, ";"), set);
    ck_assert_int_eq(get_as(server, cookie, "/api/v1/projects").status, 200);
    ck_assert_str_eq(json_string_value(json_at(get_as(server, cookie, "/session").json, "name")), "reader");
    assert_contains(http_header(http_send((HttpRequest){sign_in.url, .method = "DELETE"}), "Set-Cookie"),
                    "=; Max-Age=0");

    own_refdex(ARGUMENTS("token", "revoke", "reader"));
    ck_assert_int_eq(get_as(server, cookie, "/api/v1/projects").status, 401);
    ck_assert_int_eq(server_stop(server, SIGTERM), 0);

    /* Revoked tokens are no reason to listen beyond loopback, and --public needs none. */
    Run exposed = run(ARGUMENTS(REFDEX, "up", "--listen", "0.0.0.0:0", "--db", own_database()));
    assert_contains(exposed.err, "--public");
    server = own_server(ARGUMENTS("--public"));
    ck_assert_int_eq(get_as(server, NULL, "/api/v1/projects").status, 200);
    ck_assert_int_eq(get_as(server, bearer(token), "/api/v1/projects").status, 401);
    ck_assert_int_eq(server_stop(server, SIGTERM), 0);
}
