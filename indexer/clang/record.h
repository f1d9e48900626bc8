/* Adds facts to the files of a translation. Whatever lies outside the project is passed over here. */
#pragma once

#include "indexer/clang/symbols.h"
#include "indexer/unit.h"

/* A function definition, in which occurrences in its own file are enclosed. Zero for none. */
typedef struct {
    const File *file;
    uint32_t number;
} Enclosing;

/* Records it where it stands and, if a macro's body spells it, there too. An identifier that the text at the place does
 * not bear out is the compiler's invention and is dropped, unless the roles say ROLE_IMPLICIT. */
void record_occurrence(Translation *translation, Place place, Symbol *symbol, uint32_t roles, Enclosing enclosing);
/* For what is not a name, such as the operand of an #include. */
void record_span(Translation *translation, File *file, Span span, Symbol *symbol, uint32_t roles);

/* The text of the declaration whose name is at `name`. Returns what encloses the occurrences in a function definition.
 */
Enclosing record_extent(Translation *translation, Place name, Span span, Symbol *symbol, bool is_function);
void record_description(Translation *translation, File *file, const SymbolDescription *description);
/* A macro from outside the project is described by each file that uses it. Does nothing for any other. */
void record_outside_macro(Translation *translation, File *user, const Symbol *macro, Spot definition);
void record_relation(Translation *translation, File *file, RelationKind kind, Symbol *from, Symbol *to);
/* Marks it as in use, in the file that declares it. */
void record_kept(Translation *translation, Symbol *symbol);

bool is_resolved(const File *file, uint32_t offset);

/* Appends the Contribution of each project file that was entered or has facts, but for the skipped (by number). */
void record_finish(Translation *translation, const bool *skipped, GArray *contributions);
