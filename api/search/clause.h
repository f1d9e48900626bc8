/* The tree that every way to ask for a search is compiled to. It says which files are wanted, and what to show in them.
 */
#pragma once

#include "api/request.h"

#define MAX_SEARCH_BYTES 4096 /* of one text, regex or q */
#define MAX_SEARCH_TERMS 32
#define MAX_SEARCH_DEPTH 32

typedef enum {
    /* These have parts. */
    CLAUSE_ALL,
    CLAUSE_ANY,
    CLAUSE_NOT,

    /* Terms: true of a file where they have a hit. */
    CLAUSE_TEXT,
    CLAUSE_WORD,
    CLAUSE_REGEX,
    CLAUSE_DEFINITIONS,
    CLAUSE_REFERENCES,

    /* True of a file, with no hit. */
    CLAUSE_PATH,
    CLAUSE_TYPE,
    CLAUSE_FILE,
    CLAUSE_HISTORY,

    /* Filters: true of a hit. They narrow all the terms of the CLAUSE_ALL that they are in. */
    CLAUSE_KIND,
    CLAUSE_ROLE,
    CLAUSE_IN,
} ClauseType;

typedef struct Clause Clause;

struct Clause {
    ClauseType type;
    Clause *parts, *next; /* a list */
    const char *text;
    uint32_t set; /* of kinds or roles */
    bool ignores_case;
    bool is_regex; /* of a field whose value may be one */

    /* For messages: the parameter, and how many characters of it come before the text. */
    const char *source;
    uint32_t place;

    uint32_t term; /* its number among the terms, once a plan has given it one */
};

static inline bool clause_is_term(const Clause *clause)
{
    return clause->type >= CLAUSE_TEXT && clause->type <= CLAUSE_REFERENCES;
}

static inline bool clause_is_trait(const Clause *clause)
{
    return clause->type >= CLAUSE_PATH && clause->type <= CLAUSE_HISTORY;
}

static inline bool clause_is_text(const Clause *clause)
{
    return clause->type >= CLAUSE_TEXT && clause->type <= CLAUSE_REGEX;
}

/* The syntax of `q`. A `case:` in it overrides `letter_case`. */
Clause *clause_parse(Arena *arena, const char *q, LetterCase letter_case, GError **error);
/* Writes the text as a phrase of `q`, which stands for just that text. */
void clause_append_phrase(GString *q, const char *text);
/* Of text, regex or q, with case, kind, role and in. */
Clause *clause_of_request(const Request *request, GError **error);

/* Sets *error to a complaint about what lies `offset` bytes into the clause's text, and is false. */
bool clause_refuse(const Clause *clause, size_t offset, GError **error, const char *complaint);
