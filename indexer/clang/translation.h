/* One parsed translation unit while its facts are collected: its files, and places in them. */
#pragma once

#include "common/facts_builder.h"
#include "indexer/clang/cursors.h"
#include "indexer/clang/source.h"
#include "indexer/sharing/check.h"

typedef struct {
    uint32_t start, end;
} Span;

typedef struct {
    Source *source;
    uint32_t number; /* in the trace */
    bool is_in_project;
    bool is_source;      /* what it declares is its own */
    uint32_t entries;    /* how often this parse, apart from its shared headers, entered it */
    GArray *inactive;    /* of Span, in order: what every entry skipped; NULL for nothing */
    FactsBuilder *facts; /* NULL until there are some */
    uint8_t *resolved;   /* a bit for each offset at which an occurrence is written */
} File;

/* Where a token stands. */
typedef struct {
    /* Where it is written or, if a macro's body makes it, where that macro is named. No file: nowhere. */
    File *file;
    uint32_t offset;
    bool is_expanded;
    /* Where it is spelled: the same, or in a macro's body. No file if it is pasted together. */
    File *spelling_file;
    uint32_t spelling_offset;
} Place;

/* A macro's name in the project's text. */
typedef struct {
    File *file;
    Word name;
    uint32_t sequence; /* as in Definition */
} Expansion;

typedef struct Symbols Symbols;

typedef struct {
    CXTranslationUnit unit;
    bool is_cxx;
    Sources *sources;
    Symbols *symbols;
    Trace *trace;
    GArray *reliances;     /* of Reliance */
    GArray *expansions;    /* of Expansion */
    GStringChunk *strings; /* for whatever must last as long as the facts */

    GPtrArray *files; /* by number; NULL for the command line */
    GHashTable *file_by_handle, *file_by_source;
    GHashTable *relied;
    CXFile last_handle;
    File *last_file;
} Translation;

/* Takes the unit over. `is_made_up`: its main file is one of ours, not the project's. */
Translation *translation_new(CXTranslationUnit unit, const Trace *base, Sources *sources, bool is_cxx, bool is_made_up);
void translation_free(Translation *translation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Translation, translation_free)

/* NULL for NULL. */
File *translation_file(Translation *translation, CXFile handle);
/* The `file` and `offset` of place_of alone, which is quicker. */
File *file_of(Translation *translation, CXSourceLocation location, uint32_t *offset);
Place place_of(Translation *translation, CXSourceLocation location);

static inline Place place_written(File *file, uint32_t offset)
{
    return (Place){file, offset, false, file, offset};
}

static inline Spot spot_of(const File *file, uint32_t offset)
{
    return (Spot){file ? file->number : COMMAND_LINE, offset};
}

/* A macro, so that static analysis sees the test for NULL. */
#define in_project(file) ((file) && (file)->is_in_project)

static inline bool is_declared_in_project(Translation *translation, CXCursor declaration)
{
    const File *file = file_of(translation, clang_getCursorLocation(declaration), NULL);
    return in_project(file);
}

/* A lexer at the spelling; it is empty for a pasted token. */
Lexer place_lexer(Place place);
bool file_is_inactive(const File *file, uint32_t offset);

/* Notes the first time that one file relies on another. */
void translation_rely(Translation *translation, Spot user, Spot provider);
