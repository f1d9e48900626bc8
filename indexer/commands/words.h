/* A build's command line as a plain list: which compiler it runs, and with what words. */
#pragma once

#include "indexer/commands/command.h"
#include "indexer/commands/move.h"

#include <stdbool.h>

typedef struct {
    char *compiler;   /* as it was written, past any wrappers */
    GPtrArray *words; /* what follows it, with response files read and -Wp, -Xclang and the like unwrapped */
    bool lacks_response_file;
} Words;

/* `line` has at least one word. */
void words_init(Words *words, char *const *line, const char *directory, Move move, Witness witness);
void words_release(Words *words);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Words, words_release)

/* A regular file as UTF-8 without a byte order mark, however an editor or a shell saved it. */
char *read_text_file(const char *path, GError **error);
