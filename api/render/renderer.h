/* A format is a sink. It is given the head, then every symbol, every edge and every file, one at a time. */
#pragma once

#include "api/render/answer.h"
#include "api/request.h"

typedef struct {
    Arena *arena;
    GString *out;
    const AnswerHead *head;
    const Request *request;

    /* A renderer may set these. */
    bool is_full;          /* it wants nothing more but the end */
    const char *truncated; /* what it left out */
    void *state;           /* at first the request's renderer_state */
    int section;           /* for the renderer's own use, like the count */
    uint32_t count;        /* of what it has written */
} Sink;

/* A function is NULL if the format does not show such things, which are then not fetched. */
typedef struct Renderer {
    const char *content_type;
    bool is_unlimited; /* `limit` and `lines` default to all */
    bool hides_functions;
    bool has_links; /* the body says where the rest is, so no header need say so */
    void (*begin)(Sink *sink);
    void (*symbol)(Sink *sink, const AnswerSymbol *symbol);
    void (*edge)(Sink *sink, const AnswerEdge *edge);
    void (*file)(Sink *sink, const AnswerFile *file);
    void (*end)(Sink *sink);
} Renderer;

extern const Renderer json_renderer, text_renderer, grep_renderer, dot_renderer, markdown_renderer;

static inline const Renderer *renderer_for(const Request *request)
{
    static const Renderer *const renderers[] = {
        [FORMAT_JSON] = &json_renderer, [FORMAT_TEXT] = &text_renderer,         [FORMAT_GREP] = &grep_renderer,
        [FORMAT_DOT] = &dot_renderer,   [FORMAT_MARKDOWN] = &markdown_renderer,
    };
    return request->renderer ? request->renderer : renderers[request->format];
}
