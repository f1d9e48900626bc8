/* The symbols that `name`, `id` or `at` stands for. */
#pragma once

#include "api/query/name.h"
#include "api/read/term.h"

typedef struct {
    Terms *terms; /* with those of the symbols fetched */
    SymbolSet *symbols;
    const char *name; /* the plain name, if one was asked for; else NULL */
    NameWants form;
    bool is_unqualified; /* so hits by spelling count by default, wherever they are */
} Choice;

Choice *choice_new(const Query *query);
/* What the request chooses. An unknown id or file is ERROR_NOT_FOUND; an unknown name or an empty place is no symbol.
 */
Choice *choice_of_request(const Query *query, GError **error);
/* An id, or else a name. */
Choice *choice_of_text(const Query *query, const char *text, GError **error);

/* The symbol of that id in each project that has one; none is not an error. */
bool choice_add_id(const Query *query, Choice *choice, uint64_t id, GError **error);
/* By a text that is read as the parameter `name` is. */
Choice *choice_of_name(const Query *query, const char *text, GError **error);
