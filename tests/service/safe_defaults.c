/* Who can reach what, and nginx's own answers. */
#include "cli/cluster.h"
#include "common/database.h"
#include "tests/support/service.h"

#include <sys/stat.h>

static const struct {
    const char *host;
    long status;
} hosts[] = {
    {"localhost", 200},
    {"LOCALHOST:8080", 200},
    {"127.0.0.1:1", 200},
    {"[::1]:8080", 200},
    {"evil.example", 403},
    {"localhost.evil.example", 403},
    {"127.0.0.1.evil.example", 403},
};

TEST_EACH(only_a_loopback_host_is_answered, hosts)
{
    HttpReply reply =
        http_send((HttpRequest){"/api/v1/projects", .headers = ARGUMENTS(text_of("Host: %s", hosts[_i].host))});
    ck_assert_int_eq(reply.status, hosts[_i].status);
    ck_assert_ptr_nonnull(reply.json);
}

TEST(no_other_origin_may_read_an_answer)
{
    const char *const *headers = ARGUMENTS("Origin: http://evil.example", "Access-Control-Request-Method: GET");
    HttpReply reply = http_send((HttpRequest){"/api/v1/projects", .headers = headers});
    ck_assert_ptr_null(strcasestr(reply.headers, "Access-Control"));
    reply = http_send((HttpRequest){"/api/v1/projects", .method = "OPTIONS", .headers = headers});
    ck_assert_int_eq(reply.status, 405);
    ck_assert_ptr_null(strcasestr(reply.headers, "Access-Control"));
}

TEST(the_errors_of_nginx_are_problems)
{
    g_autofree char *long_text = g_strnfill(40000, 'x');
    const struct {
        HttpRequest request;
        long status;
    } errors[] = {
        {{.url = "/nothing.html"}, 404},
        {{.url = "/problem/500"}, 404},
        {{.url = "/api/../../etc/passwd"}, 400},
        {{.url = "/api/v1/%zz"}, 400},
        {{.url = "/api/v1/health", .method = "TRACE"}, 405},
        {{.url = "/api/v1/impact", .body = "", .headers = ARGUMENTS("Content-Length: 99999999")}, 413},
        {{.url = text_of("/api/v1/references?name=%s", long_text)}, 414},
        {{.url = "/api/v1/health", .headers = ARGUMENTS(text_of("Cookie: %s", long_text))}, 431},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(errors); i++) {
        HttpReply reply = http_send(errors[i].request);
        ck_assert_int_eq(reply.status, errors[i].status);
        ck_assert_pstr_eq(http_header(reply, "Content-Type"), "application/problem+json");
        ck_assert_int_eq(json_integer_value(json_at(reply.json, "status")), errors[i].status);
    }
}

TEST(the_database_is_durable_and_only_on_a_private_socket)
{
    static const Statement settings = {"test_settings",
                                       "SELECT concat_ws(' ', current_setting('listen_addresses') = '',"
                                       " current_setting('fsync'), current_setting('synchronous_commit'))"};
    g_autoptr(Database) database = database_new(shared_server()->database);
    g_autoptr(Rows) rows = database_query(database, &settings, NO_VALUES, NULL);
    ck_assert_str_eq(rows_string(rows, 0, 0), "t on on");
    struct stat status;
    ck_assert(stat(text_of("%s/postgresql", shared_server()->state), &status) == 0 && (status.st_mode & 0077) == 0);
}

TEST(the_service_logs_in_as_a_role_that_cannot_write)
{
    static const Statement readers = {"test_readers",
                                      "SELECT FROM pg_stat_activity WHERE usename = '" CLUSTER_READER "'"};
    ck_assert_int_eq(http_get("/api/v1/projects").status, 200);
    g_autoptr(Database) owner = database_new(shared_server()->database);
    g_autoptr(Rows) rows = database_query(owner, &readers, NO_VALUES, NULL);
    ck_assert_int_gt(rows_count(rows), 0);

    g_autoptr(Database) reader = database_new(text_of("%s user=" CLUSTER_READER, shared_server()->database));
    g_autoptr(GError) error = NULL;
    ck_assert(!database_script(reader, "BEGIN READ WRITE; DELETE FROM refdex.versions", &error));
    assert_contains(error->message, "permission denied");
}
