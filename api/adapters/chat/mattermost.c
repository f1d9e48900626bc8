/* Mattermost sends a shared token, in a header and in the form. It signs nothing, and sends no time. */
#include "api/adapters/call.h"
#include "api/adapters/chat/platform.h"
#include "api/render/values.h"

#include <sodium.h>

#define SCHEME "Token "

/* Digests are compared, so that the time tells nothing of the length either. */
static bool is_same_secret(const char *a, const char *b)
{
    unsigned char digests[2][crypto_hash_sha256_BYTES];
    crypto_hash_sha256(digests[0], (const unsigned char *)a, strlen(a));
    crypto_hash_sha256(digests[1], (const unsigned char *)b, strlen(b));
    return sodium_memcmp(digests[0], digests[1], sizeof digests[0]) == 0;
}

/* A proxy may drop the header, so one token is enough; but none may be wrong. */
static bool verify(Arena *arena, const char *secret, Delivery delivery)
{
    const GArray *fields = form_parse(arena, delivery.body.bytes, NULL);
    const char *in_form = fields ? field_value(fields, "token") : NULL;
    const char *in_header = delivery.proof && g_ascii_strncasecmp(delivery.proof, SCHEME, strlen(SCHEME)) == 0
                                ? delivery.proof + strlen(SCHEME)
                                : NULL;
    return (in_form || in_header) && (!in_form || is_same_secret(in_form, secret)) &&
           (!in_header || is_same_secret(in_header, secret));
}

static json_t *wrap(const char *message, bool is_for_all)
{
    return json_pack("{ss so sb}", "response_type", is_for_all ? "in_channel" : "ephemeral", "text",
                     value_of_string(message), "skip_slack_parsing", true);
}

const Platform mattermost_platform = {
    .name = "mattermost",
    .proof_header = "Authorization",
    .markup = MARKUP_MARKDOWN,
    .max_chars = 4000, /* a post may have 16,383, which would bury the conversation */
    .verify = verify,
    .read = slash_form_read,
    .wrap = wrap,
};
