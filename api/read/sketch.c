#include "api/read/sketch.h"

#include "common/grams.h"

enum {
    LENGTHS = 64, /* longer names count as the last */
    INITIAL_ROWS = 64,
    PAIR_ROWS = 223,
    ROWS = INITIAL_ROWS + PAIR_ROWS,
    /* More would rule out little more. */
    MOST_INITIALS = 6,
    MOST_PAIRS = 24,
    /* Swapping two bytes changes three pairs, and no typo changes more. */
    PAIRS_A_TYPO = 3,
};

typedef struct {
    size_t words; /* in a row */
    uint64_t *bits;
} Level;

struct Sketch {
    uint32_t starts[LENGTHS + 1]; /* the place of the first name of each length */
    uint32_t *names;              /* at each place */
    Level fine;                   /* a bit for each place */
    Level coarse;                 /* a bit for each word of `fine` that is not 0 */
    uint64_t bits[];
};

/* What a name needs: a length in a range, and all but `spared` of some rows. */
typedef struct {
    size_t shortest, longest;
    size_t rows[MOST_PAIRS], count;
    unsigned spared;
} Probe;

static inline size_t length_class(size_t size)
{
    return MIN(size, LENGTHS - 1);
}

static inline size_t row_of_initial(size_t number, char letter)
{
    return (number * 27 + (uint8_t)fold_case(letter)) % INITIAL_ROWS;
}

/* Of the bytes before and at an index from 0 to the size. Beyond each end is a NUL. */
static inline size_t row_of_pair(Span text, size_t index)
{
    uint8_t first = index > 0 ? fold_case(text.bytes[index - 1]) : 0;
    uint8_t second = index < text.size ? fold_case(text.bytes[index]) : 0;
    return INITIAL_ROWS + (first * 31U + second) % PAIR_ROWS;
}

static inline uint64_t *row_at(Level level, size_t row)
{
    return level.bits + row * level.words;
}

static void order_by_length(Sketch *sketch, const Dictionary *dictionary)
{
    for (uint32_t name = 0; name < dictionary->count.names; name++)
        sketch->starts[length_class(name_at(dictionary, name).size) + 1]++;
    uint32_t next[LENGTHS];
    for (size_t length = 0; length < LENGTHS; length++)
        sketch->starts[length + 1] += next[length] = sketch->starts[length];
    for (uint32_t name = 0; name < dictionary->count.names; name++)
        sketch->names[next[length_class(name_at(dictionary, name).size)]++] = name;
}

static void fill_word(Sketch *sketch, const Dictionary *dictionary, uint32_t word)
{
    uint64_t column[ROWS] = {0};
    for (uint32_t place = word * 64; place < MIN((word + 1) * 64, dictionary->count.names); place++) {
        Span name = name_at(dictionary, sketch->names[place]);
        uint64_t bit = UINT64_C(1) << place % 64;
        for (size_t i = 0; i <= name.size; i++)
            column[row_of_pair(name, i)] |= bit;
        for (size_t i = 0, initials = 0; i < name.size && initials < MOST_INITIALS; i++)
            if (starts_word(name, i))
                column[row_of_initial(initials++, name.bytes[i])] |= bit;
    }
    for (size_t row = 0; row < ROWS; row++)
        if (column[row]) {
            row_at(sketch->fine, row)[word] = column[row];
            bits_add(row_at(sketch->coarse, row), word);
        }
}

Sketch *sketch_new(const Dictionary *dictionary, size_t *bytes)
{
    size_t words = bits_words(dictionary->count.names), coarse_words = bits_words(words);
    *bytes =
        sizeof(Sketch) + ROWS * (words + coarse_words) * sizeof(uint64_t) + dictionary->count.names * sizeof(uint32_t);
    Sketch *sketch = g_malloc0(*bytes);
    sketch->fine = (Level){words, sketch->bits};
    sketch->coarse = (Level){coarse_words, row_at(sketch->fine, ROWS)};
    sketch->names = (uint32_t *)row_at(sketch->coarse, ROWS);
    order_by_length(sketch, dictionary);
    for (uint32_t word = 0; word < words; word++)
        fill_word(sketch, dictionary, word);
    return sketch;
}

/* Those bits of a word that lie from `first` up to `end` and pass. */
static inline uint64_t probe_word(const Probe *probe, Level level, size_t word, size_t first, size_t end)
{
    uint64_t passing = UINT64_MAX << (word == first / 64 ? first % 64 : 0);
    if (word == end / 64)
        passing &= ~(UINT64_MAX << end % 64);
    if (probe->spared == 0) {
        for (size_t i = 0; i < probe->count; i++)
            passing &= row_at(level, probe->rows[i])[word];
        return passing;
    }
    /* Each counts the rows that it lacks in three bits, from a start at which one too many overflows. */
    uint64_t start = 7 - probe->spared, ones = -(start & 1), twos = -(start >> 1 & 1), fours = -(start >> 2);
    for (size_t i = 0; i < probe->count; i++) {
        uint64_t lacks = ~row_at(level, probe->rows[i])[word], two = ones & lacks, four = twos & two;
        passing &= ~(fours & four);
        ones ^= lacks;
        twos ^= two;
        fours ^= four;
    }
    return passing;
}

static inline size_t take_lowest(uint64_t *bits)
{
    size_t lowest = __builtin_ctzll(*bits);
    *bits &= *bits - 1;
    return lowest;
}

static void add_passing(const Sketch *sketch, const Probe *probe, uint64_t *names)
{
    size_t first = sketch->starts[length_class(probe->shortest)],
           end = sketch->starts[length_class(probe->longest) + 1];
    for (size_t group = first / 64 / 64; group <= end / 64 / 64; group++)
        for (uint64_t words = probe_word(probe, sketch->coarse, group, first / 64, end / 64 + 1); words;) {
            size_t word = group * 64 + take_lowest(&words);
            for (uint64_t places = probe_word(probe, sketch->fine, word, first, end); places;)
                bits_add(names, sketch->names[word * 64 + take_lowest(&places)]);
        }
}

void sketch_add_holding(const Sketch *sketch, Span text, uint64_t *names)
{
    Probe probe = {text.size, .longest = SIZE_MAX};
    for (size_t i = 1; i < text.size && probe.count < MOST_PAIRS; i++)
        probe.rows[probe.count++] = row_of_pair(text, i);
    add_passing(sketch, &probe, names);
}

void sketch_add_initialed(const Sketch *sketch, Span text, uint64_t *names)
{
    for (size_t i = 0; i < text.size; i++)
        if (!g_ascii_isalnum(text.bytes[i]))
            return;
    Probe probe = {text.size, .longest = SIZE_MAX};
    for (size_t i = 0; i < MIN(text.size, MOST_INITIALS); i++)
        probe.rows[probe.count++] = row_of_initial(i, text.bytes[i]);
    add_passing(sketch, &probe, names);
}

void sketch_add_near(const Sketch *sketch, Span text, unsigned typos, uint64_t *names)
{
    Probe probe = {text.size - typos, text.size + typos, .spared = PAIRS_A_TYPO * typos};
    for (size_t i = 0; i <= text.size && i < MOST_PAIRS; i++)
        probe.rows[probe.count++] = row_of_pair(text, i);
    add_passing(sketch, &probe, names);
}
