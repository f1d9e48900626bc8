#include "api/read/sketch.h"

#include "common/grams.h"

enum {
    LENGTH_ROWS = 32,
    INITIAL_ROWS = 64,
    PAIR_ROWS = 223,
    ROWS = LENGTH_ROWS + INITIAL_ROWS + PAIR_ROWS,
    /* More would rule out little more. */
    MOST_INITIALS = 6,
    MOST_PAIRS = 24,
    /* Swapping two bytes changes three pairs, and no typo changes more. */
    PAIRS_A_TYPO = 3,
};

struct Sketch {
    size_t words; /* in a row */
    uint64_t bits[];
};

static inline size_t row_of_length(size_t size)
{
    return size % LENGTH_ROWS;
}

static inline size_t row_of_initial(size_t number, char letter)
{
    return LENGTH_ROWS + (number * 27 + (uint8_t)fold_case(letter)) % INITIAL_ROWS;
}

/* Of the bytes before and at an index from 0 to the size. Beyond each end is a NUL. */
static inline size_t row_of_pair(Span text, size_t index)
{
    uint8_t first = index > 0 ? fold_case(text.bytes[index - 1]) : 0;
    uint8_t second = index < text.size ? fold_case(text.bytes[index]) : 0;
    return LENGTH_ROWS + INITIAL_ROWS + (first * 31U + second) % PAIR_ROWS;
}

static inline const uint64_t *row_at(const Sketch *sketch, size_t row)
{
    return sketch->bits + row * sketch->words;
}

Sketch *sketch_new(const Dictionary *dictionary, size_t *bytes)
{
    size_t words = bits_words(dictionary->count.names);
    *bytes = sizeof(Sketch) + ROWS * words * sizeof(uint64_t);
    Sketch *sketch = g_malloc0(*bytes);
    sketch->words = words;
    for (uint32_t number = 0; number < dictionary->count.names; number++) {
        Span name = name_at(dictionary, number);
        bits_add(sketch->bits + row_of_length(name.size) * words, number);
        for (size_t i = 0; i <= name.size; i++)
            bits_add(sketch->bits + row_of_pair(name, i) * words, number);
        for (size_t i = 0, initials = 0; i < name.size && initials < MOST_INITIALS; i++)
            if (starts_word(name, i))
                bits_add(sketch->bits + row_of_initial(initials++, name.bytes[i]) * words, number);
    }
    return sketch;
}

static void add_common(const Sketch *sketch, const uint64_t *const *rows, size_t count, uint64_t *names)
{
    for (size_t word = 0; word < sketch->words; word++) {
        uint64_t common = UINT64_MAX;
        for (size_t i = 0; i < count && common; i++)
            common &= rows[i][word];
        names[word] |= common;
    }
}

void sketch_add_holding(const Sketch *sketch, Span text, uint64_t *names)
{
    const uint64_t *rows[MOST_PAIRS];
    size_t count = 0;
    for (; count + 1 < text.size && count < MOST_PAIRS; count++)
        rows[count] = row_at(sketch, row_of_pair(text, count + 1));
    add_common(sketch, rows, count, names);
}

void sketch_add_initialed(const Sketch *sketch, Span text, uint64_t *names)
{
    const uint64_t *rows[MOST_INITIALS];
    size_t count = 0;
    for (; count < text.size && count < MOST_INITIALS; count++)
        rows[count] = row_at(sketch, row_of_initial(count, text.bytes[count]));
    add_common(sketch, rows, count, names);
}

void sketch_add_near(const Sketch *sketch, Span text, unsigned typos, uint64_t *names)
{
    const uint64_t *pairs[MOST_PAIRS];
    size_t count = 0;
    for (; count <= text.size && count < MOST_PAIRS; count++)
        pairs[count] = row_at(sketch, row_of_pair(text, count));
    /* Each name counts the pairs that it lacks in three bits, from a start at which one too many overflows. */
    unsigned start = 7 - PAIRS_A_TYPO * typos;
    for (size_t word = 0; word < sketch->words; word++) {
        uint64_t near = 0;
        for (size_t size = text.size - typos; size <= text.size + typos; size++)
            near |= row_at(sketch, row_of_length(size))[word];
        uint64_t ones = start & 1 ? UINT64_MAX : 0, twos = start & 2 ? UINT64_MAX : 0,
                 fours = start & 4 ? UINT64_MAX : 0;
        for (size_t i = 0; i < count && near; i++) {
            uint64_t lacks = ~pairs[i][word], two = ones & lacks, four = twos & two;
            near &= ~(fours & four);
            ones ^= lacks;
            twos ^= two;
            fours ^= four;
        }
        names[word] |= near;
    }
}
