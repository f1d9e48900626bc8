/* Query strings and form bodies. */
#pragma once

#include "api/request.h"

typedef struct {
    const char *name, *value; /* any bytes but NUL */
} Field;

/* Decodes a query string or a form into Fields, in order. */
GArray *form_parse(Arena *arena, const char *text, GError **error);
/* The same, into a request. */
bool query_string_parse(const char *query, Request *request, GError **error);
