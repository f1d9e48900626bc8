#include "common/decoding.h"

#include "common/lines.h"

#include <errno.h>
#include <string.h>

#define REPLACEMENT_CHARACTER "\xEF\xBF\xBD"

bool encoding_is_known(const char *encoding)
{
    g_autofree char *nothing = g_convert("", 0, "UTF-8", encoding, NULL, NULL, NULL);
    return nothing != NULL;
}

static GString *convert(GIConv converter, const char *bytes, size_t size, size_t unit, bool *is_damaged)
{
    GString *text = g_string_sized_new(size);
    for (bool is_flushed = false; !is_flushed;) {
        char buffer[8192], *end = buffer;
        size_t room = sizeof buffer;
        is_flushed = size == 0;
        bool is_invalid =
            g_iconv(converter, is_flushed ? NULL : (char **)&bytes, &size, &end, &room) == (gsize)-1 && errno != E2BIG;
        g_string_append_len(text, buffer, end - buffer);
        if (is_invalid) {
            g_string_append(text, REPLACEMENT_CHARACTER);
            bytes += MIN(unit, size);
            size -= MIN(unit, size);
            *is_damaged = true;
        }
    }
    return text;
}

/* The tables of Shift-JIS and Johab show ASCII's backslash and tilde as these, but no compiler reads them so. */
static void restore_ascii(GIConv converter, GString *text)
{
    static const char *const pairs[][2] = {{"\\", "¥"}, {"\\", "₩"}, {"~", "‾"}};
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
        g_autofree char *shown = g_convert_with_iconv(pairs[i][0], 1, converter, NULL, NULL, NULL);
        if (g_strcmp0(shown, pairs[i][1]) != 0)
            continue;
        size_t kept = 0, length = strlen(shown);
        for (size_t next = 0; next < text->len; next++) {
            bool is_shown = strncmp(text->str + next, shown, length) == 0;
            text->str[kept++] = is_shown ? *pairs[i][0] : text->str[next];
            next += is_shown ? length - 1 : 0;
        }
        g_string_truncate(text, kept);
    }
}

char *decode_text(const char *bytes, size_t *size, const char *encoding, bool *is_damaged)
{
    if (*size >= 2 && memcmp(bytes, "\xFF\xFE", 2) == 0)
        encoding = "UTF-16LE";
    else if (*size >= 2 && memcmp(bytes, "\xFE\xFF", 2) == 0)
        encoding = "UTF-16BE";
    else if (!encoding || byte_order_mark_size(bytes, *size) > 0)
        return NULL;

    GIConv converter = g_iconv_open("UTF-8", encoding);
    size_t unit = g_ascii_strncasecmp(encoding, "UTF-16", strlen("UTF-16")) == 0 ? 2 : 1;
    g_autoptr(GString) text = convert(converter, bytes, *size, unit, is_damaged);
    restore_ascii(converter, text);
    g_iconv_close(converter);
    if (text->len == *size && memcmp(text->str, bytes, *size) == 0)
        return NULL;
    *size = text->len;
    return g_string_free(g_steal_pointer(&text), false);
}

char *read_text(const char *path, const char *encoding, size_t *size, GBytes **original)
{
    g_autofree char *bytes = NULL;
    size_t byte_count;
    if (!g_file_get_contents(path, &bytes, &byte_count, NULL))
        return NULL;
    *size = byte_count;
    char *text = decode_text(bytes, size, encoding, &(bool){false});
    if (text && original)
        *original = g_bytes_new_take(g_steal_pointer(&bytes), byte_count);
    return text ? text : g_steal_pointer(&bytes);
}

Digest digest_of_text(const char *text, size_t size, GBytes *original)
{
    Digest digest = digest_of(text, size);
    if (!original)
        return digest;
    Digest both[] = {digest, digest_of(g_bytes_get_data(original, NULL), g_bytes_get_size(original))};
    return digest_of(both, sizeof both);
}
