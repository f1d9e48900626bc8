/* Parts of a stored document. Say what is wanted of each document, then fetch what the cache lacks. */
#pragma once

#include "api/support/cache.h"
#include "common/facts.h"
#include "common/manifest.h"

typedef struct Excerpt Excerpt;

/* Of the document with that number in the manifest, which must outlive it. */
Excerpt *excerpt_new(Arena *arena, const Manifest *manifest, uint32_t number);

/* Inclusive; the part of the range that the file lacks is ignored. */
void excerpt_want_lines(Excerpt *excerpt, uint32_t first, uint32_t last);
/* Facts with only the functions and their symbols. */
void excerpt_want_functions(Excerpt *excerpt);
void excerpt_want_facts(Excerpt *excerpt);

/* Fetches what is wanted and not yet there, so it may be called again. The excerpts may be of several projects.
 * It stays valid until the arena is rewound. ERROR_GONE if a snapshot has been collected. */
bool excerpts_fetch(Database *database, Cache *cache, Arena *arena, Excerpt *const *excerpts, size_t count,
                    GError **error);

/* A line's own bytes, as common/lines.h defines it, with no terminator. NULL if it was not fetched or does not exist.
 */
const char *excerpt_line(const Excerpt *excerpt, uint32_t line, size_t *size);
/* The fullest facts fetched; empty if none. */
const Facts *excerpt_facts(const Excerpt *excerpt);

/* All of a document's bytes, as they were indexed. Its content must be CONTENT_TEXT. */
GBytes *document_read_text(Database *database, Cache *cache, const Manifest *manifest, uint32_t document,
                           GError **error);

typedef struct {
    const Manifest *manifest;
    uint32_t document, chunk;
} ChunkPlace;

/* A row for each, with the chunk as it is stored. */
Rows *chunks_fetch(Database *database, const ChunkPlace *places, size_t count, GError **error);
