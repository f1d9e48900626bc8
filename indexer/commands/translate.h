/*
 * Turns a build's command line into a Command. Paths become absolute and what has no effect is dropped, so that
 * commands which parse alike are equal.
 */
#pragma once

#include "indexer/commands/command.h"
#include "indexer/commands/words.h"

/* Remembers what it has looked up on disk, since a build repeats its directories in every command. */
typedef struct Translator Translator;

Translator *translator_new(const char *root, Witness witness);
void translator_free(Translator *translator);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Translator, translator_free)

/* The real path of `path` as seen from `directory`, which need not exist any more. NULL if there is no such file. */
const char *translator_resolve(Translator *translator, const char *directory, const char *path);

/* `file` is as the build wrote it, and exists. NULL if the command compiles it as neither C nor C++. */
Command *translate_command(Translator *translator, const Words *words, const char *directory, const char *file);
