/*
 * The first line chooses the reader: slack, mattermost, discord or mcp. Three lines of headers follow (for chat the
 * proof and the time; for MCP the version, method and name), and then the body. After the line
 * `opengrok` come its search fields, a line each.
 */
#include "api/adapters/chat/command.h"
#include "api/adapters/chat/platform.h"
#include "api/adapters/mcp/protocol.h"
#include "api/adapters/opengrok/lucene.h"
#include "api/render/values.h"
#include "api/search/clause.h"
#include "fuzz/targets.h"

enum { HEADERS = 3 };

/* A Discord key is 32 bytes in hex; for the others any text will do. No input is signed with it. */
#define SECRET "5866666666666666666666666666666666666666666666666666666666666667"

/* What a user typed may be quoted in the reply, and must stay text there. */
static void check_markup(Arena *arena, Markup markup, const char *text)
{
    GString *out = arena_new_string(arena, 0);
    markup_append_code(out, markup, span_of(text));
    require(g_utf8_validate_len(out->str, out->len, NULL));
    require(!strstr(out->str, "``") && !strchr(out->str, '\n') && !strstr(out->str, "<!"));
    for (const char *at = out->str; (at = strchr(at, '@')); at++)
        require(!g_ascii_isalpha(at[1]));
    markup_append_name(g_string_truncate(out, 0), markup, text, 20);
    require(g_utf8_validate_len(out->str, out->len, NULL) && !strchr(out->str, '\n'));
}

static void check_chat(Arena *arena, const Platform *platform, Delivery delivery)
{
    if (platform->is_probe)
        platform->is_probe(arena, delivery.body);
    /* Mattermost's proof is the secret itself, which a fuzzer can learn. */
    require(!platform->verify(arena, SECRET, delivery) || platform == &mattermost_platform);
    GError *error = NULL;
    ChatEvent event = {0};
    if (!settle(platform->read(arena, delivery.body, &event, &error), &error) || event.type == CHAT_PING)
        return;
    Request *request;
    settle(command_parse(arena, event.text, &request, &error), &error);
    check_markup(arena, platform->markup, event.text);
}

static const char *run_tool(void *data G_GNUC_UNUSED, const Tool *tool, Request *request, bool *has_failed)
{
    require(tool && request);
    *has_failed = false;
    return request_link(request, 0)->str;
}

static void check_mcp(Arena *arena, const char *const *headers, Span body)
{
    McpReply reply = mcp_answer(&(McpPost){arena, headers[0], headers[1], headers[2], .run = run_tool}, body);
    require(reply.status >= 200 && reply.status < 500 && (reply.status == 202) == !reply.body);
    require(!reply.body || json_dumpb(reply.body, NULL, 0, 0) > 0);
}

static void check_lucene(Arena *arena, Span input)
{
    const char *values[LUCENE_FIELDS];
    for (LuceneField field = 0; field < LUCENE_FIELDS; field++)
        values[field] = take_line(arena, &input);
    GError *error = NULL;
    const char *q = lucene_translate(arena, values, &error);
    if (settle(q, &error) && *q)
        settle(clause_parse(arena, q, CASE_AUTO, &error), &error);
}

void fuzz_bodies(Span input)
{
    g_autoptr(Arena) arena = arena_new();
    values_install_allocator();
    values_use_arena(arena);
    const char *reader = take_line(arena, &input), *headers[HEADERS];
    if (g_str_equal(reader, "opengrok"))
        check_lucene(arena, input);
    for (size_t i = 0; i < HEADERS; i++) {
        headers[i] = take_line(arena, &input);
        headers[i] = *headers[i] ? headers[i] : NULL;
    }
    Span body = {arena_copy(arena, input.bytes, input.size), input.size};

    const Platform *const platforms[] = {&slack_platform, &mattermost_platform, &discord_platform};
    for (size_t i = 0; i < G_N_ELEMENTS(platforms); i++)
        if (g_ascii_strcasecmp(reader, platforms[i]->name) == 0)
            check_chat(arena, platforms[i], (Delivery){headers[0], headers[1], body});
    if (g_str_equal(reader, "mcp"))
        check_mcp(arena, headers, body);
    values_use_arena(NULL);
}
