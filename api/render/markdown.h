/* format=markdown, and its variants for chat and for assistants: as much of an answer as fits in `max_chars`. */
#pragma once

#include "api/render/markup.h"
#include "api/request.h"

typedef struct {
    Markup markup;
    uint32_t body_lines; /* shown after the line of a definition; 0 for all */
    bool is_empty;       /* set by the answer, if it found nothing */
} MarkdownOptions;

/* Makes the request's answer such a variant. The options must last as long as the request. */
void markdown_choose(Request *request, MarkdownOptions *options, uint32_t max_chars);
