/* Other protocols over the same endpoints. Each of these is a row of api/http/mounts.c. */
#pragma once

#include "api/http/exchange.h"

#define CHAT_ROOT "/chat"
#define OPENGROK_ROOT "/source"

bool configure_chat(GError **error);
void serve_chat(Exchange *exchange);
void serve_mcp(Exchange *exchange);
void serve_opengrok(Exchange *exchange);
