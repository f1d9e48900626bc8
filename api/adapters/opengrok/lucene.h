/* OpenGrok's search fields, whose values are Lucene queries, as one `q`. A link can carry that to the front-end too. */
#pragma once

#include "api/support/arena.h"

typedef enum {
    LUCENE_FULL,
    LUCENE_DEFS,
    LUCENE_REFS,
    LUCENE_PATH,
    LUCENE_HIST,
    LUCENE_TYPE,
    LUCENE_FIELDS
} LuceneField;

/* A value may be NULL or blank; if all are, so is the result. ERROR_INVALID says which is wrong, and where. */
const char *lucene_translate(Arena *arena, const char *const values[LUCENE_FIELDS], GError **error);

/* By any name that OpenGrok gives it; LUCENE_FIELDS if there is none. */
LuceneField lucene_field(const char *name);
