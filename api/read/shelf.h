/* The parts of several files that one step needs: say what is wanted of each, then fetch it all in one round trip. */
#pragma once

#include "api/read/excerpt.h"
#include "api/read/query.h"

typedef struct Shelf Shelf;

/* It and all that it fetches live in the arena. */
Shelf *shelf_new(const Query *query, Arena *arena);
/* Always the same excerpt for one file. */
Excerpt *shelf_excerpt(Shelf *shelf, File file);
bool shelf_fetch(Shelf *shelf, GError **error);

/* Empty if the file lacks that line. */
Span shelf_line(Shelf *shelf, File file, uint32_t line);
/* The column of a position in code points. Its line must have been fetched. */
uint32_t shelf_column(Shelf *shelf, File file, Position at);

/* How many of the files, at least one, to put on one shelf so that it stays small. `stride` separates them. */
size_t shelf_capacity(const File *files, size_t count, size_t stride);

typedef enum { NEED_FUNCTIONS, NEED_FACTS } Need;
typedef bool FactsVisitor(size_t index, const Facts *facts, void *data, GError **error);

/* Visits the facts of each file, in order. They, and what the visitor puts in the query's scratch, are valid only
 * during the visit. */
bool files_visit_facts(const Query *query, const File *files, size_t count, size_t stride, Need need,
                       FactsVisitor *visit, void *data, GError **error);

const Facts *file_read_facts(const Query *query, Arena *arena, File file, GError **error);

/* A file's whole text. */
typedef struct {
    Span bytes;
    Lines lines;
} Source;

/* ERROR_NOT_FOUND for a file that is listed without its text. */
const Source *source_read(const Query *query, Arena *arena, File file, GError **error);
/* Without its line end. The line must exist. */
Span source_line(const Source *source, uint32_t line);
/* The position may lie outside the text; the offset never does. */
uint32_t source_offset(const Source *source, Position at);
/* Its hits by spelling, as SpelledHits. */
GArray *source_spellings(const Source *source, Arena *arena, File file, const Facts *facts);
