/* Discord signs the timestamp and the body with Ed25519, and posts an "interaction" as JSON. */
#include "api/adapters/call.h"
#include "api/adapters/chat/platform.h"
#include "api/render/values.h"
#include "common/error.h"

#include <sodium.h>

#define MAX_CHOICES 25
#define MAX_CHOICE_CHARACTERS 100

enum { INTERACTION_PING = 1, INTERACTION_COMMAND = 2, INTERACTION_AUTOCOMPLETE = 4 };
enum { RESPONSE_PONG = 1, RESPONSE_MESSAGE = 4, RESPONSE_CHOICES = 8 };
enum { FLAG_SUPPRESS_EMBEDS = 1 << 2, FLAG_EPHEMERAL = 1 << 6 };

static const char *check_secret(const char *secret)
{
    unsigned char key[crypto_sign_PUBLICKEYBYTES];
    return hex_decode(secret, key, sizeof key) ? NULL : "the application's public key, of 64 hex digits";
}

static bool verify(Arena *arena, const char *secret, Delivery delivery)
{
    unsigned char key[crypto_sign_PUBLICKEYBYTES], signature[crypto_sign_BYTES];
    if (!delivery.proof || !delivery.timestamp || !hex_decode(secret, key, sizeof key) ||
        !hex_decode(delivery.proof, signature, sizeof signature))
        return false;
    GString *text = g_string_append(arena_new_string(arena, delivery.body.size), delivery.timestamp);
    g_string_append_len(text, delivery.body.bytes, (gssize)delivery.body.size);
    return crypto_sign_verify_detached(signature, (const unsigned char *)text->str, text->len, key) == 0;
}

/* Options become the words that the other platforms send: a subcommand its name, and any other its value. */
static void append_options(GString *text, const json_t *options, const char **focused)
{
    for (size_t i = 0; i < json_array_size(options); i++) {
        const json_t *option = json_array_get(options, i);
        const char *name = string_at(option, "name"), *value = string_at(option, "value");
        if (!name)
            continue;
        if (json_is_true(json_object_get(option, "focused")))
            *focused = value;
        g_string_append_printf(text, " %s", value ? value : name);
        append_options(text, json_object_get(option, "options"), focused);
    }
}

static bool read_event(Arena *arena, Span body, ChatEvent *event, GError **error)
{
    const json_t *interaction = json_loadb(body.bytes, body.size, 0, NULL);
    json_int_t type = integer_at(interaction, "type");
    if (type != INTERACTION_PING && type != INTERACTION_COMMAND && type != INTERACTION_AUTOCOMPLETE)
        return raise_error(error, ERROR_INVALID, "the body is not a ping, a command or a request for choices");
    const json_t *data = json_object_get(interaction, "data");
    const char *name = string_at(data, "name"), *focused = NULL;
    GString *text = arena_new_string(arena, 0);
    append_options(text, json_object_get(data, "options"), &focused);
    *event = (ChatEvent){type == INTERACTION_PING ? CHAT_PING : CHAT_COMMAND,
                         arena_printf(arena, "/%s", name ? name : "code"), text->str};
    if (type == INTERACTION_AUTOCOMPLETE)
        *event = (ChatEvent){CHAT_COMPLETION, event->command, focused ? focused : ""};
    return true;
}

static json_t *wrap(const char *message, bool is_for_all)
{
    return json_pack("{si s{so si s{s[]}}}", "type", RESPONSE_MESSAGE, "data", "content", value_of_string(message),
                     "flags", FLAG_SUPPRESS_EMBEDS | (is_for_all ? 0 : FLAG_EPHEMERAL), "allowed_mentions", "parse");
}

json_t *discord_pong(void)
{
    return json_pack("{si}", "type", RESPONSE_PONG);
}

json_t *discord_choices(const json_t *symbols)
{
    json_t *choices = json_array(), *seen = json_object();
    for (size_t i = 0; i < json_array_size(symbols) && json_array_size(choices) < MAX_CHOICES; i++) {
        const char *name = string_at(json_array_get(symbols, i), "qualified_name");
        if (!name || !*name || markup_length(name, strlen(name)) > MAX_CHOICE_CHARACTERS || json_object_get(seen, name))
            continue;
        json_object_set_new(seen, name, json_true());
        json_array_append_new(choices, json_pack("{ss ss}", "name", name, "value", name));
    }
    return json_pack("{si s{so}}", "type", RESPONSE_CHOICES, "data", "choices", choices);
}

const Platform discord_platform = {
    .name = "discord",
    .proof_header = "X-Signature-Ed25519",
    .timestamp_header = "X-Signature-Timestamp",
    .markup = MARKUP_MARKDOWN,
    .max_chars = 2000,
    .check_secret = check_secret,
    .verify = verify,
    .read = read_event,
    .wrap = wrap,
};
