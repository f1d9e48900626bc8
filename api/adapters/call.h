/* How an adapter asks an endpoint. Whatever it asks, it asks as the caller of its exchange. */
#pragma once

#include "api/http/exchange.h"
#include "api/http/form.h"

#include <jansson.h>

/* The endpoint must exist. */
Request *call_new(Arena *arena, const char *endpoint);
/* Names and values up to a NULL name. One whose value is NULL is left out. */
bool call_set(Request *request, GError **error, ...) G_GNUC_NULL_TERMINATED;

/* The answer becomes the exchange's reply. */
bool call_reply(Exchange *exchange, Request *request, GError **error);
/* The whole answer, or NULL. */
GString *call_text(Exchange *exchange, Request *request, GError **error);
json_t *call_json(Exchange *exchange, Request *request, GError **error);

/* What a person may be told of an error. A failure of the service goes to the log instead. */
const char *call_explain(Exchange *exchange, const GError *error);

/* A member of an object: NULL, or 0, if there is none of that type. */
static inline const char *string_at(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static inline json_int_t integer_at(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

/* The last value of that name among Fields, or NULL. An empty one counts as none. */
const char *field_value(const GArray *fields, const char *name);
