/* For unit tests of compile commands: scratch_path("tree") as a project. All results are valid until the test ends. */
#pragma once

#include "indexer/commands/command.h"
#include "indexer/tree/tree.h"
#include "tests/support/test.h"

const Scope *tree_scope(void);
const GPtrArray *tree_files(void);
/* A command's language and flags, with ROOT for the tree: "c++ -std=c++17 -IROOT/include". */
const char *describe_command(const Command *command);
