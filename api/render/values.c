#include "api/render/values.h"

static _Thread_local Arena *thread_arena;

static void *allocate(size_t size)
{
    return arena_allocate(thread_arena, size);
}

static void leave_to_arena(void *memory G_GNUC_UNUSED)
{
}

void values_install_allocator(void)
{
    json_object_seed(0);
    json_set_alloc_funcs(allocate, leave_to_arena);
}

void values_use_arena(Arena *arena)
{
    thread_arena = arena;
}

json_t *value_of_span(Span text)
{
    if (text.size == 0)
        return json_string_nocheck("");
    Span valid = unicode_repair(thread_arena, text);
    return json_stringn_nocheck(valid.bytes, valid.size);
}

json_t *value_of_string(const char *text)
{
    return text ? value_of_span(span_of(text)) : json_null();
}

json_t *value_of_strings(const GPtrArray *strings)
{
    json_t *value = json_array();
    for (guint i = 0; i < strings->len; i++)
        json_array_append_new(value, value_of_string(strings->pdata[i]));
    return value;
}

json_t *value_of_id(uint64_t id)
{
    if (id == 0)
        return json_null();
    char digits[16];
    for (int i = 15; i >= 0; i--, id >>= 4)
        digits[i] = "0123456789abcdef"[id & 15];
    return json_stringn_nocheck(digits, sizeof digits);
}

static json_t *location_value(const AnswerSymbol *symbol)
{
    if (!symbol->path)
        return json_null();
    json_t *location = json_object();
    put(location, "path", value_of_string(symbol->path));
    put(location, "line", json_integer(symbol->line));
    put(location, "column", json_integer(symbol->column));
    return location;
}

json_t *value_of_symbol(const AnswerSymbol *symbol)
{
    json_t *counts = json_object();
    put(counts, "definitions", json_integer(symbol->definitions));
    put(counts, "declarations", json_integer(symbol->declarations));
    put(counts, "references", json_integer(symbol->references));

    json_t *value = json_object();
    put(value, "id", value_of_id(symbol->id));
    put(value, "name", value_of_string(symbol->name));
    put(value, "qualified_name", value_of_string(symbol->qualified_name));
    put(value, "kind", value_of_string(kind_name(symbol->kind)));
    put(value, "signature", value_of_string(symbol->signature));
    put(value, "project", value_of_string(symbol->project));
    put(value, "location", location_value(symbol));
    put(value, "counts", counts);
    if (symbol->change)
        put(value, "change", value_of_string(symbol->change));
    if (symbol->old_signature)
        put(value, "old_signature", value_of_string(symbol->old_signature));
    return value;
}

json_t *value_of_roles(uint32_t set)
{
    json_t *roles = json_array();
    for (uint32_t rest = set; rest; rest &= rest - 1) {
        const char *name = role_name(rest & -rest);
        if (name)
            json_array_append_new(roles, json_string_nocheck(name));
    }
    return roles;
}

json_t *value_of_match(const AnswerMatch *match)
{
    json_t *value = json_object();
    put(value, "column", json_integer(match->column));
    put(value, "length", json_integer(match->length));
    put(value, "symbol", value_of_id(match->symbol));
    put(value, "kind", value_of_string(kind_name(match->kind)));
    put(value, "roles", value_of_roles(match->roles));
    put(value, "precise", json_boolean(!(match->roles & ROLE_SPELLED)));
    return value;
}

json_t *value_of_links(AnswerLinks links)
{
    json_t *value = json_object();
    put(value, "view", value_of_string(links.view));
    if (links.download)
        put(value, "download", value_of_string(links.download));
    if (links.history)
        put(value, "history", value_of_string(links.history));
    if (links.annotate)
        put(value, "annotate", value_of_string(links.annotate));
    return value;
}

const char *text_of_time(int64_t seconds)
{
    const int64_t end_of_9999 = 253402300799;
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(CLAMP(seconds, 0, end_of_9999));
    return arena_own(thread_arena, g_date_time_format_iso8601(time), g_free);
}

/* Called for every comma, so the usual case stays inline. */
static int append_piece(const char *piece, size_t size, void *data)
{
    GString *out = data;
    if (out->len + size < out->allocated_len) {
        memcpy(out->str + out->len, piece, size);
        out->len += size;
        out->str[out->len] = '\0';
    } else {
        g_string_append_len(out, piece, (gssize)size);
    }
    return 0;
}

void value_write(GString *out, json_t *value)
{
    json_dump_callback(value, append_piece, out, JSON_COMPACT | JSON_ENCODE_ANY);
}

bool value_reply(Reply *reply, json_t *value)
{
    reply->content_type = TYPE_JSON;
    value_write(reply->body, value);
    g_string_append_c(reply->body, '\n');
    return true;
}

ListWriter list_begin(Reply *reply, json_t *head, const char *key)
{
    reply->content_type = TYPE_JSON;
    g_string_append_c(reply->body, '{');
    json_dump_callback(head, append_piece, reply->body, JSON_COMPACT | JSON_EMBED);
    g_string_append_printf(reply->body, ",\"%s\":[", key);
    return (ListWriter){reply, false};
}

bool list_add(ListWriter *list, json_t *element, GError **error)
{
    if (list->has_elements)
        g_string_append_c(list->reply->body, ',');
    list->has_elements = true;
    value_write(list->reply->body, element);
    return reply_flush(list->reply, error);
}

void list_next(ListWriter *list, const char *key)
{
    g_string_append_printf(list->reply->body, "],\"%s\":[", key);
    list->has_elements = false;
}

bool list_end(ListWriter *list)
{
    g_string_append(list->reply->body, "]}\n");
    return true;
}
