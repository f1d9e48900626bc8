/* `refdex up` as a long-running service. */
#include "api/http/turn.h"
#include "tests/support/hosting.h"

static const char *definition_url(const Server *server)
{
    return text_of("%s/api/v1/definitions?name=x&format=grep", server->url);
}

static bool answers(const Server *server)
{
    return g_str_equal(http_get("%s", definition_url(server)).body, "a.c:1:5:int x;\n");
}

static GPid start_request(const Server *server, const char *output)
{
    return start(ARGUMENTS("curl", "-sS", "--noproxy", "*", definition_url(server)), scratch_path(output));
}

/* Every request that reads text then waits, like a costly one, until the session commits. */
static Database *hold_texts(void)
{
    Database *session = session_on(own_database());
    session_run(session, "BEGIN; LOCK refdex.chunks");
    return session;
}

TEST(up_restarts_each_part_that_is_killed)
{
    write_file("tree/a.c", "int x;\n");
    Server *server = server_start(ARGUMENTS(REFDEX, "up", scratch_path("tree")), scratch_path("state"));
    const char *const parts[] = {"refdex-api", "nginx", "postgres"};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        pid_t old = child_named(server->pid, parts[i]), new;
        ck_assert_int_ne(old, 0);
        kill(old, SIGKILL);
        await((new = child_named(server->pid, parts[i])) && new != old);
        await(answers(server));
    }

    /* While up cannot act, PostgreSQL stays down. */
    kill(server->pid, SIGSTOP);
    kill(child_named(server->pid, "postgres"), SIGINT);
    await(!child_named(server->pid, "postgres"));
    HttpReply down = http_get("%s", definition_url(server));
    ck_assert_int_eq(down.status, 503);
    ck_assert_pstr_eq(http_header(down, "Retry-After"), "1");
    ck_assert_int_eq(http_get("%s/api/v1/health", server->url).status, 503);
    kill(server->pid, SIGCONT);
    await(answers(server));
    assert_contains(read_file(server->output), "\"level\":\"error\"");
    ck_assert_int_eq(server_stop(server, SIGTERM), 0);
}

TEST(a_reload_finishes_requests_and_keeps_the_old_settings_if_the_new_are_bad)
{
    own_project("one", "int x;\n");
    write_file("settings", "");
    Server *server = own_server(ARGUMENTS("--settings", scratch_path("settings")));
    Database *session = hold_texts();
    GPid request = start_request(server, "answer");
    await(session_number(session, WAITING_FOR_LOCKS) == 1);

    write_file("settings", "# as Notepad saves it\r\nhunter2\r\n");
    kill(server->pid, SIGHUP);
    await(strstr(read_file(server->output), "not reloaded: line 2 of"));
    assert_lacks(read_file(server->output), "hunter2");

    HttpRequest chat = {text_of("%s/chat/mattermost", server->url), .body = "token=hunter2&text=help",
                        .headers = ARGUMENTS("Authorization: Token hunter2")};
    ck_assert_int_eq(http_send(chat).status, 404);
    write_file("settings", "\xEF\xBB\xBFREFDEX_MATTERMOST_SECRET=\"hunter2\"\r\nREFDEX_MATTERMOST_PROJECTS = one");
    kill(server->pid, SIGHUP);
    await(http_send(chat).status == 200);
    session_run(session, "COMMIT");
    ck_assert_int_eq(wait_for(request), 0);
    ck_assert_str_eq(read_file(scratch_path("answer")), "a.c:1:5:int x;\n");
    ck_assert_int_eq(server_stop(server, SIGTERM), 0);
}

TEST(slow_requests_leave_threads_for_quick_ones)
{
    enum { SLOW_REQUESTS = 34 }; /* more than any machine has threads for by default */
    own_project("one", "int x;\n");
    Server *server = own_server(ARGUMENTS(NULL));
    Database *session = hold_texts();
    GPid requests =
        start(ARGUMENTS("curl", "-sS", "--noproxy", "*", "--no-progress-meter", "--parallel", "--parallel-immediate",
                        text_of("%s#[1-%d]", definition_url(server), SLOW_REQUESTS)),
              scratch_path("answers"));
    await(session_number(session, WAITING_FOR_LOCKS) == SLOW_REQUESTS);
    ck_assert_int_eq(http_get("%s/api/v1/projects", server->url).status, 200);
    session_run(session, "COMMIT");
    ck_assert_int_eq(wait_for(requests), 0);
    ck_assert_int_eq(server_stop(server, SIGTERM), 0);
}

