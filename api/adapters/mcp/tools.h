/* The tools that an assistant is offered: endpoints with some of their parameters, which answer in plain text. */
#pragma once

#include "api/request.h"

#include <jansson.h>

/* Of one answer. */
#define MAX_TOOL_CHARACTERS 12000

typedef struct {
    const char *name, *title, *description;
    const char *endpoint;      /* NULL if the argument `relation` names it */
    const char *arguments[12]; /* up to a NULL */
    unsigned required;         /* so many of the first */
    const char *defaults[7];   /* names and values */
    /* Turns the endpoint's JSON into text. NULL if it answers with lines. */
    void (*describe)(GString *out, const json_t *answer);
} Tool;

/* The result of tools/list. */
json_t *tools_list(void);
/* NULL if there is none. */
const Tool *tool_find(const char *name);
/* `given` is an object of arguments or NULL, and must outlive the request. */
Request *tool_request(const Tool *tool, Arena *arena, json_t *given, GError **error);
