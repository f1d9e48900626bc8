/*
 * The one result model, as renderers see it. Lines, columns and lengths count code points from 1. Spans of source are
 * valid UTF-8; paths hold their own bytes.
 */
#pragma once

#include "api/support/unicode.h"
#include "common/kinds.h"

typedef struct {
    uint32_t files, lines, omitted;
    uint32_t symbols;
    bool counts_symbols;
} AnswerTotal;

typedef struct {
    AnswerTotal total;
    const char *next;    /* a URL, or NULL */
    const char *stopped; /* why a search stopped early, so that the totals are not exact; or NULL */
    bool has_edges;
    const uint64_t *touched; /* NULL unless the answer is about a diff */
    uint32_t touched_count;
    bool spans_projects;
    const GPtrArray *suggestions; /* of strings; NULL unless nothing was found */
} AnswerHead;

typedef struct {
    uint64_t id;
    const char *name, *qualified_name, *signature;
    Kind kind;
    const char *project;
    const char *path; /* of its location; NULL if it has none */
    uint32_t line, column;
    uint32_t definitions, declarations, references;
    const char *change, *old_signature; /* NULL unless versions are compared */
} AnswerSymbol;

typedef struct {
    uint64_t from, to;
    uint32_t roles; /* ROLE_VIRTUAL or ROLE_INDIRECT for a call that is not made by name */
} AnswerEdge;

typedef struct {
    uint64_t id; /* 0 if it is known only by spelling */
    const char *name, *qualified_name;
    uint32_t line;
} AnswerFunction;

typedef struct {
    uint32_t column, length;
    uint64_t symbol; /* 0 for none */
    Kind kind;
    uint32_t roles;     /* with ROLE_SPELLED if it is not precise */
    bool defines;       /* also for a text hit, which does not show that role */
    const char *change; /* that of its symbol */
} AnswerMatch;

/* A line that two functions share comes once for each. */
typedef struct {
    uint32_t number;
    const AnswerFunction *function; /* NULL for none; the same pointer throughout a group */
    Span text;
    uint32_t text_column; /* 0 unless the text is an excerpt */
    AnswerMatch *matches;
    uint32_t match_count;
    Span *before, *after; /* NULL unless context was asked for */
    uint32_t before_count, after_count;
    Span body; /* whole lines, joined by LF; its bytes are NULL unless it was asked for */
    uint32_t body_first, body_last;
} AnswerLine;

/* URLs. The last two are NULL where git knows nothing. */
typedef struct {
    const char *view, *download, *history, *annotate;
} AnswerLinks;

typedef struct {
    const char *project, *version, *path;
    Parsed parsed;
    uint32_t errors;
    uint32_t total_lines;
    const char *more;  /* a URL, or NULL */
    AnswerLinks links; /* only for a renderer that has links */
    AnswerLine *lines;
    uint32_t line_count;
} AnswerFile;
