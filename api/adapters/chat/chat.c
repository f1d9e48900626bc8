/* POST /chat/PLATFORM: proves where a slash command comes from, and answers it from the projects set for it. */
#include "api/adapters/adapters.h"
#include "api/adapters/call.h"
#include "api/adapters/chat/command.h"
#include "api/adapters/chat/platform.h"
#include "api/render/markdown.h"
#include "api/render/values.h"

#include <sodium.h>

#define MAX_CHAT_BODY_BYTES (64 << 10)
#define MAX_AGE_SECONDS 300
/* Slack and Discord wait three seconds, the network included. */
#define SEARCH_MICROSECONDS 1500000
#define BODY_LINES 20
#define MOST_ERROR_CHARACTERS 200
#define MOST_COMMAND_CHARACTERS 32

typedef struct {
    const Platform *platform;
    /* Both are NULL while it is off. They never change once requests are served. */
    char *secret;
    GStrv projects;
} Bot;

static Bot bots[] = {
    {.platform = &slack_platform}, {.platform = &mattermost_platform}, {.platform = &discord_platform}};

static char *read_setting(const char *platform, const char *setting)
{
    g_autofree char *lower = g_strconcat("refdex_", platform, "_", setting, NULL);
    g_autofree char *name = g_ascii_strup(lower, -1);
    const char *value = g_getenv(name);
    return g_strstrip(g_strdup(value ? value : ""));
}

static GStrv split_projects(const char *list)
{
    g_auto(GStrv) names = g_strsplit(list, ",", -1);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (char **name = names; *name; name++)
        if (*g_strstrip(*name))
            g_strv_builder_add(builder, *name);
    return g_strv_builder_end(builder);
}

static bool configure_bot(Bot *bot, GError **error)
{
    const Platform *platform = bot->platform;
    g_autofree char *secret = read_setting(platform->name, "secret"), *list = read_setting(platform->name, "projects");
    g_autofree char *name = g_ascii_strup(platform->name, -1);
    g_auto(GStrv) projects = split_projects(list);
    const char *wanted = *secret && platform->check_secret ? platform->check_secret(secret) : NULL;
    if (wanted)
        return raise_error(error, ERROR_INVALID, "REFDEX_%s_SECRET must be %s", name, wanted);
    if (*secret && *projects)
        *bot = (Bot){platform, g_steal_pointer(&secret), g_steal_pointer(&projects)};
    return true;
}

bool configure_chat(GError **error)
{
    if (sodium_init() < 0)
        return raise_error(error, ERROR_FAILED, "libsodium cannot start");
    for (size_t i = 0; i < G_N_ELEMENTS(bots); i++)
        if (!configure_bot(&bots[i], error))
            return false;
    return true;
}

static const Bot *find_bot(const char *path, GError **error)
{
    const char *name = path + strlen(CHAT_ROOT);
    for (const Bot *bot = bots; bot < bots + G_N_ELEMENTS(bots) && *name == '/'; bot++) {
        if (!g_str_equal(name + 1, bot->platform->name))
            continue;
        if (bot->secret)
            return bot;
        g_autofree char *upper = g_ascii_strup(name + 1, -1);
        g_set_error(error, REFDEX_ERROR, ERROR_NOT_FOUND,
                    "%s is off until REFDEX_%s_SECRET and REFDEX_%s_PROJECTS are set", path, upper, upper);
        return NULL;
    }
    g_set_error(error, REFDEX_ERROR, ERROR_NOT_FOUND, "the chat platforms are slack, mattermost and discord");
    return NULL;
}

/* A request that was overheard must not work again later. */
static bool is_fresh(const char *timestamp)
{
    gint64 now = g_get_real_time() / G_USEC_PER_SEC;
    return g_ascii_string_to_signed(timestamp, 10, now - MAX_AGE_SECONDS, now + MAX_AGE_SECONDS, NULL, NULL);
}

