/*
 * An entry is a byte for its form, and then:
 *
 *     FORM_GAPS   a varint for each chunk: how many were passed over since the one before
 *     FORM_BITS   a bit for each chunk of the segment, in little-endian words of 64
 *     FORM_ALL    nothing. A short gram that is in many chunks would spare a search too little to be worth its space.
 */
#include "common/grams.h"

enum { FORM_GAPS, FORM_BITS, FORM_ALL };

/* From one chunk in this many on, each form takes over. */
#define BITS_SHARE 8
#define ALL_SHARE 4

void gram_entry_encode(Gram gram, const uint64_t *chunks, uint32_t chunk_count, GByteArray *entry)
{
    size_t words = bits_words(chunk_count), count = 0;
    for (size_t i = 0; i < words; i++)
        if (chunks[i])
            count += __builtin_popcountll(chunks[i]);

    g_byte_array_set_size(entry, 1);
    if (gram % SYMBOL_COUNT == SYMBOL_ANY && count * ALL_SHARE > chunk_count) {
        entry->data[0] = FORM_ALL;
    } else if (count * BITS_SHARE > words * 64) {
        entry->data[0] = FORM_BITS;
        append_bytes(entry, chunks, words * sizeof *chunks);
    } else {
        uint8_t *end = g_byte_array_set_size(entry, 1 + count * VARINT_MAX_BYTES)->data;
        *end++ = FORM_GAPS;
        for (uint32_t next = 0, chunk; count-- > 0; next = chunk + 1) {
            chunk = bits_next(chunks, next, chunk_count);
            end = put_varint(end, chunk - next);
        }
        g_byte_array_set_size(entry, end - entry->data);
    }
}

bool gram_entry_decode(const void *entry, size_t size, uint64_t *chunks, uint32_t chunk_count)
{
    size_t bytes = bits_words(chunk_count) * sizeof *chunks;
    Reader reader = reader_of(entry, size);
    uint32_t form = read_varint(&reader);
    if (form == FORM_BITS && reader_left(&reader) == bytes) {
        memcpy(chunks, reader.next, bytes);
        return true;
    }
    memset(chunks, form == FORM_ALL ? 0xFF : 0, bytes);
    for (uint64_t chunk = 0; form == FORM_GAPS && reader_left(&reader) > 0; chunk++) {
        chunk += read_varint(&reader);
        if (chunk >= chunk_count)
            return false;
        bits_add(chunks, chunk);
    }
    return form == FORM_GAPS || form == FORM_ALL;
}
