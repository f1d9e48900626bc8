/*
 * The index of all text: for each gram, the chunks that hold it. A segment numbers its chunks from 0, in order of
 * document.
 *
 * A gram is one, two or three symbols, and a symbol is a byte folded to seven bits: ASCII letters lose their case, and
 * bytes above 127 share the places that this frees. So a gram only ever says where a text may be.
 */
#pragma once

#include "common/encoding.h"

typedef uint32_t Gram;

#define SYMBOL_BITS 7
#define SYMBOL_COUNT (1u << SYMBOL_BITS)
#define GRAM_COUNT (1u << 3 * SYMBOL_BITS)
/* No byte folds to it. It fills up a gram of fewer than three symbols. */
#define SYMBOL_ANY (SYMBOL_COUNT - 1)

#define GRAM(a, b, c) ((Gram)(a) << 2 * SYMBOL_BITS | (Gram)(b) << SYMBOL_BITS | (Gram)(c))
/* Chunks with a byte above 127. */
#define GRAM_NON_ASCII GRAM(SYMBOL_ANY, 0, 0)
/* Chunks with the Kelvin sign or the long s, the only characters beyond ASCII that equal one in it but for case. */
#define GRAM_ODD_CASE GRAM(SYMBOL_ANY, 0, 1)
/* Its entry is not a set of chunks, but a varint for each document: how many chunks it has. */
#define GRAM_CHUNK_COUNTS GRAM(SYMBOL_ANY, 0, 2)

#define KELVIN_SIGN "\u212A"
#define LONG_S "\u017F"

static inline uint8_t gram_symbol(uint8_t byte)
{
    if (byte < SYMBOL_ANY)
        return byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte;
    uint8_t place = byte % 44;
    return place < 26 ? 'A' + place : place - 26 + 14; /* the control characters from 14 on are rare */
}

/* Sets of chunks or documents, a bit for each. */
static inline size_t bits_words(size_t count)
{
    return count / 64 + 1;
}

static inline void bits_add(uint64_t *bits, uint32_t number)
{
    bits[number / 64] |= UINT64_C(1) << number % 64;
}

static inline void bits_remove(uint64_t *bits, uint32_t number)
{
    bits[number / 64] &= ~(UINT64_C(1) << number % 64);
}

static inline bool bits_have(const uint64_t *bits, uint32_t number)
{
    return bits[number / 64] >> number % 64 & 1;
}

/* The first member from `first` on, or else `end`. */
static inline uint32_t bits_next(const uint64_t *bits, uint32_t first, uint32_t end)
{
    for (; first < end; first = (first | 63) + 1) {
        uint64_t rest = bits[first / 64] >> first % 64;
        if (rest)
            return MIN(first + __builtin_ctzll(rest), end);
    }
    return end;
}

/* Replaces the content of `entry`. `chunks` has a bit for each of the segment's. */
void gram_entry_encode(Gram gram, const uint64_t *chunks, uint32_t chunk_count, GByteArray *entry);
/* Overwrites `chunks`, perhaps with more than were encoded. An empty entry has none. False if it is malformed. */
bool gram_entry_decode(const void *entry, size_t size, uint64_t *chunks, uint32_t chunk_count);
