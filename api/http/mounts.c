#include "api/http/mounts.h"

#include "api/http/session.h"

const Mount mounts[] = {
    {"/session", serve_session, .methods = "GET, POST, DELETE", .verifies_itself = true},
    {0},
};
