/* A name as people write it: `next`, `sk_buff.next`, `::ns::Box<int>::~Box`, `struct stat`, `stat()`, `operator ==`. */
#pragma once

#include "api/support/unicode.h"

typedef enum { WANTS_ANY, WANTS_TYPE, WANTS_CALLABLE } NameWants;

typedef struct {
    const char *plain;     /* the last part, as the index spells it */
    const char *qualified; /* all parts, joined by :: */
    bool is_anchored;
    NameWants wants;
} Name;

/* Whether an identifier may hold it. */
static inline bool name_has_byte(char byte)
{
    return g_ascii_isalnum(byte) || byte == '_' || byte == '$' || (unsigned char)byte > 127;
}

/* Any text is a name, though perhaps of nothing. */
Name name_parse(Arena *arena, const char *text);

static inline bool name_is_qualified(const Name *name)
{
    return name->is_anchored || strcmp(name->plain, name->qualified) != 0;
}

/* Whether it is a tail of the qualified name. */
bool name_matches(const Name *name, const char *qualified_name);
