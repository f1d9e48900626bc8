/* Where an answer is written. It is sent whole if it stays small, so that a late error can still replace it. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define REPLY_BUFFER_BYTES (256 << 10)

#define TYPE_JSON "application/json"
#define TYPE_TEXT "text/plain; charset=utf-8"

typedef struct Reply Reply;

struct Reply {
    /* Set before the first flush. */
    const char *content_type;
    const char *truncated; /* what a limited text format leaves out, or NULL */
    const char *filename;  /* of indexed bytes, which a browser must not run; or NULL */
    bool is_attachment;    /* those bytes are to be saved, not shown */
    bool is_unrepeatable;  /* the same request could get another answer: a search ran out of time */

    GString *body; /* what has not been sent yet */
    /* Sends and empties the body. NULL if the adapter takes it whole. */
    bool (*send)(Reply *reply, GError **error);
    /* See reply_is_known. May be NULL. */
    bool (*is_known)(Reply *reply, uint64_t fingerprint);
};

/* For an answer that the request and query_fingerprint() decide. True if the client has it, and needs none. */
static inline bool reply_is_known(Reply *reply, uint64_t fingerprint)
{
    return reply->is_known && reply->is_known(reply, fingerprint);
}

/* False if the client has gone. */
static inline bool reply_flush(Reply *reply, GError **error)
{
    return !reply->send || reply->body->len < REPLY_BUFFER_BYTES || reply->send(reply, error);
}
