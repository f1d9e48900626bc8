/* Assertions about JSON answers. */
#pragma once

#include "tests/support/service.h"

/* The compact text of the value at a path, with ' for ". */
static inline const char *shown_at(const json_t *value, const char *path)
{
    json_t *found = json_at(value, path);
    return found ? g_strdelimit(keep(json_dumps(found, JSON_COMPACT | JSON_ENCODE_ANY), free), "\"", '\'')
                 : "(missing)";
}

#define assert_json(value, path, expected) ck_assert_str_eq(shown_at(value, path), expected)

static inline const char *string_at(const json_t *value, const char *path)
{
    const char *text = json_string_value(json_at(value, path));
    ck_assert_msg(text, "%s is %.2000s, not a string", path, shown_at(value, path));
    return text;
}

/* The qualified name of one of an answer's symbols. */
static inline const char *symbol_named_by(const json_t *answer, const json_t *id)
{
    size_t index;
    json_t *symbol;
    json_array_foreach (json_at(answer, "symbols"), index, symbol) {
        if (json_equal(json_at(symbol, "id"), id))
            return string_at(symbol, "qualified_name");
    }
    ck_abort_msg("%s is not among the symbols", json_string_value(id));
    return NULL;
}

/* As "main>run run>stop". */
static inline const char *edges_of(const json_t *answer)
{
    const char *text = "";
    size_t index;
    json_t *edge;
    json_array_foreach (json_at(answer, "edges"), index, edge) {
        text = text_of("%s%s%s>%s", text, index ? " " : "", symbol_named_by(answer, json_at(edge, "from")),
                       symbol_named_by(answer, json_at(edge, "to")));
    }
    return text;
}
