/* Bases and overrides. */
#pragma once

#include "indexer/clang/walk.h"

/* For a base specifier, whose frame gets the base as its symbol. */
void record_base(Frame *frame);
void record_overrides(Walk *walk, CXCursor method);
/* Those of an instantiated class, as its template's: with a dependent base, the template alone shows none. */
void record_instance_relations(Walk *walk, CXType type);
