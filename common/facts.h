/*
 * What is known about one file: either one unit's contribution, or the merge of all of them in a document.
 *
 * Stored form, little-endian, with no gaps (common/packing.h rearranges it for the database):
 *
 *     FactsHeader, SymbolRecord[], Occurrence[], Extent[] (functions), Extent[] (others), Relation[], LineRange[],
 *     strings (each ends in NUL; the one at offset 0 is empty)
 *
 * Every array is sorted and free of repeats, so equal facts are equal bytes. Strings are valid UTF-8, except that the
 * name of a KIND_FILE symbol holds a path's own bytes.
 */
#pragma once

#include "common/kinds.h"
#include "common/lines.h"

typedef enum {
    FACTS_WHOLE = 1 << 0, /* the file itself was parsed, rather than only its macros and templates used */
    FACTS_CXX = 1 << 1,   /* as C++ */
} FactsFlag;

typedef struct {
    uint32_t flags;
    uint32_t symbols, occurrences, functions, extents, relations, inactive; /* counts */
    uint32_t string_bytes;
} FactsHeader;

typedef enum {
    SYMBOL_EXTERNAL = 1 << 0, /* declared outside the project, so whatever uses it also describes it */
    SYMBOL_KEPT = 1 << 1,     /* in use even with no reference: main, an include guard, by attribute or implicitly */
    SYMBOL_VIRTUAL = 1 << 2,
    SYMBOL_PRIVATE = 1 << 3, /* belongs to one file, so the same id in another project is another thing */
    SYMBOL_SPELLED = 1 << 4, /* from Ctags: its only occurrences are its ROLE_SPELLED definitions */
} SymbolFlag;

/* One for each symbol that the file mentions, in order of id. The signature, type, size and offset are filled in only
 * where the file declares the symbol or the symbol is external. */
typedef struct {
    uint64_t id;     /* 0 for the name of a ROLE_SPELLED occurrence; those are ordered by name and kind */
    uint64_t parent; /* the class, enum, namespace or function that holds it, or 0 */
    uint32_t name, qualified_name, signature, type; /* offsets into the strings */
    int64_t size;                                   /* in bytes, of a record or field; -1 if unknown */
    int32_t offset;                                 /* in bits, of a field in its parent; -1 if unknown */
    uint16_t kind;
    uint16_t flags;
} SymbolRecord;

/* In order of position, then symbol. */
typedef struct {
    Position at;
    uint32_t symbol;   /* index */
    uint32_t function; /* 1 + index of the enclosing function; 0 for none or, in a contribution, "go by position" */
    uint16_t length;   /* in bytes */
    uint16_t roles;    /* exactly one of ROLES_PRIMARY, and others */
} Occurrence;

/* The text of one declaration or definition. Locals and arguments have none. In order of start. */
typedef struct {
    Position start, end; /* the end is exclusive */
    Position name;       /* of its occurrence */
    uint32_t symbol;
    uint32_t outer; /* 1 + index of the nearest earlier extent that ends no sooner, or 0; the builder sets it */
} Extent;

typedef enum {
    RELATION_DERIVES,     /* a class, from a direct base */
    RELATION_OVERRIDES,   /* a method, one that it directly overrides */
    RELATION_SPECIALIZES, /* an explicit or partial specialization, its template */
    RELATION_HOLDS,       /* a function-pointer field or variable, a function stored in it */
} RelationKind;

typedef struct {
    uint32_t kind;
    uint32_t from, to; /* symbol indexes */
} Relation;

/* Lines that the preprocessor skipped, without the directives around them. */
typedef struct {
    uint32_t first, last;
} LineRange;

/* A view of stored facts, which must outlive it and be aligned to 8 bytes. */
typedef struct {
    FactsHeader count;
    const SymbolRecord *symbols;
    const Occurrence *occurrences;
    const Extent *functions; /* the definitions of functions */
    const Extent *extents;   /* all other declarations and definitions */
    const Relation *relations;
    const LineRange *inactive;
    const char *strings;
} Facts;

/* Of the whole stored form, in bytes. */
uint64_t facts_size(const FactsHeader *count);

/* False if the bytes are not well-formed facts; after true, every index and offset is in range. No bytes at all are
 * empty facts. */
bool facts_open(Facts *facts, const void *data, size_t size);

static inline const char *facts_string(const Facts *facts, uint32_t offset)
{
    return facts->strings + offset;
}

/* NULL if the file does not mention it. */
const SymbolRecord *facts_find_symbol(const Facts *facts, uint64_t id);

/* The innermost function that holds the position, numbered as in Occurrence.function. */
uint32_t facts_function_at(const Facts *facts, Position at);
