/* Puts any bytes into a message so that they stay text: they cannot mention anyone, make a link or end their block. */
#pragma once

#include "api/support/unicode.h"

typedef enum {
    MARKUP_MARKDOWN, /* what CommonMark, Discord and Mattermost agree on */
    MARKUP_SLACK,
    MARKUP_NONE,
} Markup;

/* Words of our own, which need no more than Slack's escapes. */
void markup_append_words(GString *out, Markup markup, const char *words);
/* One line, or a part of one, between fences. */
void markup_append_code(GString *out, Markup markup, Span text);
/* Inline code. Past `most` characters, an ellipsis takes the place of its middle. */
void markup_append_name(GString *out, Markup markup, const char *name, size_t most);
/* The label is ours. Not for MARKUP_NONE. */
void markup_append_link(GString *out, Markup markup, const char *label, const char *url);
/* The line that opens or closes a block of code. */
const char *markup_fence(Markup markup);

/* Of valid UTF-8, in UTF-16 units: no platform counts more. */
size_t markup_length(const char *text, size_t size);
