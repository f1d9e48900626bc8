/* The languages that are known by a file's name, and how each writes comments and strings. */
#pragma once

#include "common/manifest.h"

typedef struct {
    const char *names; /* what `type:` calls it. This and the next are lists set off by spaces. */
    const char *files; /* suffixes with their dot, and starts of file names */

    const char *line_comment;
    const char *block_open, *block_close;
    const char *quotes;      /* each opens a string that must end on its line */
    const char *long_quote;  /* opens and closes a string of any number of lines */
    bool has_triple_quotes;  /* so does any of `quotes`, three times over */
    bool comments_are_words; /* a line comment starts only after white space */
    bool is_lexed;           /* by common/lexer.h, which makes the fields above moot */
} Syntax;

/* Never NULL: an unknown language is plain text, which has no comments and no strings. */
const Syntax *syntax_of(const char *path, Language language);

/* In any case. */
bool syntax_is_called(const Syntax *syntax, const char *name);
bool syntax_exists(const char *name);
