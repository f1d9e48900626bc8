/* A symbol summed over projects. */
#pragma once

#include "api/read/shelf.h"
#include "api/read/term.h"
#include "api/render/answer.h"

/* How many to describe at a time. */
#define SYMBOLS_PER_TRIP 512

typedef struct {
    const Entry *entry; /* that of the project with the best location */
    File file;          /* of the location; its document is NO_DOCUMENT if there is none */
    const char *signature;
    uint32_t definitions, declarations, references;
} Summary;

/* Over the projects asked for, whose terms must have been fetched. */
Summary summary_of(const Query *query, const Terms *terms, Arena *arena, const Symbol *symbol);

/* A summary for each symbol. One that the projects asked for do not define is sought in the caller's others. */
Summary *summaries_load(const Query *query, Terms *terms, Arena *arena, const Symbol *const *symbols, size_t count,
                        GError **error);

/* A location's column needs its line, so this fetches the shelf, with whatever else is wanted of it. */
AnswerSymbol *summaries_describe(const Summary *summaries, size_t count, Shelf *shelf, Arena *arena, GError **error);
