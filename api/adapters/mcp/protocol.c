/*
 * A client of the revisions up to 2025 shakes hands with `initialize`. One of 2026 names its version in every request,
 * and repeats the version, the method and the tool in headers. An error of the first kind travels in a 200.
 */
#include "api/adapters/mcp/protocol.h"

#include "api/adapters/call.h"
#include "api/render/values.h"

#define STATELESS_VERSION "2026-07-28"
#define META(key) "io.modelcontextprotocol/" key
#define MAX_BATCH 16
#define LIST_MILLISECONDS 3600000

#define INSTRUCTIONS                                                                                                   \
    "refdex is a compiler-exact index of C and C++ source trees, with text search over all their files. Prefer "       \
    "find_definition, find_references and find_related to search_code when you know a symbol's name. Paths start at "  \
    "a project's root, and lines at 1. Answers show the files as they were indexed, not later edits."

enum {
    RPC_PARSE_ERROR = -32700,
    RPC_INVALID_REQUEST = -32600,
    RPC_METHOD_NOT_FOUND = -32601,
    RPC_INVALID_PARAMS = -32602,
    RPC_HEADER_MISMATCH = -32020,
    RPC_UNSUPPORTED_VERSION = -32022,
};

/* Newest first. All but the first shake hands. */
static const char *const versions[] = {STATELESS_VERSION, "2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05", NULL};

typedef struct {
    const McpPost *post;
    json_t *id, *parameters;
    const char *method;
    bool is_stateless;
} Message;

static McpReply fail(json_t *id, int status, int code, const char *text)
{
    return (McpReply){status, json_pack("{ss sO? s{si so}}", "jsonrpc", "2.0", "id", id, "error", "code", code,
                                        "message", value_of_string(text))};
}

McpReply mcp_refuse(int status, const char *message)
{
    return fail(NULL, status, RPC_INVALID_REQUEST, message);
}

static json_t *server_value(void)
{
    return json_pack("{ss ss}", "name", "refdex", "version", REFDEX_VERSION);
}

static json_t *versions_value(void)
{
    json_t *value = json_array();
    for (const char *const *version = versions; *version; version++)
        json_array_append_new(value, json_string(*version));
    return value;
}

static McpReply succeed(const Message *message, json_t *result)
{
    if (message->is_stateless) {
        put(result, "resultType", json_string("complete"));
        put(result, "_meta", json_pack("{so}", META("serverInfo"), server_value()));
    }
    return (McpReply){200, json_pack("{ss sO so}", "jsonrpc", "2.0", "id", message->id, "result", result)};
}

/* For what is the same for every caller, and changes only with the program. */
static McpReply succeed_for_long(const Message *message, json_t *result)
{
    if (message->is_stateless) {
        put(result, "ttlMs", json_integer(LIST_MILLISECONDS));
        put(result, "cacheScope", json_string("public"));
    }
    return succeed(message, result);
}

/* A version that is not known is met with the newest that shakes hands. */
static McpReply initialize(const Message *message)
{
    const char *asked = string_at(message->parameters, "protocolVersion");
    const char *version = asked && g_strv_contains(versions + 1, asked) ? asked : versions[1];
    return succeed(message, json_pack("{ss s{s{}} so ss}", "protocolVersion", version, "capabilities", "tools",
                                      "serverInfo", server_value(), "instructions", INSTRUCTIONS));
}

static McpReply discover(const Message *message)
{
    return succeed_for_long(message, json_pack("{so s{s{}} ss}", "supportedVersions", versions_value(), "capabilities",
                                               "tools", "instructions", INSTRUCTIONS));
}

/* A mistake in the arguments is a result, so that the model reads it and tries again. */
static McpReply call_tool(const Message *message)
{
    const McpPost *post = message->post;
    const char *name = string_at(message->parameters, "name");
    const Tool *tool = name ? tool_find(name) : NULL;
    json_t *arguments = json_object_get(message->parameters, "arguments");
    if (!tool)
        return fail(message->id, 200, RPC_INVALID_PARAMS,
                    arena_printf(post->arena, "there is no tool '%.100s'; see tools/list", name ? name : ""));
    if (arguments && !json_is_object(arguments) && !json_is_null(arguments))
        return fail(message->id, 200, RPC_INVALID_PARAMS, "arguments must be an object");

    g_autoptr(GError) error = NULL;
    Request *request = tool_request(tool, post->arena, arguments, &error);
    bool has_failed = !request;
    const char *text = request ? post->run(post->data, tool, request, &has_failed) : error->message;
    return succeed(message, json_pack("{s[{ss so}] sb}", "content", "type", "text", "text", value_of_string(text),
                                      "isError", has_failed));
}

