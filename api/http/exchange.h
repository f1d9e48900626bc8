/* One HTTP request and its response, over FastCGI. All that these functions return lives in the arena. */
#pragma once

#include "api/access/caller.h"
#include "api/read/query.h"
#include "api/reply.h"

#include <fcgiapp.h>

/* What the operator has said about the service. */
typedef struct {
    const char *public_url;  /* without a final slash; or NULL */
    const char *public_host; /* its host, in lower case; or NULL */
    bool is_public;          /* a caller without a token sees every project */
    uint64_t edition;        /* differs between programs that could answer differently */
} Deployment;

typedef struct {
    Reply reply; /* first, so that its `send` can find the rest */
    FCGX_Request *fastcgi;
    const Deployment *deployment;
    Worker *worker;
    Arena *arena;
    const char *method, *path, *query; /* the path is decoded, the query is not */
    const char *id;                    /* nginx's, which the client gets as X-Request-Id */
    const char *base_url;              /* --public-url, else SCHEME://HOST; without a final slash */
    Caller caller;
    int status; /* 200 until it is set */

    GString *headers;  /* see exchange_add_header */
    const char *cause; /* of a failure of the service, for the log */
    uint64_t tag;      /* the ETag; 0 for none */
    uint64_t sent_bytes;
    bool has_started; /* the headers are out, and the status can no longer change */
} Exchange;

Exchange exchange_begin(FCGX_Request *fastcgi, Worker *worker, const Deployment *deployment);

/* What nginx passed as a fastcgi_param; empty if it did not. */
const char *exchange_variable(const Exchange *exchange, const char *name);
/* A request header, such as "X-Slack-Signature"; NULL if there is none. */
const char *exchange_header(const Exchange *exchange, const char *name);
/* Whether the request has no Origin, or the service's own, or one that --cors-origin lists. */
bool exchange_has_welcome_origin(const Exchange *exchange);

/* ERROR_TOO_LARGE past `most_bytes`. A NUL follows the body. */
bool exchange_read_body(Exchange *exchange, size_t most_bytes, Span *body, GError **error);

/* Gives a request the caller and the base URL. Without it, query_open() refuses the request. */
void exchange_sign(const Exchange *exchange, Request *request);

/* Adds a response header. A byte that could end it is percent-encoded. */
void exchange_add_header(Exchange *exchange, const char *name, const char *value);

/* Forgets what has been written, which must not have started, for another attempt. */
void exchange_restart(Exchange *exchange);

/* Each of these ends the exchange. This one sends `status` and the reply, which needs no type if it is empty. */
void exchange_finish(Exchange *exchange);
/* A failure is problem+json, or breaks off an answer that has started. */
void exchange_fail(Exchange *exchange, int status, const char *detail);
void exchange_fail_with(Exchange *exchange, const GError *error);
