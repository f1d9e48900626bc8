#include "api/render/values.h"

#include "api/render/pieces.h"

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
    Digits room;
    Span digits = digits_of_id(id, &room);
    return json_stringn_nocheck(digits.bytes, digits.size);
}

const char *text_of_time(int64_t seconds)
{
    const int64_t end_of_9999 = 253402300799;
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(CLAMP(seconds, 0, end_of_9999));
    return arena_own(thread_arena, g_date_time_format_iso8601(time), g_free);
}

static int append_dumped(const char *piece, size_t size, void *out)
{
    append_piece(out, piece, size);
    return 0;
}

void value_write(GString *out, json_t *value)
{
    json_dump_callback(value, append_dumped, out, JSON_COMPACT | JSON_ENCODE_ANY);
}

bool value_reply(Reply *reply, json_t *value)
{
    reply->content_type = TYPE_JSON;
    value_write(reply->body, value);
    g_string_append_c(reply->body, '\n');
    return true;
}

void write_value(Writer *writer, json_t *value)
{
    yajl_gen_number(writer->generator, "", 0); /* only the comma or colon that comes before it */
    value_write(writer->out, value);
}

void write_members(Writer *writer, json_t *object)
{
    for (void *place = json_object_iter(object); place; place = json_object_iter_next(object, place))
        write_value(write_valid(writer, span_of(json_object_iter_key(place))), json_object_iter_value(place));
}

static void write_location(Writer *writer, const AnswerSymbol *symbol)
{
    if (!symbol->path) {
        write_string(writer, NULL);
        return;
    }
    write_begin_object(writer);
    write_string(member(writer, "path"), symbol->path);
    write_number(member(writer, "line"), symbol->line);
    write_number(member(writer, "column"), symbol->column);
    write_end_object(writer);
}

void write_symbol_members(Writer *writer, const AnswerSymbol *symbol)
{
    write_id(member(writer, "id"), symbol->id);
    write_string(member(writer, "name"), symbol->name);
    write_string(member(writer, "qualified_name"), symbol->qualified_name);
    write_string(member(writer, "kind"), kind_name(symbol->kind));
    write_string(member(writer, "signature"), symbol->signature);
    write_string(member(writer, "project"), symbol->project);
    write_location(member(writer, "location"), symbol);
    write_begin_object(member(writer, "counts"));
    write_number(member(writer, "definitions"), symbol->definitions);
    write_number(member(writer, "declarations"), symbol->declarations);
    write_number(member(writer, "references"), symbol->references);
    write_end_object(writer);
    if (symbol->change)
        write_string(member(writer, "change"), symbol->change);
    if (symbol->old_signature)
        write_string(member(writer, "old_signature"), symbol->old_signature);
}

void write_roles(Writer *writer, uint32_t set)
{
    write_begin_array(writer);
    for (uint32_t rest = set; rest; rest &= rest - 1) {
        const char *name = role_name(rest & -rest);
        if (name)
            write_valid(writer, span_of(name));
    }
    write_end_array(writer);
}

void write_match_members(Writer *writer, const AnswerMatch *match)
{
    write_number(member(writer, "column"), match->column);
    write_number(member(writer, "length"), match->length);
    write_id(member(writer, "symbol"), match->symbol);
    write_string(member(writer, "kind"), kind_name(match->kind));
    write_roles(member(writer, "roles"), match->roles);
    write_boolean(member(writer, "precise"), !(match->roles & ROLE_SPELLED));
}

void write_links(Writer *writer, AnswerLinks links)
{
    write_begin_object(writer);
    write_string(member(writer, "view"), links.view);
    if (links.download)
        write_string(member(writer, "download"), links.download);
    if (links.history)
        write_string(member(writer, "history"), links.history);
    if (links.annotate)
        write_string(member(writer, "annotate"), links.annotate);
    write_end_object(writer);
}

ListWriter list_begin_head(Reply *reply, json_t *head)
{
    reply->content_type = TYPE_JSON;
    ListWriter list = {reply, writer_new(thread_arena, reply->body)};
    write_begin_object(list.writer);
    write_members(list.writer, head);
    return list;
}

void list_open(ListWriter *list, const char *key)
{
    write_begin_array(write_valid(list->writer, span_of(key)));
}

ListWriter list_begin(Reply *reply, json_t *head, const char *key)
{
    ListWriter list = list_begin_head(reply, head);
    list_open(&list, key);
    return list;
}

bool list_add(ListWriter *list, json_t *element, GError **error)
{
    write_value(list->writer, element);
    return reply_flush(list->reply, error);
}

bool list_end_element(ListWriter *list, GError **error)
{
    write_end_object(list->writer);
    return reply_flush(list->reply, error);
}

void list_next(ListWriter *list, const char *key)
{
    write_end_array(list->writer);
    list_open(list, key);
}

bool list_end(ListWriter *list)
{
    write_end_array(list->writer);
    write_end_object(list->writer);
    g_string_append_c(list->reply->body, '\n');
    return true;
}
