/*
 * What libclang's indexing callbacks know of C++ and its cursors do not: which specialization a template's name means,
 * members of dependent types that the template already settles, the insides of variable templates and noexcept, and
 * the constructors and overloads chosen in a braced list.
 * Only references at locations that the walk did not see are taken.
 */
#pragma once

#include "indexer/clang/walk.h"

Supplement *supplement_new(Translation *translation);
void supplement_free(Supplement *supplement);

/* The walk has dealt with the token there. */
void supplement_note(const Walk *walk, CXSourceLocation location);
void supplement_note_construction(const Walk *walk, CXSourceLocation location);
/* The class named there, or the function whose address is taken; else a null cursor. */
CXCursor supplement_named(const Walk *walk, CXSourceLocation location);
/* The specialization that the name at the location means, or else the template. */
CXCursor supplement_specialization(const Walk *walk, CXSourceLocation location, CXCursor template);

/* Comes after the walk. */
void supplement_record(Walk *walk);
