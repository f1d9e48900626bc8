/* The files on disk that a worker's parses read, kept from one job to the next. */
#pragma once

#include "common/lines.h"
#include "common/scope.h"
#include "indexer/sharing/directives.h"

typedef struct {
    char *real_path;
    char *path;  /* in the project, or NULL */
    uint64_t id; /* of its project and path, if it has them: part of the ids of what it keeps to itself */
    const char *encoding;
    bool is_header;
    uint32_t size;
    /* These are set by source_load. */
    char *text;
    bool is_converted; /* the text is not what the file holds */
    Digest digest;
    Lines lines;
    Directives *directives;
} Source;

typedef struct Sources Sources;

Sources *sources_new(const Scope *scope);
void sources_free(Sources *sources);
const Scope *sources_scope(const Sources *sources);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sources, sources_free)

/* By any absolute name. */
Source *sources_find(Sources *sources, const char *name);
/* The same by a name that may be relative to the current directory. */
Source *sources_find_here(Sources *sources, const char *name);
/* The converted Sources that some parse included. It is for the caller to add to. */
GHashTable *sources_converted(Sources *sources);
/* Forgets everything if that has grown large. For between jobs. */
void sources_trim(Sources *sources);

/* A file that cannot be read is empty. */
Source *source_load(Source *source);
const Directives *source_directives(Source *source);
/* A lexer at the offset, or at the end if the file is shorter. */
Lexer source_lexer(Source *source, uint32_t offset);
