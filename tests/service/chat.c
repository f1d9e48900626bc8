#include "tests/support/service.h"

#include <sodium.h>

#define SECRET "a secret of the test"
#define PUBLIC_URL "https://code.example.org/refdex"

static unsigned char public_key[crypto_sign_PUBLICKEYBYTES], private_key[crypto_sign_SECRETKEYBYTES];
static Server *server;

static const char *hex_of(const unsigned char *bytes, size_t size)
{
    return sodium_bin2hex(keep(g_malloc(2 * size + 1), g_free), 2 * size + 1, bytes, size);
}

static void start_server(const char *secret, const char *projects)
{
    ck_assert(sodium_init() >= 0);
    crypto_sign_keypair(public_key, private_key);
    g_setenv("REFDEX_SLACK_SECRET", secret, true);
    g_setenv("REFDEX_MATTERMOST_SECRET", secret, true);
    g_setenv("REFDEX_DISCORD_SECRET", *secret ? hex_of(public_key, sizeof public_key) : "", true);
    g_setenv("REFDEX_SLACK_PROJECTS", projects, true);
    g_setenv("REFDEX_MATTERMOST_PROJECTS", projects, true);
    g_setenv("REFDEX_DISCORD_PROJECTS", projects, true);
    server = server_start(ARGUMENTS(REFDEX, "up", "--db", shared_server()->database, "--public-url", PUBLIC_URL),
                          scratch_path("state"));
}

static void start_with_tree(void)
{
    g_autoptr(GString) calls = g_string_new("#include \"a.h\"\n");
    for (int i = 0; i < 8; i++)
        g_string_append_printf(calls, "static int caller%d(void) { return twice(%d) < 2 && twice(1); } /* 😀😀😀 */\n",
                               i, i);
    for (int i = 0; i < 30; i++)
        write_file(text_of("tree/uses%d.txt", i), calls->str);
    write_file("tree/uses.c", calls->str);
    write_file("tree/a.h", "int twice(int x);\n");
    write_file("tree/a.c", "int twice(int x)\n{\n    return x << 1; /* ``` @everyone <!channel> <@123> */\n}\n");
    index_tree(NULL);
    write_file("other/b.c", "int hidden_name(void) { return 0; }\n");
    ck_assert_int_eq(refdex("index", scratch_path("other"), "--project", text_of("%s-other", project()), NULL).status,
                     0);
    start_server(SECRET, text_of("gone, %s", project()));
}

static HttpReply post(const char *platform, const char *body, const char *const *headers)
{
    return http_send((HttpRequest){text_of("%s/chat/%s", server->url, platform), .headers = headers, .body = body});
}

static const char *timestamp(int age)
{
    return text_of("%" G_GINT64_FORMAT, g_get_real_time() / G_USEC_PER_SEC - age);
}

static const char *form_of(const char *text)
{
    return text_of("command=%%2Fcode&text=%s", (char *)keep(g_uri_escape_string(text, NULL, false), g_free));
}

static HttpReply post_to_slack(const char *secret, int age, const char *signed_body, const char *body)
{
    const char *time = timestamp(age);
    g_autofree char *signature = g_compute_hmac_for_string(G_CHECKSUM_SHA256, (const guchar *)secret, strlen(secret),
                                                           text_of("v0:%s:%s", time, signed_body), -1);
    return post(
        "slack", body,
        ARGUMENTS(text_of("X-Slack-Request-Timestamp: %s", time), text_of("X-Slack-Signature: v0=%s", signature)));
}

static HttpReply post_to_discord(int age, const char *signed_body, const char *body)
{
    const char *time = timestamp(age), *text = text_of("%s%s", time, signed_body);
    unsigned char signature[crypto_sign_BYTES];
    crypto_sign_detached(signature, NULL, (const unsigned char *)text, strlen(text), private_key);
    return post("discord", body,
                ARGUMENTS(text_of("X-Signature-Timestamp: %s", time), "Content-Type: application/json",
                          text_of("X-Signature-Ed25519: %s", hex_of(signature, sizeof signature))));
}

