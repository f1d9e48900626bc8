/*
 * Works out the include directories that a directory's files call for.
 *
 * Seen from that directory, all others have one order of likelihood. Each name is taken from the likeliest directory
 * that has it, and the flags list the directories in the same order, so the compiler makes the same choices.
 */
#pragma once

#include "indexer/commands/command.h"
#include "indexer/commands/graph.h"

typedef struct SearchPaths SearchPaths;

SearchPaths *search_paths_new(const Scope *scope, IncludeGraph *graph);
void search_paths_free(SearchPaths *paths);

/* Adds the flags for `folder` that belong before and after those of `model`, a built command or NULL. */
void search_paths_find(SearchPaths *paths, Folder *folder, const Command *model, GStrvBuilder *before,
                       GStrvBuilder *after);
