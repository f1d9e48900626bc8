#include "common/grants.h"

#include <glib.h>

GrantKey grant_key(const char *kind, const char *text)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(checksum, (const guchar *)kind, (gssize)strlen(kind) + 1);
    g_checksum_update(checksum, (const guchar *)text, -1);
    GrantKey key;
    gsize size = sizeof key.bytes;
    g_checksum_get_digest(checksum, key.bytes, &size);
    return key;
}
