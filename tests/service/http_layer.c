/* What other people's front-ends rely on: CORS, ETags, gzip and request ids. */
#include "tests/support/hosting.h"

#define LISTED "Origin: https://tools.example"

static HttpReply get_if_not(const char *url, const char *tag)
{
    return http_send((HttpRequest){url, .headers = ARGUMENTS(text_of("If-None-Match: %s", tag))});
}

TEST(an_etag_holds_until_the_answer_changes)
{
    write_file("tree/a.c", "int x;\n");
    index_tree(NULL);
    const char *const urls[] = {text_of("/api/v1/references?name=x&project=%s", project()),
                                text_of("/api/v1/projects?project=%s", project())};
    const char *tags[G_N_ELEMENTS(urls)];
    for (size_t i = 0; i < G_N_ELEMENTS(urls); i++) {
        tags[i] = http_header(http_get("%s", urls[i]), "ETag");
        HttpReply again = get_if_not(urls[i], text_of("\"other\", W/%s", tags[i]));
        ck_assert_int_eq(again.status, 304);
        ck_assert_uint_eq(again.size, 0);
        ck_assert_pstr_eq(http_header(again, "ETag"), tags[i]);
        ck_assert_pstr_eq(http_header(again, "Cache-Control"), "private, no-cache");
    }
    ck_assert_int_eq(get_if_not(text_of("%s&format=text", urls[0]), tags[0]).status, 200);
    ck_assert_ptr_null(http_header(ask("file", "file", "missing.c", NULL), "ETag"));

    write_file("tree/b.c", "extern int x;\n");
    index_tree(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(urls); i++)
        ck_assert_int_eq(get_if_not(urls[i], tags[i]).status, 200);
}

TEST(a_304_reads_no_text)
{
    write_file("tree/a.c", "int x;\n");
    index_tree(NULL);
    const char *url = text_of("/api/v1/file?file=a.c&project=%s", project());
    const char *tag = http_header(http_get("%s", url), "ETag");
    session_run(session_on(shared_server()->database), "BEGIN; LOCK refdex.chunks, refdex.documents");
    ck_assert_int_eq(get_if_not(url, tag).status, 304);
}

TEST(gzip_gives_the_same_answer_under_a_weak_etag)
{
    HttpReply plain = http_get("/api/v1/openapi.yaml");
    HttpReply packed = http_send((HttpRequest){"/api/v1/openapi.yaml", .takes_gzip = true});
    ck_assert_ptr_null(http_header(plain, "Content-Encoding"));
    ck_assert_pstr_eq(http_header(packed, "Content-Encoding"), "gzip");
    ck_assert(g_str_equal(packed.body, plain.body));
    ck_assert_str_eq(http_header(packed, "ETag"), text_of("W/%s", http_header(plain, "ETag")));
    assert_contains(http_header(packed, "Vary"), "Accept-Encoding");
}

TEST(listed_origins_can_read_answers_and_errors)
{
    Server *server =
        own_server(ARGUMENTS("--cors-origin", "HTTPS://Tools.example:443/", "--cors-origin", "http://b:81"));
    own_refdex(ARGUMENTS("token", "add", "closes"));
    const struct {
        const char *path, *header;
        long status;
    } answers[] = {{"health", NULL, 200},
                   {"health?x=1", NULL, 400},
                   {"projects", NULL, 401},
                   {"impact", "Content-Length: 99999999", 413}};
    for (size_t i = 0; i < G_N_ELEMENTS(answers); i++) {
        HttpReply reply = http_send((HttpRequest){text_of("%s/api/v1/%s", server->url, answers[i].path),
                                                  .headers = ARGUMENTS(LISTED, answers[i].header)});
        ck_assert_int_eq(reply.status, answers[i].status);
        ck_assert_pstr_eq(http_header(reply, "Access-Control-Allow-Origin"), "https://tools.example");
        assert_contains(http_header(reply, "Access-Control-Expose-Headers"), "Refdex-Truncated");
        assert_contains(http_header(reply, "Vary"), "Origin");
    }

    HttpRequest preflight = {text_of("%s/api/v1/impact", server->url), "OPTIONS",
                             .headers = ARGUMENTS(LISTED, "Access-Control-Request-Method: POST",
                                                  "Access-Control-Request-Headers: authorization")};
    HttpReply reply = http_send(preflight);
    ck_assert_int_eq(reply.status, 204);
    assert_contains(http_header(reply, "Access-Control-Allow-Methods"), "POST");
    ck_assert_pstr_eq(http_header(reply, "Access-Control-Allow-Headers"), "authorization");
    preflight.headers = ARGUMENTS(LISTED ".evil.example", "Access-Control-Request-Method: POST");
    ck_assert_ptr_null(strcasestr(http_send(preflight).headers, "Access-Control"));
    ck_assert_int_eq(server_stop(server, SIGTERM), 0);
}

TEST(the_public_url_is_a_welcome_host_and_starts_links)
{
    own_project("one", "int x;\n");
    Server *server = own_server(ARGUMENTS("--public-url", "https://Code.example/refdex/"));
    HttpRequest request = {text_of("%s/api/v1/references?name=x", server->url),
                           .headers = ARGUMENTS("Host: code.example")};
    assert_contains(http_send(request).body, "\"https://code.example/refdex/");
    request.headers = ARGUMENTS("Host: code-example");
    ck_assert_int_eq(http_send(request).status, 403);
    ck_assert_int_eq(server_stop(server, SIGTERM), 0);
}

TEST(the_front_end_is_served_under_a_strict_policy)
{
    HttpReply page = http_get("/?q=x");
    ck_assert_int_eq(page.status, 200);
    ck_assert_pstr_eq(http_header(page, "Content-Type"), "text/html; charset=utf-8");
    assert_contains(http_header(page, "Content-Security-Policy"), "default-src 'none'; script-src 'self';");
    ck_assert_int_eq(get_if_not("/", http_header(page, "ETag")).status, 304);
    ck_assert_int_eq(http_get("/nginx.conf").status, 404);
}

TEST(every_answer_has_a_request_id)
{
    const char *first = http_header(http_get("/api/v1/health"), "X-Request-Id");
    ck_assert_str_ne(first, http_header(http_get("/nothing"), "X-Request-Id"));
    HttpRequest request = {"/api/v1/health", .headers = ARGUMENTS("X-Request-Id: job-7")};
    ck_assert_pstr_eq(http_header(http_send(request), "X-Request-Id"), "job-7");
    request.headers = ARGUMENTS("X-Request-Id: <b>");
    assert_lacks(http_send(request).headers, "<b>");
}