static bool admit(const Bot *bot, Exchange *exchange, Span body, GError **error)
{
    const Platform *platform = bot->platform;
    Delivery delivery = {
        .proof = exchange_header(exchange, platform->proof_header),
        .timestamp = platform->timestamp_header ? exchange_header(exchange, platform->timestamp_header) : NULL,
        .body = body,
    };
    if (!platform->verify(exchange->arena, bot->secret, delivery))
        return raise_error(error, ERROR_UNAUTHORIZED, "the request's signature or token is missing or wrong");
    if (delivery.timestamp && !is_fresh(delivery.timestamp))
        return raise_error(error, ERROR_UNAUTHORIZED, "%s is over %d seconds from the time here",
                           platform->timestamp_header, MAX_AGE_SECONDS);
    exchange->caller = caller_limited_to(platform->name, (const char *const *)bot->projects);
    return true;
}

/* `complaint` may be NULL. */
static json_t *help(const Platform *platform, Arena *arena, const char *command, const char *complaint)
{
    GString *message = arena_new_string(arena, 0);
    g_string_append(message, complaint ? "That did not work.\n" : "Search the code.\n");
    if (complaint) {
        markup_append_name(message, platform->markup, complaint, MOST_ERROR_CHARACTERS);
        g_string_append_c(message, '\n');
    }
    /* The name is repeated on every line, so its size must be known. */
    if (strlen(command) > MOST_COMMAND_CHARACTERS || strpbrk(command, "<>&`@"))
        command = "/code";
    g_string_append(message, markup_fence(platform->markup));
    for (const char *const *line = command_help; *line; line++) {
        markup_append_code(message, platform->markup, span_of(arena_printf(arena, "%s %s", command, *line)));
        g_string_append_c(message, '\n');
    }
    return platform->wrap(g_string_append(message, markup_fence(platform->markup))->str, false);
}

/* A mistake is a message too, for the asker alone. */
static json_t *answer_command(const Platform *platform, Exchange *exchange, ChatEvent event)
{
    g_autoptr(GError) error = NULL;
    Request *request;
    if (command_parse(exchange->arena, event.text, &request, &error) && request) {
        MarkdownOptions options = {platform->markup, .body_lines = BODY_LINES};
        markdown_choose(request, &options, platform->max_chars);
        request->deadline = g_get_monotonic_time() + SEARCH_MICROSECONDS;
        const GString *message = call_text(exchange, request, &error);
        if (message)
            return platform->wrap(message->str, !options.is_empty);
    }
    return help(platform, exchange->arena, event.command, error ? call_explain(exchange, error) : NULL);
}

/* There is no way to show an error among choices, so one gives none. */
static json_t *complete(Exchange *exchange, const char *start)
{
    Request *request = call_new(exchange->arena, "symbols");
    const json_t *answer = call_set(request, NULL, "q", start, NULL) ? call_json(exchange, request, NULL) : NULL;
    return discord_choices(json_object_get(answer, "symbols"));
}

static bool answer(Exchange *exchange, GError **error)
{
    const Bot *bot = find_bot(exchange->path, error);
    Span body;
    if (!bot || !exchange_read_body(exchange, MAX_CHAT_BODY_BYTES, &body, error))
        return false;
    const Platform *platform = bot->platform;
    if (platform->is_probe && platform->is_probe(exchange->arena, body))
        return true;
    ChatEvent event;
    if (!admit(bot, exchange, body, error) || !platform->read(exchange->arena, body, &event, error))
        return false;
    return value_reply(&exchange->reply, event.type == CHAT_PING         ? discord_pong()
                                         : event.type == CHAT_COMPLETION ? complete(exchange, event.text)
                                                                         : answer_command(platform, exchange, event));
}

void serve_chat(Exchange *exchange)
{
    g_autoptr(GError) error = NULL;
    if (answer(exchange, &error))
        exchange_finish(exchange);
    else
        exchange_fail_with(exchange, error);
}
