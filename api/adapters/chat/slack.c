/* Slack signs "v0:TIMESTAMP:BODY" with HMAC-SHA256, and sends what was typed in its own markup. */
#include "api/adapters/call.h"
#include "api/adapters/chat/platform.h"
#include "api/render/values.h"

#include <sodium.h>

static bool is_probe(Arena *arena, Span body)
{
    const GArray *fields = form_parse(arena, body.bytes, NULL);
    return fields && g_strcmp0(field_value(fields, "ssl_check"), "1") == 0;
}

static bool verify(Arena *arena, const char *secret, Delivery delivery)
{
    unsigned char given[crypto_auth_hmacsha256_BYTES], right[crypto_auth_hmacsha256_BYTES];
    if (!delivery.proof || !delivery.timestamp || !g_str_has_prefix(delivery.proof, "v0=") ||
        !hex_decode(delivery.proof + strlen("v0="), given, sizeof given))
        return false;
    const char *start = arena_printf(arena, "v0:%s:", delivery.timestamp);
    crypto_auth_hmacsha256_state state;
    crypto_auth_hmacsha256_init(&state, (const unsigned char *)secret, strlen(secret));
    crypto_auth_hmacsha256_update(&state, (const unsigned char *)start, strlen(start));
    crypto_auth_hmacsha256_update(&state, (const unsigned char *)delivery.body.bytes, delivery.body.size);
    crypto_auth_hmacsha256_final(&state, right);
    return sodium_memcmp(given, right, sizeof right) == 0;
}

/* The `>` of a link or mention that starts here, or NULL. */
static const char *find_link_end(const char *text)
{
    static const char *const starts[] = {"<http://", "<https://", "<mailto:", "<tel:", "<@", "<#", "<!"};
    for (size_t i = 0; i < G_N_ELEMENTS(starts); i++)
        if (g_str_has_prefix(text, starts[i])) {
            const char *end = text + 1 + strcspn(text + 1, "<>");
            return *end == '>' ? end : NULL;
        }
    return NULL;
}

/* `sock.cc` comes as <http://sock.cc|sock.cc>, and `#define` as <#C123|define> if there is such a channel. */
static const char *as_typed(Arena *arena, const char *text)
{
    GString *typed = arena_new_string(arena, strlen(text));
    for (; *text; text++) {
        const char *end = find_link_end(text);
        if (!end) {
            g_string_append_c(typed, *text);
            continue;
        }
        const char *bar = memchr(text, '|', end - text);
        bool is_mention = strchr("@#!", text[1]);
        const char *shown = bar ? bar + 1 : text + 1 + is_mention;
        if (is_mention && *shown != '@')
            g_string_append_c(typed, text[1] == '#' ? '#' : '@');
        g_string_append_len(typed, shown, end - shown);
        text = end;
    }
    g_string_replace(typed, "&lt;", "<", 0);
    g_string_replace(typed, "&gt;", ">", 0);
    g_string_replace(typed, "&amp;", "&", 0);
    return typed->str;
}

static bool read_event(Arena *arena, Span body, ChatEvent *event, GError **error)
{
    if (!slash_form_read(arena, body, event, error))
        return false;
    event->text = as_typed(arena, event->text);
    return true;
}

/* The outer `text` is for notifications. Slack makes links in it, so it holds just the first line, which is ours. */
static json_t *wrap(const char *message, bool is_for_all)
{
    return json_pack("{ss so sb sb s[{ss s{ss so sb}}]}", "response_type", is_for_all ? "in_channel" : "ephemeral",
                     "text", value_of_span((Span){message, strcspn(message, "\n")}), "unfurl_links", false,
                     "unfurl_media", false, "blocks", "type", "section", "text", "type", "mrkdwn", "text",
                     value_of_string(message), "verbatim", true);
}

const Platform slack_platform = {
    .name = "slack",
    .proof_header = "X-Slack-Signature",
    .timestamp_header = "X-Slack-Request-Timestamp",
    .markup = MARKUP_SLACK,
    .max_chars = 3000,
    .is_probe = is_probe,
    .verify = verify,
    .read = read_event,
    .wrap = wrap,
};
