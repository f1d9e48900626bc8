/* What is served beside the REST API. nginx/refdex.conf passes the same paths on. */
#pragma once

#include "api/http/exchange.h"

typedef struct {
    const char *path;
    /* Answers, and ends the exchange. Its caller has been admitted, unless it `verifies_itself`. */
    void (*serve)(Exchange *exchange);
    const char *methods;  /* "GET, HEAD"; any other gets a 405. NULL passes them all on */
    bool has_subpaths;    /* it serves PATH/... too */
    bool verifies_itself; /* it proves who asks, and sets exchange->caller, which is a stranger until then */
    /* Reads and checks its settings, once, before any request. They are REFDEX_* variables, which keeps secrets off
     * command lines; an error must not quote a secret. May be NULL. */
    bool (*configure)(GError **error);
} Mount;

/* Ends with an entry whose path is NULL. */
extern const Mount mounts[];
