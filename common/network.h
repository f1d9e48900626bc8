/* Addresses and URLs as an operator gives them. */
#pragma once

#include <gio/gio.h>
#include <stdbool.h>
#include <sys/socket.h>

/* Reads ADDRESS or ADDRESS/BITS into GInetAddressMasks. `texts` may be NULL; `option` is for the error. */
GPtrArray *network_parse_ranges(char **texts, const char *option, GError **error);
/* Whether a peer is on this machine, or in one of the ranges. */
bool network_admits(const GPtrArray *ranges, const struct sockaddr *peer, socklen_t size);

typedef struct {
    char *origin; /* as a browser sends it: in lower case, without a default port */
    char *host;   /* as nginx's $host has it */
    char *whole;  /* the origin and the path, without a final slash */
} WebAddress;

/* Reads http[s]://HOST[:PORT][/PATH]. What it gives needs no escaping in a header or in nginx's configuration. */
bool web_address_parse(WebAddress *address, const char *text, const char *option, GError **error);
void web_address_release(WebAddress *address);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WebAddress, web_address_release)