static const char *text_at(HttpReply reply, const char *path)
{
    ck_assert_msg(reply.status == 200 && json_is_string(json_at(reply.json, path)), "%ld %s", reply.status, reply.body);
    return json_string_value(json_at(reply.json, path));
}

static long utf16_length(const char *text)
{
    long length;
    g_free(g_utf8_to_utf16(text, -1, NULL, &length, NULL));
    return length;
}

static const char *ask_slack(const char *text, const char *audience)
{
    HttpReply reply = post_to_slack(SECRET, 0, form_of(text), form_of(text));
    ck_assert_str_eq(text_at(reply, "response_type"), audience);
    ck_assert(json_is_true(json_at(reply.json, "blocks.0.text.verbatim")));
    return text_at(reply, "blocks.0.text.text");
}

TEST(slack_answers_what_is_signed_and_fresh)
{
    start_with_tree();
    const char *form = form_of("def twice");
    ck_assert_int_eq(post_to_slack(SECRET, 250, form, form).status, 200);
    ck_assert_int_eq(post_to_slack("another secret", 0, form, form).status, 401);
    ck_assert_int_eq(post_to_slack(SECRET, 0, form_of("help"), form).status, 401);
    ck_assert_int_eq(post_to_slack(SECRET, 310, form, form).status, 401);
    ck_assert_int_eq(post_to_slack(SECRET, -400, form, form).status, 401);
    ck_assert_int_eq(post("slack", form, NULL).status, 401);
    HttpReply probe = post("slack", "ssl_check=1&token=x", NULL);
    ck_assert(probe.status == 200 && probe.size == 0);
    ck_assert_int_eq(post("slack", keep(g_strnfill(100000, 'x'), g_free), NULL).status, 413);

    const char *message = ask_slack("def `twice`", "in_channel");
    assert_contains(message, "return x &lt;&lt; 1;");
    assert_contains(
        message, text_of("<" PUBLIC_URL "/?view=file&amp;project=%s&amp;version=current&amp;file=a.c#1|", project()));
    assert_lacks(message, "<!channel>");
    assert_lacks(message, "/* ```");
    assert_contains(ask_slack("callers twice", "in_channel"), "in caller0()");
    assert_contains(ask_slack("find “x &lt;&lt; 1”", "in_channel"), "1 line in 1 file");

    message = ask_slack("find twice", "in_channel");
    ck_assert(utf16_length(message) > 2000 && utf16_length(message) <= 3000);
    assert_contains(message, " of 250 lines. <" PUBLIC_URL "/?view=search&amp;q=twice|See all>");

    assert_contains(ask_slack("help", "ephemeral"), "/code callers NAME");
    assert_contains(ask_slack("def twise", "ephemeral"), "Near names: `twice`");
    assert_contains(ask_slack("find /(/", "ephemeral"), "q is wrong");
    assert_lacks(ask_slack("&lt;!here&gt;", "ephemeral"), "<!here>");
    ck_assert_int_eq(server_stop(server, SIGTERM), 0);
}

static HttpReply post_to_mattermost(const char *in_header, const char *in_form, const char *text)
{
    return post("mattermost", text_of("token=%s&%s", in_form, form_of(text)),
                in_header ? ARGUMENTS(text_of("Authorization: Token %s", in_header)) : NULL);
}