static McpReply dispatch(const Message *message)
{
    if (g_str_equal(message->method, "tools/call"))
        return call_tool(message);
    if (g_str_equal(message->method, "tools/list"))
        return succeed_for_long(message, tools_list());
    if (message->is_stateless && g_str_equal(message->method, "server/discover"))
        return discover(message);
    if (!message->is_stateless && g_str_equal(message->method, "initialize"))
        return initialize(message);
    if (!message->is_stateless && g_str_equal(message->method, "ping"))
        return succeed(message, json_object());
    return fail(message->id, message->is_stateless ? 404 : 200, RPC_METHOD_NOT_FOUND,
                arena_printf(message->post->arena, "there is no method '%.100s'", message->method));
}

/* A value that a header cannot carry as it is comes as =?base64?...?=. */
static bool header_equals(const char *header, const char *value)
{
    static const char start[] = "=?base64?";
    if (!header || !value || !g_str_has_prefix(header, start))
        return header && value && g_str_equal(header, value);
    g_autofree char *encoded = g_base64_encode((const guchar *)value, strlen(value));
    g_autofree char *wrapped = g_strconcat(start, encoded, "?=", NULL);
    return g_str_equal(header, wrapped);
}

static McpReply refuse_version(const Message *message, const char *version)
{
    McpReply reply = fail(message->id, 400, RPC_UNSUPPORTED_VERSION, "Unsupported protocol version");
    put(json_object_get(reply.body, "error"), "data",
        json_pack("{so so}", "supported", versions_value(), "requested", value_of_string(version)));
    return reply;
}

static McpReply answer_stateless(const Message *message, const json_t *meta)
{
    const McpPost *post = message->post;
    const char *version = string_at(meta, META("protocolVersion"));
    if (!version || !json_is_object(json_object_get(meta, META("clientCapabilities"))))
        return fail(message->id, 400, RPC_INVALID_PARAMS,
                    "params._meta needs " META("protocolVersion") " and " META("clientCapabilities"));
    if (!header_equals(post->version, version))
        return fail(message->id, 400, RPC_HEADER_MISMATCH, "MCP-Protocol-Version must repeat the version in _meta");
    if (!g_str_equal(version, STATELESS_VERSION))
        return refuse_version(message, version);
    if (!header_equals(post->method, message->method))
        return fail(message->id, 400, RPC_HEADER_MISMATCH, "Mcp-Method must repeat the method");
    if (g_str_equal(message->method, "tools/call") &&
        !header_equals(post->name, string_at(message->parameters, "name")))
        return fail(message->id, 400, RPC_HEADER_MISMATCH, "Mcp-Name must repeat the tool's name");
    return dispatch(message);
}

static McpReply answer_message(const McpPost *post, json_t *value)
{
    Message message = {post, json_object_get(value, "id"), json_object_get(value, "params"),
                       .method = string_at(value, "method")};
    bool has_id = json_is_string(message.id) || json_is_number(message.id);
    bool is_response = json_object_get(value, "result") || json_object_get(value, "error");
    if (g_strcmp0(string_at(value, "jsonrpc"), "2.0") != 0 || (message.method ? message.id && !has_id : !is_response) ||
        (message.parameters && !json_is_object(message.parameters) && !json_is_null(message.parameters)))
        return fail(has_id ? message.id : NULL, 400, RPC_INVALID_REQUEST, "this is not a JSON-RPC 2.0 message");
    if (!message.method || !message.id)
        return (McpReply){202, NULL};

    const json_t *meta = json_object_get(message.parameters, "_meta");
    bool is_handshake = g_str_equal(message.method, "initialize");
    message.is_stateless = json_object_get(meta, META("protocolVersion")) ||
                           (!is_handshake && g_strcmp0(post->version, STATELESS_VERSION) == 0);
    if (message.is_stateless)
        return answer_stateless(&message, meta);
    if (post->version && !is_handshake && !g_strv_contains(versions, post->version))
        return refuse_version(&message, post->version);
    return dispatch(&message);
}

/* Only one revision has batches, and it sends no version header. */
static McpReply answer_batch(const McpPost *post, const json_t *batch)
{
    if (post->version && !g_str_equal(post->version, "2025-03-26"))
        return mcp_refuse(400, "this protocol version has no batches");
    if (json_array_size(batch) == 0 || json_array_size(batch) > MAX_BATCH)
        return mcp_refuse(400, "a batch has 1 to " G_STRINGIFY(MAX_BATCH) " messages");
    json_t *replies = json_array();
    for (size_t i = 0; i < json_array_size(batch); i++) {
        McpReply reply = answer_message(post, json_array_get(batch, i));
        if (reply.body)
            json_array_append_new(replies, reply.body);
    }
    return json_array_size(replies) ? (McpReply){200, replies} : (McpReply){202, NULL};
}

McpReply mcp_answer(const McpPost *post, Span body)
{
    json_error_t problem;
    json_t *value = json_loadb(body.bytes, body.size, JSON_DECODE_ANY, &problem);
    if (!value)
        return fail(NULL, 400, RPC_PARSE_ERROR, arena_printf(post->arena, "the body is not JSON: %s", problem.text));
    return json_is_array(value) ? answer_batch(post, value) : answer_message(post, value);
}
