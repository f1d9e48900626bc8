/* What the SDKs' clients never send. tests/clients/ has those clients use the tools. */
#include "tests/support/hosting.h"

#define RPC(rest) "{\"jsonrpc\": \"2.0\", " rest "}"
#define META(version)                                                                                                  \
    "\"_meta\": {\"io.modelcontextprotocol/protocolVersion\": \"" version "\", "                                       \
    "\"io.modelcontextprotocol/clientCapabilities\": {}}"
#define NEW(method, more) RPC("\"id\": 1, \"method\": \"" method "\", \"params\": {" more META("2026-07-28") "}")
#define NEW_HEADER "MCP-Protocol-Version: 2026-07-28"
#define PING RPC("\"id\": \"a\", \"method\": \"ping\"")
#define NOTIFICATION RPC("\"method\": \"notifications/initialized\"")

static const struct {
    const char *body, *headers[4];
    long status;
    const char *part;
} posts[] = {
    {PING, {NULL}, 200, "{\"jsonrpc\":\"2.0\",\"id\":\"a\",\"result\":{}}"},
    {NOTIFICATION, {NULL}, 202, ""},
    {"[" NOTIFICATION "," PING "]", {NULL}, 200, "[{\"jsonrpc\":\"2.0\",\"id\":\"a\",\"result\":{}}]"},
    {"[" PING "]", {"MCP-Protocol-Version: 2025-06-18"}, 400, "-32600"},
    {"[]", {NULL}, 400, "-32600"},
    {"{\"id\": 1, \"method\": \"ping\"}", {NULL}, 400, "-32600"},
    {"{\"jsonrpc\": \xff", {NULL}, 400, "\"id\":null,\"error\":{\"code\":-32700"},
    {PING, {"Origin: https://elsewhere.example"}, 403, "\"jsonrpc\":\"2.0\""},
    {PING, {"MCP-Protocol-Version: 1999-01-01"}, 400, "-32022"},
    {RPC("\"id\": 1, \"method\": \"initialize\", \"params\": {\"protocolVersion\": \"2025-03-26\"}"),
     {NULL},
     200,
     "\"protocolVersion\":\"2025-03-26\""},
    {RPC("\"id\": 1, \"method\": \"initialize\", \"params\": {\"protocolVersion\": \"2026-07-28\"}"),
     {NULL},
     200,
     "\"protocolVersion\":\"2025-11-25\""},
    {RPC("\"id\": 1, \"method\": \"prompts/list\""), {NULL}, 200, "-32601"},
    {RPC("\"id\": 1, \"method\": \"tools/call\", \"params\": {\"name\": \"nothing\"}"), {NULL}, 200, "-32602"},
    {NEW("server/discover", ""),
     {NEW_HEADER, "Mcp-Method: server/discover"},
     200,
     "\"supportedVersions\":[\"2026-07-28\""},
    {NEW("tools/list", ""),
     {NEW_HEADER, "Mcp-Method: tools/list"},
     200,
     "\"cacheScope\":\"public\",\"resultType\":\"complete\""},
    {NEW("tools/list", ""), {NEW_HEADER}, 400, "-32020"},
    {NEW("tools/list", ""), {"Mcp-Method: tools/list"}, 400, "-32020"},
    {NEW("prompts/list", ""), {NEW_HEADER, "Mcp-Method: prompts/list"}, 404, "-32601"},
    {NEW("tools/call", "\"name\": \"read_file\", "),
     {NEW_HEADER, "Mcp-Method: tools/call", "Mcp-Name: list_files"},
     400,
     "-32020"},
    {NEW("tools/call", "\"name\": \"read_file\", "),
     {NEW_HEADER, "Mcp-Method: tools/call", "Mcp-Name: =?base64?cmVhZF9maWxl?="},
     200,
     "\"text\":\"read_file needs file\"}],\"isError\":true"},
    {PING, {NEW_HEADER, "Mcp-Method: ping"}, 400, "-32602"},
    {RPC("\"id\": 1, \"method\": \"tools/list\", \"params\": {" META("2099-01-01") "}"),
     {"MCP-Protocol-Version: 2099-01-01", "Mcp-Method: tools/list"},
     400,
     "\"requested\":\"2099-01-01\""},
};

TEST_EACH(each_message_gets_the_reply_of_its_generation, posts)
{
    HttpReply reply = http_send((HttpRequest){"/mcp", .headers = posts[_i].headers, .body = posts[_i].body});
    ck_assert_msg(reply.status == posts[_i].status, "%ld %s", reply.status, reply.body);
    assert_contains(reply.body, posts[_i].part);
    ck_assert(reply.status == 202 ? reply.size == 0 : reply.json != NULL);
}

TEST(mcp_has_no_stream)
{
    HttpReply reply = http_get("/mcp");
    ck_assert_int_eq(reply.status, 405);
    ck_assert_str_eq(http_header(reply, "Allow"), "POST");
    ck_assert_ptr_nonnull(json_at(reply.json, "error.code"));
}

TEST(tools_see_what_the_token_may)
{
    own_project("open", "int shown_name;\n");
    own_project("vault", "int hidden_name;\n");
    const char *token = own_refdex(ARGUMENTS("token", "add", "assistant", "--project", "open"));
    Server *server = own_server(ARGUMENTS(NULL));
    HttpRequest request = {text_of("%s/mcp", server->url),
                           .body = RPC("\"id\": 1, \"method\": \"tools/call\", \"params\": "
                                       "{\"name\": \"search_code\", \"arguments\": {\"query\": \"_name\"}}")};
    ck_assert_int_eq(http_send(request).status, 401);
    request.headers = ARGUMENTS(text_of("Authorization: Bearer %s", token));
    HttpReply reply = http_send(request);
    assert_contains(reply.body, "1 line in 1 file\\na.c\\n1: int shown_name;");
    ck_assert_int_eq(server_stop(server, SIGTERM), 0);
}
