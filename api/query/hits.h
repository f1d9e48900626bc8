/* Says which hits of which symbols are wanted, and then reads each term once. */
#pragma once

#include "api/query/choice.h"
#include "api/query/selection.h"

typedef struct Hits Hits;

/* The terms of all that is wanted must have been fetched. */
Hits *hits_new(const Query *query, const Terms *terms);

/* Its hits with one of the roles, which then have an edge to `end` unless that is NULL. */
void hits_want(Hits *hits, const Symbol *symbol, uint32_t roles, const Symbol *end);
/* Hits by spelling too, in the places where they could mean a wanted symbol of their name. */
void hits_want_spellings(Hits *hits, uint32_t roles);
/* Those of the chosen name wherever they are, if it is unqualified or names no symbol. */
void hits_want_name(Hits *hits, const Choice *choice, uint32_t roles);

bool hits_select(Hits *hits, Selection *selection, GError **error);
/* All the above for the symbols and the name that were chosen. */
bool hits_select_choice(Selection *selection, const Choice *choice, uint32_t roles, GError **error);

/* Whether no other file can mean it: a local, or what a source file keeps to itself. */
bool entry_is_confined(const Manifest *manifest, const Entry *entry);
