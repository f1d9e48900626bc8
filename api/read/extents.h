/* Finds the declarations and definitions in a file's facts. */
#pragma once

#include "common/facts.h"

/* That of the symbol whose name stands at a position; the id is 0 for a hit by spelling. NULL if it has none. */
const Extent *extent_of_name(const Facts *facts, Position name, uint64_t id);

/* The roles of the extent's name. */
uint32_t extent_roles(const Facts *facts, const Extent *extent);

static inline uint32_t extent_last_line(const Extent *extent)
{
    return extent->end.line - (extent->end.column <= 1 && extent->end.line > extent->start.line);
}

static inline bool extent_holds(const Extent *extent, Position at)
{
    return position_compare(extent->start, at) <= 0 && position_compare(at, extent->end) < 0;
}
