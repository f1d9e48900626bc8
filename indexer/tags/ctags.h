/* Asks Universal Ctags about one text after another. It sees a copy of each, so no name from the tree reaches it. */
#pragma once

#include <gio/gio.h>
#include <stdbool.h>
#include <stdint.h>

#define CTAGS_PROGRAM "ctags-universal"

/* In Ctags' own words. */
typedef struct {
    const char *name, *kind;
    const char *scope_kind, *scope; /* empty at the top of the file */
    uint32_t line, last_line;       /* the last is 0 if the parser does not tell */
} Tag;

/* For one thread. Its process starts on demand, and again after it was lost. */
typedef struct Ctags Ctags;

/* `seconds` is the limit for one text. */
Ctags *ctags_new(const char *scratch, unsigned seconds, GCancellable *cancellable);
void ctags_free(Ctags *ctags);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ctags, ctags_free)

/* Sets *tags to an array of Tag that lasts until the next call, or to NULL if Ctags crashed or passed a limit on this
 * text. False only if it cannot be run at all. */
bool ctags_read(Ctags *ctags, const char *parser, const char *text, size_t size, const GArray **tags, GError **error);
