/* Turns what Universal Ctags says of a file that no parse read into facts. */
#pragma once

#include "common/spelling.h"
#include "indexer/tags/ctags.h"
#include "indexer/tree/file.h"

/* Sets *facts to the file's definitions, as SYMBOL_SPELLED symbols, and removes from `hits` (of SpelledHit) those that
 * became one. *facts is empty if there are none, and NULL if Ctags crashed or passed a limit on this file. */
bool tags_find(Ctags *ctags, const Scope *scope, const char *path, const ProjectFile *file, Language language,
               GArray *hits, GBytes **facts, GError **error);
