/* The dictionaries of the snapshots that a query asks for. */
#pragma once

#include "api/read/query.h"
#include "api/read/sketch.h"
#include "api/read/symbol.h"

/* The kinds that have a dictionary of their own. */
#define KINDS_IN_LOCAL_DICTIONARY (KIND_BIT(KIND_LOCAL) | KIND_BIT(KIND_ARGUMENT) | KIND_BIT(KIND_LABEL))

typedef struct {
    const Snapshot *snapshot;
    const Segment *segment;
    const Dictionary *dictionary;
    const Sketch *sketch;
    const uint8_t *parsed; /* the Parsed of each document of the manifest, packed to be read at random */
} Names;

/* An array of Names: those that can have one of the kinds. Each snapshot's come together, the largest last. */
GArray *names_load(const Query *query, uint32_t kinds, GError **error);

static inline Symbol names_symbol(const Names *names, uint32_t name, const DictionarySymbol *symbol)
{
    return (Symbol){symbol->id, dictionary_name(names->dictionary, name), names->snapshot->project, symbol->kind,
                    symbol->flags};
}

/* What the snapshot's documents in that segment do with a symbol, best first. */
typedef enum {
    STANDING_DEFINED,
    STANDING_DECLARED,
    STANDING_USED,
    STANDING_DOUBTFUL, /* the snapshot lacks its declarations there; only its term can tell if uses remain */
    STANDING_ABSENT,
} Standing;

Standing names_standing(const Names *names, const DictionarySymbol *symbol);
/* True only if the snapshot has a use of it in that segment. */
bool names_show_use(const Names *names, const DictionarySymbol *symbol);
/* Whether `uses` may count some that the snapshot lacks. Entry.uses has the rest. */
static inline bool names_may_overcount(const Names *names, const DictionarySymbol *symbol)
{
    return symbol->uses && !names->segment->is_whole;
}

/* The best-parsed document that `path` and `exclude` admit among those that define the symbol or, if none does, declare
 * it. NO_DOCUMENT if there is none. */
uint32_t names_find_home(const Query *query, const Names *names, const DictionarySymbol *symbol);
