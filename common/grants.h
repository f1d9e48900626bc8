/* The keys of refdex.grants, which says what each token and each user may see. */
#pragma once

#include <stdint.h>

#define GRANT_TOKEN "token"
#define GRANT_USER "user"
/* Starts every secret, so that a scanner can spot one, and a credential meant for something else is left alone. */
#define TOKEN_PREFIX "refdex_"
/* Stands for every user who has no grant of their own. */
#define ANY_USER "*"

typedef struct {
    uint8_t bytes[32];
} GrantKey;

/* SHA-256 of the kind and of a token's secret or a user's name. A secret is 256 random bits, so it needs no salt. */
GrantKey grant_key(const char *kind, const char *text);
