/*
 * The header, the arrays and the strings lie where common/facts.h has them, with two changes to each array.
 *
 * Numbers that grow become differences:
 *     a symbol's strings       in the order qualified name, name, signature, type: 1 + the step from the offset before,
 *                              over all symbols; 0 stays 0
 *     an occurrence's line     from the occurrence before
 *     an occurrence's length   XOR that of its symbol's name
 *     an extent's lines        the start from the extent before, and the others from the start
 *
 * Then the records are transposed: the first byte of each, then the second of each, and so on. Only the parents of
 * symbols stay whole, side by side, since they repeat.
 */
#include "common/packing.h"

#include "common/encoding.h"

/* No header's flags start with it. */
#define FRAME_FIRST_BYTE 0x28

typedef enum { PACKING, UNPACKING } Direction;

static void step_from(uint32_t *number, uint32_t *previous, Direction direction)
{
    uint32_t whole = direction == PACKING ? *number : *previous + *number;
    *number = direction == PACKING ? whole - *previous : whole;
    *previous = whole;
}

static void step_strings(SymbolRecord *symbols, uint32_t count, Direction direction)
{
    uint32_t previous = 0;
    for (SymbolRecord *symbol = symbols; symbol < symbols + count; symbol++) {
        uint32_t *offsets[] = {&symbol->qualified_name, &symbol->name, &symbol->signature, &symbol->type};
        for (size_t i = 0; i < G_N_ELEMENTS(offsets); i++) {
            if (*offsets[i] == 0)
                continue;
            *offsets[i] -= direction == UNPACKING;
            step_from(offsets[i], &previous, direction);
            *offsets[i] += direction == PACKING;
        }
    }
}

/* The symbols must have their true offsets. */
static void step_occurrences(const FactsHeader *count, const SymbolRecord *symbols, const char *strings,
                             Occurrence *occurrences, Direction direction)
{
    g_autofree uint16_t *lengths = g_new0(uint16_t, count->symbols + 1);
    for (uint32_t i = 0; i < count->symbols; i++)
        if (symbols[i].name < count->string_bytes)
            lengths[i] = strnlen(strings + symbols[i].name, count->string_bytes - symbols[i].name);
    for (uint32_t i = 0, line = 0; i < count->occurrences; i++) {
        step_from(&occurrences[i].at.line, &line, direction);
        occurrences[i].length ^= lengths[MIN(occurrences[i].symbol, count->symbols)];
    }
}

static void step_extents(Extent *extents, uint32_t count, Direction direction)
{
    for (uint32_t i = 0, line = 0; i < count; i++) {
        step_from(&extents[i].start.line, &line, direction);
        extents[i].end.line += direction == PACKING ? -line : line;
        extents[i].name.line += direction == PACKING ? -line : line;
    }
}

/* Changes records that are not transposed. */
static void step_all(FactsHeader *count, Direction direction)
{
    SymbolRecord *symbols = (SymbolRecord *)(count + 1);
    Occurrence *occurrences = (Occurrence *)(symbols + count->symbols);
    Extent *functions = (Extent *)(occurrences + count->occurrences);
    const char *strings = (const char *)count + facts_size(count) - count->string_bytes;
    if (direction == UNPACKING)
        step_strings(symbols, count->symbols, direction);
    step_occurrences(count, symbols, strings, occurrences, direction);
    if (direction == PACKING)
        step_strings(symbols, count->symbols, direction);
    step_extents(functions, count->functions, direction);
    step_extents(functions + count->functions, count->extents, direction);
}

/* Moves the bytes from `first` until `end` of each record. */
static void transpose(uint8_t *records, uint8_t *planes, size_t count, size_t width, size_t first, size_t end,
                      Direction direction)
{
    for (size_t byte = first; byte < end; byte++) {
        uint8_t *plane = planes + byte * count, *field = records + byte;
        if (direction == PACKING)
            for (size_t i = 0; i < count; i++)
                plane[i] = field[i * width];
        else
            for (size_t i = 0; i < count; i++)
                field[i * width] = plane[i];
    }
}

static void transpose_symbols(uint8_t *records, uint8_t *planes, size_t count, Direction direction)
{
    const size_t width = sizeof(SymbolRecord), parent = offsetof(SymbolRecord, parent), size = sizeof(uint64_t);
    transpose(records, planes, count, width, 0, parent, direction);
    transpose(records, planes, count, width, parent + size, width, direction);
    for (size_t i = 0; i < count; i++) {
        uint8_t *field = records + i * width + parent, *packed = planes + parent * count + i * size;
        memcpy(direction == PACKING ? packed : field, direction == PACKING ? field : packed, size);
    }
}

/* Both start as copies of one form, and the other is made in place of one of them. */
static void transpose_all(FactsHeader *count, uint8_t *planes, Direction direction)
{
    const struct {
        size_t count, width;
    } arrays[] = {{count->occurrences, sizeof(Occurrence)},
                  {count->functions, sizeof(Extent)},
                  {count->extents, sizeof(Extent)},
                  {count->relations, sizeof(Relation)}};
    uint8_t *records = (uint8_t *)count;
    size_t offset = sizeof *count;
    transpose_symbols(records + offset, planes + offset, count->symbols, direction);
    offset += count->symbols * sizeof(SymbolRecord);
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); offset += arrays[i].count * arrays[i].width, i++)
        transpose(records + offset, planes + offset, arrays[i].count, arrays[i].width, 0, arrays[i].width, direction);
}

GBytes *facts_pack(const Facts *facts)
{
    if (!facts->symbols)
        return g_bytes_new(NULL, 0);
    size_t size = facts_size(&facts->count);
    g_autofree FactsHeader *records = g_memdup2((const FactsHeader *)facts->symbols - 1, size);
    uint8_t *planes = g_memdup2(records, size);
    step_all(records, PACKING);
    transpose_all(records, planes, PACKING);
    return g_bytes_new_take(planes, size);
}

GBytes *facts_compress(const Facts *facts)
{
    g_autoptr(GBytes) packed = facts_pack(facts);
    size_t size = g_bytes_get_size(packed);
    return size > 0 ? compress_frame(g_bytes_get_data(packed, NULL), size) : g_steal_pointer(&packed);
}

GBytes *facts_unpack(const void *data, size_t size, GError **error)
{
    if (size == 0)
        return g_bytes_new(NULL, 0);
    g_autoptr(GBytes) packed = NULL;
    if (*(const uint8_t *)data == FRAME_FIRST_BYTE) {
        if (!(packed = decompress_frame(data, size, error)))
            return NULL;
        data = g_bytes_get_data(packed, &size);
    }
    g_autofree FactsHeader *records = g_memdup2(data, size);
    if (size < sizeof *records || facts_size(records) != size) {
        raise_damaged(error);
        return NULL;
    }
    transpose_all(records, (uint8_t *)data, UNPACKING);
    step_all(records, UNPACKING);
    return g_bytes_new_take(g_steal_pointer(&records), size);
}
