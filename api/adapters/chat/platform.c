#include "api/adapters/chat/platform.h"

#include "api/adapters/call.h"

#include <sodium.h>

bool slash_form_read(Arena *arena, Span body, ChatEvent *event, GError **error)
{
    const GArray *fields = form_parse(arena, body.bytes, error);
    if (!fields)
        return false;
    const char *command = field_value(fields, "command"), *text = field_value(fields, "text");
    *event = (ChatEvent){CHAT_COMMAND, command ? command : "/code", text ? text : ""};
    return true;
}

bool hex_decode(const char *text, unsigned char *bytes, size_t size)
{
    return strlen(text) == 2 * size && sodium_hex2bin(bytes, size, text, 2 * size, NULL, NULL, NULL) == 0;
}
