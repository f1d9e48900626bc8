/* All that one snapshot knows of one plain name: the postings of its segments, and its symbols summed over them. */
#pragma once

#include "api/read/query.h"
#include "api/read/symbol.h"
#include "common/postings.h"

typedef struct {
    Position at;
    uint32_t document; /* NO_DOCUMENT if there is no such place */
    uint32_t function; /* as in a Hit */
    uint16_t length, roles;
} Site;

typedef struct {
    RelationKind kind;
    bool is_incoming;
    uint32_t entry; /* index */
    uint64_t other;
    const char *other_name;
} Tie;

typedef struct {
    Symbol symbol;
    uint64_t parent;
    const char *qualified_name, *signature;
    uint32_t definitions, declarations, references;
    uint32_t uses;           /* as a dictionary counts them, with repeats at one place */
    uint32_t roles;          /* of all its hits together; 0 if only relations mention it */
    uint32_t first_document; /* that mentions it */
    Site location;
    const Tie *ties;
    uint32_t tie_count;
    uint32_t doubts; /* for api/read/amend.h */
} Entry;

#define NO_ENTRY UINT32_MAX

typedef struct {
    const Postings *postings;
    const uint32_t *entries; /* the entry of each posted symbol, or NO_ENTRY if the snapshot lacks it */
} TermPart;

/* Immutable, and shared between threads. */
typedef struct {
    const char *name;
    Entry *entries; /* in order of id */
    uint32_t entry_count;
    TermPart *parts;
    uint32_t part_count;
    uint32_t spelled_definitions, spelled_references;
    GArray *spelled_documents; /* those with a reference by spelling, as sorted uint32_t */
    GStringChunk *amendments;  /* strings that the postings do not hold; or NULL */
} Term;

/* NULL if it is not there. */
const Entry *term_find(const Term *term, uint64_t id);
/* The same, unless that id means another symbol here. */
const Entry *term_find_symbol(const Term *term, const Symbol *symbol);
bool term_is_spelled_in(const Term *term, uint32_t document);

static inline uint32_t part_entry(const TermPart *part, const Shape *shape)
{
    return shape->symbol == NO_SYMBOL ? NO_ENTRY : part->entries[shape->symbol];
}

/* The lower, the better a place is to stand for its symbol. */
uint32_t site_rank(const Manifest *manifest, Site site);

/* The terms of some names: say which are wanted, then fetch them in one round trip a project. */
typedef struct Terms Terms;

/* In the snapshots that the query asks for. It and its terms live in the arena. */
Terms *terms_new(const Query *query, Arena *arena);
/* In the other snapshots that the caller may see. */
Terms *terms_new_elsewhere(const Query *query, Arena *arena);
void terms_want(Terms *terms, const char *name);
void terms_want_symbols(Terms *terms, const GPtrArray *symbols);
bool terms_fetch(Terms *terms, GError **error);
/* A fetched name's term in each snapshot, in their order and ending with NULL. A term may be empty. */
const Term *const *terms_of(const Terms *terms, const char *name);
/* Wants, fetches and returns one name. */
const Term *const *terms_lookup(Terms *terms, const char *name, GError **error);
