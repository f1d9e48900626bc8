/* Collects facts in any order, with repeats, and writes their stored form. */
#pragma once

#include "common/facts.h"

/* A SymbolRecord with its strings at hand. NULL is the empty string. */
typedef struct {
    uint64_t id, parent;
    const char *name, *qualified_name, *signature, *type;
    int64_t size;
    int32_t offset;
    Kind kind;
    uint16_t flags;
    bool is_defined_here; /* a definition's description wins over a declaration's */
} SymbolDescription;

SymbolDescription facts_describe(const Facts *facts, const SymbolRecord *symbol);

typedef struct FactsBuilder FactsBuilder;

FactsBuilder *facts_builder_new(uint32_t flags);
void facts_builder_free(FactsBuilder *builder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FactsBuilder, facts_builder_free)

/* Returns what the other records take as a symbol's index. The strings are borrowed until the builder is finished.
 * Several descriptions of one symbol give the same result in any order. */
uint32_t facts_builder_add_symbol(FactsBuilder *builder, const SymbolDescription *symbol);
/* Returns what an occurrence takes as its function. */
uint32_t facts_builder_add_function(FactsBuilder *builder, Extent extent);
void facts_builder_add_extent(FactsBuilder *builder, Extent extent);
/* Occurrences of a symbol at one position in one function become one, with the roles of all. */
void facts_builder_add_occurrence(FactsBuilder *builder, Occurrence occurrence);
void facts_builder_add_relation(FactsBuilder *builder, Relation relation);
void facts_builder_add_inactive(FactsBuilder *builder, LineRange range);

typedef bool PositionTest(Position at, void *context);
/* Adds all of some facts but their inactive lines, and but what is named where `is_left_out`, which may be NULL. */
void facts_builder_add_all(FactsBuilder *builder, const Facts *facts, PositionTest *is_left_out, void *context);

/* Symbols that nothing mentions are dropped, unless SYMBOL_KEPT. With `place_in_functions`, an occurrence with no
 * function gets the one at its position. The builder can only be freed afterwards. */
GBytes *facts_builder_finish(FactsBuilder *builder, bool place_in_functions);

/* Only the functions, numbered as they were, and their symbols: all that a page of results needs. */
GBytes *facts_keep_functions(const Facts *facts);
