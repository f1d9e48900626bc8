/* The walk over a translation's syntax tree, and what its parts share. */
#pragma once

#include "indexer/clang/record.h"

typedef struct Supplement Supplement;
/* The member functions that the language calls by itself. */
typedef enum {
    SPECIAL_DEFAULT,
    SPECIAL_COPY,
    SPECIAL_MOVE,
    SPECIAL_COPY_ASSIGNMENT,
    SPECIAL_MOVE_ASSIGNMENT,
    SPECIAL_DESTRUCTOR,
    SPECIAL_COUNT,
} Special;

typedef struct {
    Translation *translation;
    Enclosing enclosing;
    /* In an instantiated body, which repeats its template and adds only what depends on the arguments. */
    bool is_instantiation;

    Supplement *supplement; /* NULL for C */

    GArray *pending_names; /* of PendingName */

    /* What has been worked out once. */
    CXCursorSet walked_tags, related;
    GHashTable *specials[SPECIAL_COUNT]; /* record -> GPtrArray of the Symbols that the operation calls */
    GHashTable *forwarded;               /* library function -> GPtrArray of constructors */
} Walk;

/* A cursor and the way to it. */
typedef struct Frame Frame;
struct Frame {
    Walk *walk;
    CXCursor cursor;
    Frame *parent;     /* NULL for the translation unit */
    unsigned index;    /* among its parent's children */
    unsigned children; /* seen so far */
    Symbol *symbol;    /* what a declaration declares */
    GArray *parts;     /* of CXCursor, by child: what holders.c has worked out about the children, or NULL */
};

/* Records the facts of everything in the project's files, and adds their declarations to the trace. */
void walk_translation(Walk *walk);
void walk_children(Frame *frame);

void walk_init(Walk *walk, Translation *translation);
void walk_release(Walk *walk);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Walk, walk_release)

/* declarations.c: records a declaration and walks what is in it. */
void walk_declaration(Frame *frame);
void walk_label(Frame *frame);

/* references.c: each records what one kind of cursor refers to. */
void record_value_reference(const Frame *frame);
void record_type_reference(const Frame *frame);
void record_member_reference(const Frame *frame);
void record_capture(const Frame *frame);
void record_candidates(const Frame *frame);
void record_association_types(const Frame *frame);

/* The declaration, if it is the project's business here; locals are not in an instantiation. */
Symbol *walk_symbol(const Walk *walk, CXCursor declaration);
void record_reference(const Walk *walk, CXSourceLocation location, Symbol *symbol, uint32_t roles);
