/*
 * What a client asks, as typed values. Every adapter fills one in with request_set(), which validates from one table;
 * the code behind it trusts what it finds here.
 */
#pragma once

#include "api/support/unicode.h"
#include "common/kinds.h"

#define API_ROOT "/api/v1/"

#define REVISION_FORMS "a commit id, a tag, a branch or HEAD, perhaps with ~N or ^N"

/* The value of `limit` or `lines` that cuts nothing. */
#define UNLIMITED UINT32_MAX

/* Each limit is well above what people ask for, and bounds the work of one request. */
#define MAX_CONTEXT 1000
#define MAX_DEPTH 1000
#define MAX_PARAMETERS 512
#define MAX_BODY_BYTES (16 << 20)
#define MAX_MARKDOWN_CHARACTERS 1000000

typedef enum {
    PARAMETER_NAME,
    PARAMETER_ID,
    PARAMETER_AT,
    PARAMETER_Q,
    PARAMETER_TEXT,
    PARAMETER_REGEX,
    PARAMETER_CASE,
    PARAMETER_MATCH,
    PARAMETER_FROM,
    PARAMETER_TO,
    PARAMETER_FILE,
    PARAMETER_OLD,
    PARAMETER_NEW,
    PARAMETER_CHANGE,
    PARAMETER_REVISION,
    PARAMETER_PROJECT,
    PARAMETER_VERSION,
    PARAMETER_PATH,
    PARAMETER_EXCLUDE,
    PARAMETER_KIND,
    PARAMETER_ROLE,
    PARAMETER_IN,
    PARAMETER_PRECISE,
    PARAMETER_DEPTH,
    PARAMETER_BODY,
    PARAMETER_FIRST_LINE,
    PARAMETER_LAST_LINE,
    PARAMETER_TOKENS,
    PARAMETER_LIMIT,
    PARAMETER_LINES,
    PARAMETER_CONTEXT,
    PARAMETER_SORT,
    PARAMETER_FORMAT,
    PARAMETER_MAX_CHARS,
    PARAMETER_SNAPSHOT,
    PARAMETER_OLD_SNAPSHOT,
    PARAMETER_OFFSET,
    PARAMETER_ONLY,
    PARAMETER_START,
    PARAMETER_STOP,
    PARAMETER_COUNT,
} Parameter;

typedef uint64_t Parameters;
#define PARAMETER_BIT(parameter) (UINT64_C(1) << (parameter))
#define TAKES(word) PARAMETER_BIT(PARAMETER_##word)

typedef enum { FORMAT_JSON, FORMAT_TEXT, FORMAT_GREP, FORMAT_DOT, FORMAT_MARKDOWN, FORMAT_ATOM } Format;
typedef enum { SORT_PATH, SORT_RELEVANCE, SORT_MODIFIED } Sort;
typedef enum { MATCH_EXACT, MATCH_PREFIX, MATCH_SUBSTRING, MATCH_REGEX, MATCH_BEST } MatchMode;
typedef enum { CHANGE_ADDED, CHANGE_REMOVED, CHANGE_CHANGED, CHANGE_COUNT } Change;
typedef enum { CASE_YES, CASE_NO, CASE_AUTO } LetterCase;

typedef struct {
    const char *path;
    uint32_t line, column; /* the column counts code points */
} Place;

typedef struct {
    Arena *arena;
    const char *endpoint;
    const struct Caller *caller;
    const char *base_url;   /* where the client reached the service, with no final slash; "" if unknown */
    const char *public_url; /* the same if the operator has stated it, or else ""; `links` start with it */
    Span content;           /* what was posted */
    Parameters accepted, given;
    GArray *arguments; /* as they were given, for links */

    const char *name, *q, *text, *regex, *from, *to, *file, *version, *in, *snapshot, *only; /* NULL if not given */
    const char *old, *new, *revision, *old_snapshot;
    GArray *ids; /* of uint64_t */
    Place at;
    GPtrArray *projects, *paths, *excludes;
    uint32_t kinds, roles, changes; /* sets; 0 if not given */
    bool precise, body, tokens;
    uint32_t depth, first_line, last_line, limit, lines, context, offset, start, stop, max_chars;
    MatchMode match;
    LetterCase letter_case;
    Sort sort;
    Format format;

    /* An adapter may set these. */
    const struct Renderer *renderer; /* used in place of the format's */
    void *renderer_state;
    int64_t deadline; /* on the monotonic clock, by which a search stops; 0 for none */
} Request;

/* A request with the defaults, which lives in the arena. */
Request *request_new(Arena *arena, const char *endpoint, Parameters accepted);
/* What it was given, for links to another endpoint that also takes `more`. */
Request *request_copy(const Request *request, const char *endpoint, Parameters more);
/* The value must outlive the request. */
bool request_set(Request *request, const char *name, const char *value, GError **error);

static inline bool request_has(const Request *request, Parameters any)
{
    return (request->given & any) != 0;
}

static inline bool request_admits_change(const Request *request, Change change)
{
    return !request->changes || request->changes >> change & 1;
}

/* NULL for a number that is no Change. */
const char *change_name(Change change);
const char *parameter_name(Parameter parameter);
const char *format_name(Format format);
/* "name, id or at", for a message. */
const char *parameter_list(Arena *arena, Parameters parameters, const char *conjunction);

/* Reads 16 hex digits. */
bool symbol_id_parse(const char *text, uint64_t *id);

/* The URL of this request less some parameters, ready for link_add(). */
GString *request_link(const Request *request, Parameters without);
void link_add(GString *link, Parameter parameter, const char *value);
