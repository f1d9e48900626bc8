/* The Model Context Protocol's messages, of both generations. It keeps no session, and needs no server or database. */
#pragma once

#include "api/adapters/mcp/tools.h"

typedef struct {
    Arena *arena;
    const char *version, *method, *name; /* the headers MCP-Protocol-Version, Mcp-Method and Mcp-Name, or NULL */

    /* Gives the tool's text. If it fails, that says why. */
    const char *(*run)(void *data, const Tool *tool, Request *request, bool *has_failed);
    void *data;
} McpPost;

typedef struct {
    int status;
    json_t *body; /* NULL for none */
} McpReply;

McpReply mcp_answer(const McpPost *post, Span body);
/* For a request that is not read at all. */
McpReply mcp_refuse(int status, const char *message);
