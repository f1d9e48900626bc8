#include "api/adapters/call.h"

#include "api/endpoints.h"

Request *call_new(Arena *arena, const char *endpoint)
{
    return endpoint_new_request(endpoint_find(endpoint), arena);
}

bool call_set(Request *request, GError **error, ...)
{
    va_list arguments;
    va_start(arguments, error);
    bool is_set = true;
    for (const char *name; is_set && (name = va_arg(arguments, const char *));) {
        const char *value = va_arg(arguments, const char *);
        is_set = !value || request_set(request, name, value, error);
    }
    va_end(arguments);
    return is_set;
}

static bool call(Exchange *exchange, Request *request, Reply *reply, GError **error)
{
    exchange_sign(exchange, request);
    return endpoint_answer(endpoint_find(request->endpoint), exchange->worker, request, reply, error);
}

bool call_reply(Exchange *exchange, Request *request, GError **error)
{
    return call(exchange, request, &exchange->reply, error);
}

GString *call_text(Exchange *exchange, Request *request, GError **error)
{
    Reply reply = {.body = arena_new_string(exchange->arena, 0)};
    return call(exchange, request, &reply, error) ? reply.body : NULL;
}

json_t *call_json(Exchange *exchange, Request *request, GError **error)
{
    const GString *text = call_text(exchange, request, error);
    json_error_t problem;
    json_t *value = text ? json_loadb(text->str, text->len, JSON_ALLOW_NUL, &problem) : NULL;
    if (text && !value)
        g_set_error(error, REFDEX_ERROR, ERROR_FAILED, "%s gave no JSON: %s", request->endpoint, problem.text);
    return value;
}

const char *call_explain(Exchange *exchange, const GError *error)
{
    const char *message = arena_printf(exchange->arena, "%s", error->message);
    if (error->domain == REFDEX_ERROR && error->code != ERROR_UNAVAILABLE && error->code != ERROR_FAILED)
        return message;
    exchange->cause = message;
    return "the index cannot be read just now; try again later";
}

const char *field_value(const GArray *fields, const char *name)
{
    for (guint i = fields->len; i-- > 0;) {
        Field field = g_array_index(fields, Field, i);
        if (*field.value && g_str_equal(field.name, name))
            return field.value;
    }
    return NULL;
}