TEST(a_client_with_many_slow_requests_is_refused_and_another_is_not)
{
    own_project("one", "int x;\n");
    Server *server = own_server(ARGUMENTS("--public"));
    Database *session = hold_texts();
    GPid requests = start(ARGUMENTS("curl", "-sS", "--noproxy", "*", "--no-progress-meter", "--parallel",
                                    "--parallel-immediate", text_of("%s#[1-%d]", definition_url(server), CLIENT_SHARE)),
                          scratch_path("answers"));
    HttpRequest quick = {text_of("%s/api/v1/projects", server->url), .source = "127.0.0.1"};
    await(http_send(quick).status == 429);
    quick.source = "127.0.0.2";
    ck_assert_int_eq(http_send(quick).status, 200);
    session_run(session, "COMMIT");
    ck_assert_int_eq(wait_for(requests), 0);
    assert_lacks(read_file(scratch_path("answers")), "429");
    await(answers(server));
    ck_assert_int_eq(server_stop(server, SIGTERM), 0);
}

TEST(requests_past_the_rate_are_refused_and_the_rest_are_counted)
{
    Server *server = own_server(ARGUMENTS("--rate", "1"));
    HttpReply reply;
    int answered = 0;
    while ((reply = http_get("%s/api/v1/projects", server->url)).status == 200)
        ck_assert_int_lt(++answered, 1000);
    ck_assert_int_eq(reply.status, 429);
    ck_assert_pstr_eq(http_header(reply, "Retry-After"), "1");
    ck_assert_int_eq(json_integer_value(json_at(reply.json, "status")), 429);

    HttpRequest other = {text_of("%s/api/v1/metrics", server->url), .source = "127.0.0.2"};
    await(strstr(http_send(other).body,
                 text_of("refdex_requests_total{endpoint=\"projects\",status=\"200\"} %d\n", answered)));
    ck_assert_int_eq(server_stop(server, SIGTERM), 0);
}

TEST(a_password_that_spoils_the_connection_string_is_not_printed)
{
    const char *const strings[] = {"postgresql://me:hunter%zz@localhost/db", "postgresql://me:x@hunter@localhost/db",
                                   "postgresql://me:hunter/x@localhost/db", "password=x hunter"};
    const char *const commands[][2] = {{REFDEX, "status"}, {REFDEX "-api", NULL}};
    for (size_t i = 0; i < G_N_ELEMENTS(strings); i++) {
        for (size_t k = 0; k < G_N_ELEMENTS(commands); k++) {
            Run done = run(ARGUMENTS("env", text_of("REFDEX_DB=%s", strings[i]), commands[k][0], commands[k][1]));
            ck_assert_int_ne(done.status, 0);
            assert_contains(done.err, "percent-encode a password");
            assert_lacks(done.err, "hunter");
        }
    }
}

TEST(up_serves_tls_and_takes_a_new_certificate_on_reload)
{
    write_certificate();
    Server *server = own_server(ARGUMENTS("--tls-certificate", scratch_path("certificate.pem"), "--tls-key",
                                          scratch_path("key.pem"), "--public-url", "https://code.example"));
    await(strstr(read_file(server->output), "curl 'https://code.example/api/v1/projects'"));
    HttpRequest request = {text_of("%s/api/v1/health", server->url), .authority = scratch_path("certificate.pem")};
    assert_contains(request.url, "https://");
    ck_assert_int_eq(http_send(request).status, 200);

    write_file("key.pem", "not a key");
    kill(server->pid, SIGHUP);
    await(strstr(read_file(server->output), "not reloaded"));
    ck_assert_int_eq(http_send(request).status, 200);
    write_certificate();
    ck_assert_int_eq(http_send(request).status, 0);
    kill(server->pid, SIGHUP);
    await(http_send(request).status == 200);
    ck_assert_int_eq(server_stop(server, SIGTERM), 0);
}

TEST(up_watches_beside_serving_and_the_service_is_not_root_on_the_users_database)
{
    write_file("tree/a.c", "int y;\n");
    Server *server = own_server(ARGUMENTS(scratch_path("tree"), "--watch"));
    const char *status = read_file(text_of("/proc/%d/status", child_named(server->pid, "refdex-api")));
    assert_contains(status, "Uid:");
    assert_lacks(status, "Uid:\t0\t");
    write_file("tree/a.c", "int x;\n");
    await(answers(server));
    ck_assert_int_eq(server_stop(server, SIGTERM), 0);
}
