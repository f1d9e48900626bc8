/* A file of an answer as rows of text: each of its lines once, with context and bodies merged in. */
#pragma once

#include "api/render/renderer.h"

typedef struct {
    uint32_t number;
    Span text;
    const AnswerLine *hit; /* NULL for a line of context or of a body */
    bool follows_gap;
} Row;

typedef void RowVisitor(Sink *sink, const AnswerFile *file, Row row);

void rows_visit(Sink *sink, const AnswerFile *file, RowVisitor *visit);

/* "  in classify() argument": the function, the kind of what the line defines, and whether that is a guess. */
void append_notes(GString *out, const AnswerLine *line);
