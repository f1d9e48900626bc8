/* /mcp: the protocol's Streamable HTTP transport, with plain JSON replies and no stream. */
#include "api/adapters/adapters.h"
#include "api/adapters/call.h"
#include "api/adapters/mcp/protocol.h"
#include "api/render/markdown.h"
#include "api/render/values.h"

#define MAX_MCP_BODY_BYTES (256 << 10)

static GString *ask(Exchange *exchange, const Tool *tool, Request *request, GError **error)
{
    if (!tool->describe) {
        MarkdownOptions options = {.markup = MARKUP_NONE};
        markdown_choose(request, &options, MAX_TOOL_CHARACTERS);
        return call_text(exchange, request, error);
    }
    const json_t *answer = call_json(exchange, request, error);
    GString *text = answer ? arena_new_string(exchange->arena, 0) : NULL;
    if (text)
        tool->describe(text, answer);
    return text;
}

static const char *run_tool(void *exchange, const Tool *tool, Request *request, bool *has_failed)
{
    g_autoptr(GError) error = NULL;
    const GString *text = ask(exchange, tool, request, &error);
    *has_failed = !text;
    return text ? text->str : call_explain(exchange, error);
}

static McpReply answer(Exchange *exchange)
{
    if (!exchange_has_welcome_origin(exchange))
        return mcp_refuse(403, "this Origin is not allowed; see --cors-origin");
    if (!g_str_equal(exchange->method, "POST")) {
        exchange_add_header(exchange, "Allow", "POST");
        return mcp_refuse(405, "messages are posted, and there is no stream or session");
    }
    g_autoptr(GError) error = NULL;
    Span body;
    if (!exchange_read_body(exchange, MAX_MCP_BODY_BYTES, &body, &error))
        return mcp_refuse(error->code == ERROR_TOO_LARGE ? 413 : 400, error->message);
    McpPost post = {
        .arena = exchange->arena,
        .version = exchange_header(exchange, "MCP-Protocol-Version"),
        .method = exchange_header(exchange, "Mcp-Method"),
        .name = exchange_header(exchange, "Mcp-Name"),
        .run = run_tool,
        .data = exchange,
    };
    return mcp_answer(&post, body);
}

void serve_mcp(Exchange *exchange)
{
    McpReply reply = answer(exchange);
    exchange->status = reply.status;
    if (reply.body)
        value_reply(&exchange->reply, reply.body);
    exchange_finish(exchange);
}
