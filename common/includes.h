/*
 * The #include lines that no parse followed: those of an inactive block or an unparsed file. Like other hits by
 * spelling they are derived from the text, and the file that one names is a guess from the project's paths.
 */
#pragma once

#include "common/facts.h"
#include "common/hash.h"

/* Their terms are named as the KIND_FILE symbol is, with this in place of INCLUDE_PREFIX. No path starts with a slash.
 */
#define SPELLED_INCLUDE_PREFIX INCLUDE_PREFIX "/"

/* `name` starts with INCLUDE_PREFIX. */
static inline uint64_t included_file_id(const char *name)
{
    return hash_string(KIND_FILE, name);
}

typedef struct {
    Position at;
    uint32_t offset; /* of the operand in the text, with its quotes or angle brackets */
    uint16_t length;
} SpelledInclude;

/* Of SpelledInclude, in order of position. */
GArray *includes_find_spelled(const char *text, size_t size, const Lines *lines, const Facts *facts);

/* The paths of a project, by their last part. Once it is filled, several threads may use it. */
typedef struct HeaderFinder HeaderFinder;

HeaderFinder *header_finder_new(void);
void header_finder_free(HeaderFinder *finder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HeaderFinder, header_finder_free)

/* The path is copied. */
void header_finder_add(HeaderFinder *finder, const char *path);
/* The path that the include most likely names or, if none stands out, its operand as written. The caller frees it. */
char *header_finder_guess(const HeaderFinder *finder, const char *includer, const char *text, SpelledInclude include);
