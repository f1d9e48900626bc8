#include "api/read/extents.h"

/* The number of records, in order of the Position that each starts with, that lie before `at`; or at it too. */
static uint32_t count_before(const void *records, uint32_t count, size_t size, Position at, bool or_at)
{
    uint32_t low = 0;
    while (low < count) {
        uint32_t middle = low + (count - low) / 2;
        if (position_compare(*(const Position *)((const char *)records + middle * size), at) < or_at)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

/* Goes back from the name, and gives up at an outermost extent that ends before it. */
static const Extent *find_named(const Facts *facts, const Extent *extents, uint32_t count, Position name, uint64_t id)
{
    for (uint32_t i = count_before(extents, count, sizeof *extents, name, true); i > 0; i--) {
        const Extent *extent = &extents[i - 1];
        if (position_compare(extent->name, name) == 0 && facts->symbols[extent->symbol].id == id)
            return extent;
        if (!extent->outer && position_compare(extent->end, name) < 0)
            break;
    }
    return NULL;
}

const Extent *extent_of_name(const Facts *facts, Position name, uint64_t id)
{
    const Extent *function = find_named(facts, facts->functions, facts->count.functions, name, id);
    return function ? function : find_named(facts, facts->extents, facts->count.extents, name, id);
}

uint32_t extent_roles(const Facts *facts, const Extent *extent)
{
    const Occurrence *occurrences = facts->occurrences;
    uint32_t roles = 0;
    for (uint32_t i = count_before(occurrences, facts->count.occurrences, sizeof *occurrences, extent->name, false);
         i < facts->count.occurrences && position_compare(occurrences[i].at, extent->name) == 0; i++)
        roles |= occurrences[i].symbol == extent->symbol ? occurrences[i].roles : 0;
    return roles;
}
