/* Where an answer is written. It is sent whole if it stays small, so that a late error can still replace it. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define REPLY_BUFFER_BYTES (256 << 10)

#define TYPE_JSON "application/json"
#define TYPE_TEXT "text/plain; charset=utf-8"

typedef struct Reply Reply;

struct Reply {
    /* Set before the first flush. */
    const char *content_type;
    const char *truncated; /* what a limited text format leaves out, or NULL */
    const char *filename;  /* of indexed bytes, which a browser must not run; or NULL */

    GString *body; /* what has not been sent yet */
    /* Sends and empties the body. NULL if the adapter takes it whole. */
    bool (*send)(Reply *reply, GError **error);
};

/* False if the client has gone. */
static inline bool reply_flush(Reply *reply, GError **error)
{
    return !reply->send || reply->body->len < REPLY_BUFFER_BYTES || reply->send(reply, error);
}
