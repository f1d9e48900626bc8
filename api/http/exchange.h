/* One HTTP request and its response, over FastCGI. */
#pragma once

#include "api/reply.h"
#include "api/request.h"

#include <fcgiapp.h>

typedef struct {
    Reply reply; /* first, so that its `send` can find the rest */
    FCGX_Request *fastcgi;
    Arena *arena;
    const char *method, *path, *query;
    const char *allow; /* the methods to name in a 405 */
    int status;
    bool has_started; /* the headers are out, and the status can no longer change */
} Exchange;

Exchange exchange_begin(FCGX_Request *fastcgi, Arena *arena);

/* Refuses more than MAX_BODY_BYTES. */
bool exchange_read_body(Exchange *exchange, Span *body, GError **error);

/* Each of these ends the exchange. A failure is problem+json, or breaks off an answer that has started. */
void exchange_finish(Exchange *exchange);
void exchange_fail(Exchange *exchange, int status, const char *detail);
void exchange_fail_with(Exchange *exchange, const GError *error);

/* Decodes a query string or form into the request. Values may be any bytes but NUL. */
bool query_string_parse(const char *query, Request *request, GError **error);
