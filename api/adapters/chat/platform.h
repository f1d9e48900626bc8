/* What differs between chat platforms. None of it needs a server or a database. */
#pragma once

#include "api/render/markup.h"

#include <jansson.h>

typedef struct {
    const char *proof, *timestamp; /* headers; NULL if missing */
    Span body;                     /* a NUL follows it */
} Delivery;

typedef enum { CHAT_COMMAND, CHAT_PING, CHAT_COMPLETION } ChatEventType;

typedef struct {
    ChatEventType type;
    const char *command; /* "/code" */
    const char *text;    /* what follows it, or the start of a name to complete */
} ChatEvent;

typedef struct {
    const char *name;
    const char *proof_header, *timestamp_header; /* the second is NULL if the platform sends no time */
    Markup markup;
    uint32_t max_chars;

    /* NULL if any text will do. Else returns NULL, or what the secret should have been. */
    const char *(*check_secret)(const char *secret);
    /* NULL, or tells a request that only checks the connection, and need not be signed. */
    bool (*is_probe)(Arena *arena, Span body);
    bool (*verify)(Arena *arena, const char *secret, Delivery delivery);
    bool (*read)(Arena *arena, Span body, ChatEvent *event, GError **error);
    /* The reply that carries a message, for the channel or for the asker alone. */
    json_t *(*wrap)(const char *message, bool is_for_all);
} Platform;

extern const Platform slack_platform, mattermost_platform, discord_platform;

/* Reads the form that Slack and Mattermost both post. */
bool slash_form_read(Arena *arena, Span body, ChatEvent *event, GError **error);
/* True if the text is just `size` bytes in hex. */
bool hex_decode(const char *text, unsigned char *bytes, size_t size);

/* The replies to CHAT_PING and CHAT_COMPLETION, which only Discord sends. `symbols` are those of an answer. */
json_t *discord_pong(void);
json_t *discord_choices(const json_t *symbols);
