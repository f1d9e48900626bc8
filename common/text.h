/* A file's bytes as they are stored: cut at line ends into chunks, each compressed alone. */
#pragma once

#include "common/lines.h"

#include <stdbool.h>

/* Larger files are listed without their text. */
#define TEXT_MAX_BYTES (32u << 20)

/* A comment or a string. */
typedef struct {
    uint32_t start, end; /* offsets in the text */
    uint32_t role;       /* ROLE_COMMENT or ROLE_STRING */
} Region;

typedef struct {
    uint32_t first_line;
    uint32_t offset; /* in the text; the chunk ends where the next one starts */
    Region open;     /* what it starts in the middle of, or zeros; with this it can be read alone */
} Chunk;

/* Appends the text's Chunks. An empty text has none. */
void text_split(const Lines *lines, GArray *chunks);

/* Replaces the content of `stored`. */
void chunk_compress(const char *text, size_t size, GByteArray *stored);
/* False unless it gives exactly `size` bytes. */
bool chunk_decompress(const void *stored, size_t stored_size, char *text, size_t size);
