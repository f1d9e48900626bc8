/* The table of endpoints, and the one way to run one. It knows nothing of HTTP, so any adapter can use it. */
#pragma once

#include "api/query/queries.h"
#include "api/resources/resources.h"

typedef struct {
    const char *name;
    Parameters optional, required;
    Parameters one_of; /* exactly one of these is required */

    /* Either an answer of the one shape, or a reply of its own. */
    Selector *select;
    Resource *serve;

    Sort sort; /* the default */
    bool has_edges;
    bool takes_content; /* it is posted to */
    bool needs_no_database;
    bool is_open;     /* it needs no token, and sees no project */
    bool is_live;     /* its URL and snapshots alone do not decide its answer */
    uint32_t formats; /* a bit for each that a reply of its own has besides JSON */
} Endpoint;

/* Ends with an entry whose name is NULL. */
extern const Endpoint endpoints[];

/* NULL if there is none. */
const Endpoint *endpoint_find(const char *name);
Request *endpoint_new_request(const Endpoint *endpoint, Arena *arena);

/* Checks what the endpoint requires, and writes its answer. On failure, the reply may hold a part of one. */
bool endpoint_answer(const Endpoint *endpoint, Worker *worker, Request *request, Reply *reply, GError **error);
