#include "common/network.h"

#include "common/error.h"

GPtrArray *network_parse_ranges(char **texts, const char *option, GError **error)
{
    g_autoptr(GPtrArray) ranges = g_ptr_array_new_with_free_func(g_object_unref);
    for (char **text = texts; text && *text; text++) {
        GInetAddressMask *range = g_inet_address_mask_new_from_string(*text, NULL);
        if (!range) {
            g_set_error(error, REFDEX_ERROR, ERROR_INVALID,
                        "%s takes an address or a range such as 10.0.0.0/8, not '%s'", option, *text);
            return NULL;
        }
        g_ptr_array_add(ranges, range);
    }
    return g_steal_pointer(&ranges);
}

bool network_admits(const GPtrArray *ranges, const struct sockaddr *peer, socklen_t size)
{
    if (peer->sa_family == AF_UNIX)
        return true;
    g_autoptr(GSocketAddress) socket_address = g_socket_address_new_from_native((void *)peer, size);
    if (!G_IS_INET_SOCKET_ADDRESS(socket_address))
        return false;
    GInetAddress *address = g_inet_socket_address_get_address(G_INET_SOCKET_ADDRESS(socket_address));
    for (guint i = 0; i < ranges->len; i++)
        if (g_inet_address_mask_matches(ranges->pdata[i], address))
            return true;
    return g_inet_address_get_is_loopback(address);
}

bool web_address_parse(WebAddress *address, const char *text, const char *option, GError **error)
{
    g_autoptr(GRegex) shape =
        g_regex_new("^(https?)://([a-z0-9._-]+|\\[[0-9a-f:.]+\\])(?::([0-9]{1,5}))?((?:/[a-z0-9._~%-]+)*)/*\\z",
                    G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(shape, text, 0, &match))
        return raise_error(error, ERROR_INVALID, "%s takes a URL such as https://code.example.com, not '%s'", option,
                           text);
    g_auto(GStrv) parts = g_match_info_fetch_all(match);
    g_autofree char *scheme = g_ascii_strdown(parts[1], -1);
    bool has_port = *parts[3] && !g_str_equal(parts[3], g_str_equal(scheme, "https") ? "443" : "80");
    address->host = g_ascii_strdown(parts[2], -1);
    address->origin = g_strconcat(scheme, "://", address->host, has_port ? ":" : NULL, parts[3], NULL);
    address->whole = g_strconcat(address->origin, parts[4], NULL);
    return true;
}

void web_address_release(WebAddress *address)
{
    g_free(address->origin);
    g_free(address->host);
    g_free(address->whole);
}
