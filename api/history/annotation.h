/* Which commit last changed each line of a file. */
#pragma once

#include "api/history/commit.h"
#include "api/read/shelf.h"

typedef struct {
    const char *revision; /* the commit's id; NULL for the indexed text */
    const Source *source;
    const Commit **lines; /* for each, from 0; NULL for one that is not committed */
    GPtrArray *commits;   /* those of the lines, newest first, without their changes */
    bool is_shallow;      /* so its oldest commit stands for all before it */
} Annotation;

/* Of the indexed text if `revision` is NULL. It lives in the query's arena. */
const Annotation *annotation_read(const Query *query, File file, const char *revision, GError **error);
