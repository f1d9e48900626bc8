#include "api/http/mounts.h"

#include "api/adapters/adapters.h"
#include "api/http/session.h"

const Mount mounts[] = {
    {"/session", serve_session, .methods = "GET, POST, DELETE", .verifies_itself = true},
    {CHAT_ROOT, serve_chat, .methods = "POST", .has_subpaths = true, .verifies_itself = true,
     .configure = configure_chat},
    {"/mcp", .serve = serve_mcp},
    {OPENGROK_ROOT, serve_opengrok, .methods = "GET, HEAD", .has_subpaths = true, .verifies_itself = true},
    {0},
};
