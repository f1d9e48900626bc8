/* A segment's sorted store of terms, each with an entry. A term is a byte for its class, and then its key. */
#pragma once

#include "common/manifest.h"

typedef enum {
    TERM_ID = 'i',   /* a symbol's id, big-endian; the entry is its plain name */
    TERM_NAME = 'n', /* a plain name; the entry is written out in common/postings.c */
    TERM_GRAM = 't', /* a gram of text, big-endian; the entry is written out in common/grams.c */
} TermClass;

/* Each replaces the content of `term`, and returns it. */
GByteArray *term_set_name(GByteArray *term, const char *name);
GByteArray *term_set_id(GByteArray *term, uint64_t id);
GByteArray *term_set_gram(GByteArray *term, uint32_t gram);

/* `terms` holds GByteArrays. Gives the entry of term T in segment S at T * segment_count + S: a GBytes, or NULL if the
 * segment lacks the term. One round trip. */
GPtrArray *terms_load(Database *database, const Manifest *manifest, const GPtrArray *terms, GError **error);

/* Returns false to end the visit. */
typedef bool TermVisitor(const char *name, void *data);
/* Visits the names that start with `prefix` in any segment, some of them more than once. */
bool terms_visit_names(Database *database, const Manifest *manifest, const char *prefix, TermVisitor *visit, void *data,
                       GError **error);

/* These two read one decompressed block. This one sets *entry if it has the term, and is false if it is malformed. */
bool block_find(GBytes *block, const GByteArray *wanted, GBytes **entry);
/* `prefix` is a term. False if the visitor has had enough. */
bool block_visit_names(GBytes *block, const GByteArray *prefix, TermVisitor *visit, void *data);

/* Turns a range of terms into rows for refdex.blocks. Ranges can be written side by side. */
typedef struct BlockWriter BlockWriter;

/* The range starts at `first_term`, which is empty for a segment's first range. */
BlockWriter *block_writer_new(int32_t project, int64_t segment, const GByteArray *first_term);
/* In rising order of term. */
void block_writer_add(BlockWriter *writer, const GByteArray *term, const void *entry, size_t entry_size);
/* Frees the writer, and gives the rows in COPY's form. */
GByteArray *block_writer_finish(BlockWriter *writer);
