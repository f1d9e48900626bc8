/*
 * What a query found, before it is paged. A query adds hits; the selection narrows them, and counts them by file.
 * Hits that come straight from a term stay encoded until a page shows their file.
 */
#pragma once

#include "api/query/name.h"
#include "api/read/term.h"

typedef struct {
    Position at;
    uint32_t function; /* as in a Hit */
    uint32_t length;
    uint16_t kind;
    uint32_t roles;
    const Symbol *symbol; /* NULL for a hit by spelling */
    const GSList *ends;   /* the Symbols at the other end of its edges */
    const Span *line;     /* its text, if that is at hand */
} Mark;

/* What a mark's edges join to its ends. */
typedef enum {
    EDGES_NONE,
    EDGES_FROM_FUNCTION, /* the function around it */
    EDGES_FROM_SYMBOL,
    EDGES_TO_SYMBOL,
} EdgeShape;

typedef struct {
    const Symbol *from, *to;
    uint32_t roles; /* as in an AnswerEdge */
} Edge;

typedef struct {
    File file; /* first, so that an array of these is one of Files with a stride */
    uint32_t lines;
    uint32_t rank; /* of its best hit; lower is more relevant */
    uint32_t first_piece, piece_count;
} Found;

typedef struct {
    Change change;
    const char *signature;
    const char *old_signature; /* NULL unless it changed */
} SymbolChange;

typedef struct {
    const Query *query;
    bool is_narrowed; /* by the request's filters */
    bool is_precise;
    bool is_ordered; /* by selection_append_file() */
    GArray *pieces;

    /* A query may set these. */
    EdgeShape edge_shape;
    GArray *edges;       /* that no mark carries; the first page has them */
    GPtrArray *subjects; /* Symbols to describe before those of the marks */
    bool is_ranked;      /* the subjects are the page, of `total_symbols`; files are not paged */
    uint32_t total_symbols;
    bool lists_subjects;   /* as `touched` */
    const Request *sequel; /* what links repeat, if not the request itself */
    const char *sought;    /* the name or word to suggest others for, if nothing is found */

    /* For a comparison of versions. The files of removed symbols are the old query's. */
    const Query *old_query;
    GHashTable *changes; /* from a pointer to a symbol's id, to its SymbolChange */

    /* For a search that stopped early; see api/search/stretch.h. */
    const char *stopped;
    uint32_t stop;
    bool has_sequel;

    /* selection_finish() sets these, with the files in order of path. */
    GArray *found;
    uint32_t lines, omitted;
} Selection;

/* Narrowed as the request asks. Precise unless the request says otherwise or selection_default_to_spelling() does. */
Selection *selection_new(const Query *query);
/* For a step of a walk, which no filter cuts short. */
Selection *selection_new_unfiltered(const Query *query, bool is_precise);
void selection_default_to_spelling(Selection *selection);

typedef struct {
    uint32_t roles; /* a hit needs one of them */
    const GSList *ends;
    NameWants form; /* for hits by spelling */
} Want;

/* `wants` has one element for each entry of the term, and a last one for hits by spelling. It and the term must last as
 * long as the selection. */
void selection_add_hits(Selection *selection, const Snapshot *snapshot, const Term *term, const Want *wants);
/* The same want for every symbol of the term, and for its hits by spelling. */
void selection_add_term(Selection *selection, const Snapshot *snapshot, const Term *term, Want want);
void selection_add_mark(Selection *selection, File file, Mark mark);
void selection_add_site(Selection *selection, const Snapshot *snapshot, Site site, const Symbol *symbol,
                        const GSList *ends);

/* For a query that narrows, counts and orders by itself, and adds in no other way. The marks are in order of position,
 * and there may be none. They must last as long as the selection. */
void selection_append_file(Selection *selection, File file, const Mark *const *marks, uint32_t count, uint32_t lines);

bool selection_admits_kind(const Selection *selection, Kind kind);
bool selection_finish(Selection *selection, GError **error);

/* Replaces `marks` by those of a file, in order of position. One symbol may stand at one position several times. */
void selection_read_marks(const Selection *selection, const Found *found, GArray *marks);

/* NULL if the mark is in no function. */
static inline const Extent *mark_function(const Mark *mark, const Facts *functions)
{
    uint32_t number = hit_function(&(Hit){.at = mark->at, .function = mark->function}, functions);
    return number && number <= functions->count.functions ? &functions->functions[number - 1] : NULL;
}

bool mark_is_inside(const Mark *mark, const Facts *functions, const Name *name);

/* How a call reaches an end other than the symbol that it names. */
static inline uint32_t edge_roles(const Mark *mark, const Symbol *end)
{
    return mark->symbol && !symbol_equal(mark->symbol, end) ? mark->roles & (ROLE_VIRTUAL | ROLE_INDIRECT) : 0;
}
