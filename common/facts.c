#include "common/facts.h"

G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);
G_STATIC_ASSERT(sizeof(FactsHeader) == 32 && sizeof(SymbolRecord) == 48 && sizeof(Occurrence) == 20);
G_STATIC_ASSERT(sizeof(Extent) == 32 && sizeof(Relation) == 12 && sizeof(LineRange) == 8);

static bool symbols_are_sound(const Facts *facts)
{
    for (uint32_t i = 0; i < facts->count.symbols; i++) {
        const SymbolRecord *symbol = &facts->symbols[i];
        uint32_t last = MAX(MAX(symbol->name, symbol->qualified_name), MAX(symbol->signature, symbol->type));
        if (last >= facts->count.string_bytes || symbol->kind > KIND_FILE)
            return false;
    }
    return true;
}

static bool extents_are_sound(const Facts *facts, const Extent *extents, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (extents[i].symbol >= facts->count.symbols || extents[i].outer > i)
            return false;
    return true;
}

static bool indexes_are_sound(const Facts *facts)
{
    const FactsHeader *count = &facts->count;
    for (uint32_t i = 0; i < count->occurrences; i++)
        if (facts->occurrences[i].symbol >= count->symbols || facts->occurrences[i].function > count->functions)
            return false;
    for (uint32_t i = 0; i < count->relations; i++)
        if (MAX(facts->relations[i].from, facts->relations[i].to) >= count->symbols ||
            facts->relations[i].kind > RELATION_HOLDS)
            return false;
    return extents_are_sound(facts, facts->functions, count->functions) &&
           extents_are_sound(facts, facts->extents, count->extents);
}

uint64_t facts_size(const FactsHeader *count)
{
    return sizeof *count + count->symbols * sizeof(SymbolRecord) + count->occurrences * sizeof(Occurrence) +
           count->functions * sizeof(Extent) + count->extents * sizeof(Extent) + count->relations * sizeof(Relation) +
           count->inactive * sizeof(LineRange) + count->string_bytes;
}

bool facts_open(Facts *facts, const void *data, size_t size)
{
    *facts = (Facts){.strings = ""};
    if (size < sizeof(FactsHeader))
        return size == 0;

    const FactsHeader *count = data;
    if (facts_size(count) != size || count->string_bytes == 0 || ((const char *)data)[size - 1] != '\0')
        return false;

    facts->count = *count;
    facts->symbols = (const SymbolRecord *)(count + 1);
    facts->occurrences = (const Occurrence *)(facts->symbols + count->symbols);
    facts->functions = (const Extent *)(facts->occurrences + count->occurrences);
    facts->extents = facts->functions + count->functions;
    facts->relations = (const Relation *)(facts->extents + count->extents);
    facts->inactive = (const LineRange *)(facts->relations + count->relations);
    facts->strings = (const char *)(facts->inactive + count->inactive);
    return symbols_are_sound(facts) && indexes_are_sound(facts);
}

static int compare_id_with_symbol(const void *id, const void *symbol)
{
    uint64_t a = *(const uint64_t *)id, b = ((const SymbolRecord *)symbol)->id;
    return (a > b) - (a < b);
}

const SymbolRecord *facts_find_symbol(const Facts *facts, uint64_t id)
{
    if (facts->count.symbols == 0)
        return NULL;
    return bsearch(&id, facts->symbols, facts->count.symbols, sizeof(SymbolRecord), compare_id_with_symbol);
}

uint32_t facts_function_at(const Facts *facts, Position at)
{
    uint32_t started = 0, high = facts->count.functions;
    while (started < high) {
        uint32_t middle = started + (high - started) / 2;
        if (position_compare(facts->functions[middle].start, at) <= 0)
            started = middle + 1;
        else
            high = middle;
    }
    while (started > 0 && position_compare(facts->functions[started - 1].end, at) <= 0)
        started = facts->functions[started - 1].outer;
    return started;
}