TEST(mattermost_needs_its_token_and_sees_only_its_projects)
{
    start_with_tree();
    HttpReply reply = post_to_mattermost(SECRET, SECRET, "refs twice path:a.c");
    assert_contains(text_at(reply, "text"), "1: int twice(int x)");
    ck_assert_str_eq(text_at(reply, "response_type"), "in_channel");
    ck_assert(json_is_true(json_at(reply.json, "skip_slack_parsing")));
    ck_assert_int_eq(post_to_mattermost(NULL, SECRET, "help").status, 200);
    ck_assert_int_eq(post_to_mattermost(NULL, "", "help").status, 401);
    ck_assert_int_eq(post_to_mattermost(SECRET, "wrong", "help").status, 401);
    ck_assert_int_eq(post_to_mattermost(SECRET "x", SECRET, "help").status, 401);

    const char *message = text_at(post_to_mattermost(SECRET, SECRET, "def hidden_nam"), "text");
    ck_assert_str_eq(message, "**No match**\n");
    assert_contains(text_at(post_to_mattermost(SECRET, SECRET, "find hidden_name"), "text"), "No match");
    reply = post_to_mattermost(SECRET, SECRET, text_of("def hidden_name project:%s-other", project()));
    assert_lacks(text_at(reply, "text"), "return 0");
    ck_assert_str_eq(text_at(reply, "response_type"), "ephemeral");
    ck_assert_int_eq(server_stop(server, SIGTERM), 0);
}

static HttpReply ask_discord(int type, const char *subcommand, const char *value)
{
    const char *body =
        text_of("{\"type\": %d, \"data\": {\"name\": \"code\", \"options\": [{\"type\": 1, \"name\": \"%s\", "
                "\"options\": [{\"type\": 3, \"name\": \"name\", \"value\": \"%s\", \"focused\": %s}]}]}}",
                type, subcommand, value, type == 4 ? "true" : "false");
    return post_to_discord(0, body, body);
}

TEST(discord_answers_what_is_signed_and_fresh)
{
    start_with_tree();
    const char *ping = "{\"type\": 1}";
    ck_assert_str_eq(post_to_discord(0, ping, ping).body, "{\"type\":1}\n");
    ck_assert_int_eq(post_to_discord(0, "{\"type\": 2}", ping).status, 401);
    ck_assert_int_eq(post_to_discord(310, ping, ping).status, 401);
    ck_assert_int_eq(post("discord", ping, ARGUMENTS("X-Signature-Timestamp: 1", "X-Signature-Ed25519: zz")).status,
                     401);
    ck_assert_int_eq(post_to_discord(0, "[", "[").status, 400);

    HttpReply reply = ask_discord(2, "def", "twice");
    ck_assert_int_eq(json_integer_value(json_at(reply.json, "type")), 4);
    assert_contains(reply.body, "\"allowed_mentions\":{\"parse\":[]}");
    assert_contains(text_at(reply, "data.content"), "return x << 1;");
    assert_lacks(text_at(reply, "data.content"), "@everyone");
    const char *message = text_at(ask_discord(2, "find", "twice"), "data.content");
    ck_assert(utf16_length(message) > 1500 && utf16_length(message) <= 2000);
    assert_contains(message, "[See all](" PUBLIC_URL "/?view=search&q=twice)");
    ck_assert(json_integer_value(json_at(ask_discord(2, "help", "").json, "data.flags")) & 64);

    ck_assert_str_eq(text_at(ask_discord(4, "def", "twi"), "data.choices.0.value"), "twice");
    assert_contains(ask_discord(4, "def", "hidden_").body, "\"choices\":[]");
    assert_contains(ask_discord(4, "def", "").body, "\"choices\":[]");
    ck_assert_int_eq(server_stop(server, SIGTERM), 0);
}

static const char *const half_settings[][2] = {{SECRET, " , "}, {"", "a-project"}};

TEST_EACH(chat_is_off_without_both_a_secret_and_projects, half_settings)
{
    start_server(half_settings[_i][0], half_settings[_i][1]);
    const char *secret = half_settings[_i][0];
    HttpReply reply = post_to_slack(secret, 0, "text=help", "text=help");
    ck_assert_int_eq(reply.status, 404);
    assert_contains(reply.body, "REFDEX_SLACK_PROJECTS");
    ck_assert_int_eq(post_to_mattermost(NULL, secret, "help").status, 404);
    ck_assert_int_eq(post_to_discord(0, "{\"type\": 1}", "{\"type\": 1}").status, 404);
    ck_assert_int_eq(server_stop(server, SIGTERM), 0);
}
