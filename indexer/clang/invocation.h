/* Runs clang on a job's command. */
#pragma once

#include "indexer/clang/cursors.h"
#include "indexer/clang/source.h"
#include "indexer/workers/protocol.h"

/* NULL if clang refuses the command, even with only its essential flags. */
CXTranslationUnit invoke_clang(CXIndex index, const Scope *scope, Sources *sources, const Job *job);
