/* Turns the marks of one file into lines of an answer. */
#pragma once

#include "api/query/selection.h"
#include "api/read/shelf.h"
#include "api/render/answer.h"

/* Past this many characters, a line is shown as an excerpt. */
#define MAX_LINE_CHARACTERS 500

/* The marks are in order of position. With `body`, present_want_bodies() must follow, after a fetch. */
void present_want(const Request *request, Excerpt *excerpt, const GArray *marks);
void present_want_bodies(Excerpt *excerpt, const GArray *marks);

/* Fills in the file's lines, which live in the arena. */
void present_lines(const Request *request, Arena *arena, Excerpt *excerpt, const GArray *marks, AnswerFile *file);

/* Finds columns in one line at a cost that grows with its length alone, if they are asked for in order. */
typedef struct {
    Span text;
    uint32_t offset, column;
} Ruler;

/* A match with only its column and length. */
AnswerMatch ruler_measure(Ruler *ruler, uint32_t byte_column, uint32_t byte_length);

/* The match that the marks from *index on make, for as long as they are one symbol at one position; moves past them. */
AnswerMatch present_match(Ruler *ruler, const GArray *marks, guint *index);
