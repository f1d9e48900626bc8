#include "api/http/form.h"

#include "common/error.h"

GArray *form_parse(Arena *arena, const char *text, GError **error)
{
    GArray *fields = arena_new_array(arena, sizeof(Field));
    char *rest = g_strdelimit(arena_copy(arena, text, strlen(text)), "+", ' ');
    for (char *pair; (pair = strsep(&rest, "&"));) {
        if (!*pair)
            continue;
        const char *equals = strchrnul(pair, '=');
        Field field = {
            arena_own(arena, g_uri_unescape_segment(pair, equals, NULL), g_free),
            arena_own(arena, g_uri_unescape_string(*equals ? equals + 1 : "", NULL), g_free),
        };
        if (!field.name || !field.value) {
            g_set_error(error, REFDEX_ERROR, ERROR_INVALID, "'%s' has %%00 or a malformed %% escape", pair);
            return NULL;
        }
        g_array_append_val(fields, field);
    }
    return fields;
}

bool query_string_parse(const char *query, Request *request, GError **error)
{
    const GArray *fields = form_parse(request->arena, query, error);
    for (guint i = 0; fields && i < fields->len; i++) {
        Field field = g_array_index(fields, Field, i);
        if (!request_set(request, field.name, field.value, error))
            return false;
    }
    return fields != NULL;
}
