/* Reads a unified diff, as `git diff`, `git format-patch` and `diff -u` write it. Other text around it is ignored. */
#pragma once

#include "api/support/unicode.h"

typedef struct {
    char mark; /* ' ', '-' or '+' */
    Span text; /* without its line end */
} DiffLine;

typedef struct {
    const char *header;  /* "@@ -1,2 +1,3 @@" */
    uint32_t first_line; /* in the old text; if the hunk only adds, the line that its additions come before */
    const DiffLine *lines;
    uint32_t line_count;
} Hunk;

typedef struct {
    const char *old_path, *new_path; /* unquoted, with any a/ or b/; NULL for /dev/null */
    GArray *hunks;
} FileDiff;

/* An array of the FileDiffs that have hunks, in the arena. A blank text has none; any other that is not a diff is
 * ERROR_INVALID. */
GArray *diff_parse(Arena *arena, Span text, GError **error);
