#include "common/content.h"

#include "common/decoding.h"
#include "common/lines.h"

#define KEY_HEADING "-----BEGIN [A-Z0-9 ]{0,40}PRIVATE KEY( BLOCK)?-----"
#define KEY_FILE "\\A\\s*+(" KEY_HEADING "|PuTTY-User-Key-File-|---- BEGIN SSH2 ENCRYPTED PRIVATE KEY)"
/* A heading and then the key itself: in a certificate bundle, or quoted in JSON or YAML. */
#define KEY_INSIDE KEY_HEADING "(\\s|\\\\[rn]){1,200}+([A-Za-z0-9+/]{16}|Proc-Type:|Version:|Comment:)"

bool holds_private_key(const char *text, size_t size, bool is_source)
{
    size_t start = byte_order_mark_size(text, size);
    size_t searched = is_source ? MIN(size, 256) : size;
    if (!memmem(text, searched, "PRIVATE KEY", 11) && !memmem(text, MIN(size, 256), "PuTTY-User-Key", 14))
        return false;
    g_autoptr(GRegex) key = g_regex_new(is_source ? KEY_FILE : KEY_FILE "|" KEY_INSIDE, G_REGEX_RAW, 0, NULL);
    return g_regex_match_full(key, text + start, searched - start, 0, 0, NULL, NULL);
}

bool content_is_binary(const char *text, size_t size, const char *encoding, bool is_source)
{
    if (!memchr(text, '\0', size))
        return false;
    g_autofree char *converted = decode_text(text, &size, encoding, &(bool){false});
    text = converted ? converted : text;
    size_t nuls = 0;
    for (size_t i = 0; i < size; i++)
        nuls += text[i] == '\0';
    return nuls > (is_source ? size / 4 : 0);
}
