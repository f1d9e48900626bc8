/*
 * The names of one segment's symbols, to be scanned in memory by symbol search.
 *
 * Stored form, little-endian, with no gaps, compressed with zstd:
 *
 *     DictionaryHeader, DictionarySymbol[symbols + 1], DictionaryName[names + 1], uint32_t[documents], text
 *
 * The text is the names in strcmp order, each ending in NUL. The extra record of each array closes its last range.
 */
#pragma once

#include "common/manifest.h"

typedef enum {
    DICTIONARY_GLOBAL, /* every kind but those below, and KIND_FILE */
    DICTIONARY_LOCAL,  /* locals, arguments and labels */
    DICTIONARY_CLASSES,
} DictionaryClass;

typedef struct {
    uint32_t names, symbols, documents, text_bytes;
} DictionaryHeader;

typedef struct {
    uint32_t text;         /* offset */
    uint32_t first_symbol; /* its symbols, in order of id, end at the next name's first */
} DictionaryName;

typedef struct {
    uint64_t id;
    uint32_t uses; /* references in the whole segment */
    /* Its documents end at the next symbol's first: those that define it, then those that only declare it, each part
     * in path order. A symbol that the segment does not declare has the documents that use it. */
    uint32_t first_document;
    uint32_t definitions; /* how many of those documents define it */
    uint8_t kind;
    bool is_declared : 1; /* or defined, in this segment */
    bool has_user : 1;    /* one more document ends its list: the first that uses it */
    uint16_t flags;
} DictionarySymbol;

/* Immutable, and the same for every snapshot that has the segment: cache it by project, segment id and class. */
typedef struct {
    DictionaryHeader count;
    const DictionarySymbol *symbols;
    const DictionaryName *names;
    const uint32_t *documents; /* as the segment numbers them; see Segment.documents */
    const char *text;
    GBytes *storage;
} Dictionary;

Dictionary *dictionary_decode(const void *frame, size_t size, GError **error);
/* ERROR_GONE if there is no such segment. */
Dictionary *dictionary_load(Database *database, int32_t project, int64_t segment, DictionaryClass class,
                            GError **error);
void dictionary_unref(Dictionary *dictionary);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Dictionary, dictionary_unref)

static inline const char *dictionary_name(const Dictionary *dictionary, uint32_t name)
{
    return dictionary->text + dictionary->names[name].text;
}

/* The first name that does not sort before `text`, or the count. */
uint32_t dictionary_lower_bound(const Dictionary *dictionary, const char *text);
