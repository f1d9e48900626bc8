/* The JSON values that several answers share, and the one place where stored bytes become JSON strings. */
#pragma once

#include "api/render/answer.h"
#include "api/render/writer.h"
#include "api/reply.h"

#include <jansson.h>

/* Makes jansson allocate from the arena that values_use_arena() gave the thread, so no value is ever released. Call it
 * before any thread starts. */
void values_install_allocator(void);
void values_use_arena(Arena *arena);

/* Any bytes. */
json_t *value_of_span(Span text);
/* Any bytes; null for NULL. */
json_t *value_of_string(const char *text);
json_t *value_of_strings(const GPtrArray *strings);
/* Null for 0. */
json_t *value_of_id(uint64_t id);
/* As ISO 8601 in UTC. */
const char *text_of_time(int64_t seconds);

/* The key is a literal. */
#define put(object, key, value) json_object_setn_new_nocheck((object), (key), sizeof(key) - 1, (value))
void value_write(GString *out, json_t *value);
/* Makes it the whole reply, and is true. */
bool value_reply(Reply *reply, json_t *value);

void write_value(Writer *writer, json_t *value);
/* These three go into an object that has been begun. */
void write_members(Writer *writer, json_t *object);
void write_symbol_members(Writer *writer, const AnswerSymbol *symbol);
void write_match_members(Writer *writer, const AnswerMatch *match);
void write_roles(Writer *writer, uint32_t set);
void write_links(Writer *writer, AnswerLinks links);

/* Streams a reply that is an object whose last members are long lists. */
typedef struct {
    Reply *reply;
    Writer *writer;
} ListWriter;

/* `head` has the other members. More may be written until list_open(). */
ListWriter list_begin_head(Reply *reply, json_t *head);
void list_open(ListWriter *list, const char *key);
/* Both of those. */
ListWriter list_begin(Reply *reply, json_t *head, const char *key);
bool list_add(ListWriter *list, json_t *element, GError **error);
/* Ends an element that the caller began as an object. */
bool list_end_element(ListWriter *list, GError **error);
/* Ends one list and begins another. */
void list_next(ListWriter *list, const char *key);
/* True. */
bool list_end(ListWriter *list);
