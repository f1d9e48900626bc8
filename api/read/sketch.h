/*
 * Rules out nearly all of a dictionary's names without reading them, 64 at a time.
 *
 * A name has features: its first initials, and each pair of neighbouring bytes, without regard to case. The sketch has
 * a row of bits for each feature, one bit a name. Features share rows, so a name that passes may still be unlike what
 * is sought. The names are placed by length, so a search for typos reads few of them; and neighbours are alike, so a
 * second level of rows passes over most words of the first.
 */
#pragma once

#include "api/support/unicode.h"
#include "common/dictionary.h"

typedef struct Sketch Sketch;

/* g_free() frees it. */
Sketch *sketch_new(const Dictionary *dictionary, size_t *bytes);

/* Each adds, to a set of the dictionary's names as in common/grams.h, those that may: */
/* have the text in them; */
void sketch_add_holding(const Sketch *sketch, Span text, uint64_t *names);
/* have initials that start with the text; */
void sketch_add_initialed(const Sketch *sketch, Span text, uint64_t *names);
/* or be within one or two typos of it. */
void sketch_add_near(const Sketch *sketch, Span text, unsigned typos, uint64_t *names);

static inline char fold_case(char byte)
{
    return byte >= 'A' && byte <= 'Z' ? (char)(byte + 'a' - 'A') : byte;
}

/* Words part at `_`, at a capital after anything else, and at the last capital of a run: Schedule DAG Instrs. */
static inline bool starts_word(Span name, size_t index)
{
    const char *byte = name.bytes + index;
    if (!g_ascii_isalnum(*byte))
        return false;
    if (index == 0 || !g_ascii_isalnum(byte[-1]))
        return true;
    return g_ascii_isupper(*byte) &&
           (!g_ascii_isupper(byte[-1]) || (index + 1 < name.size && g_ascii_islower(byte[1])));
}

static inline Span name_at(const Dictionary *dictionary, uint32_t name)
{
    const DictionaryName *record = &dictionary->names[name];
    return (Span){dictionary->text + record->text, record[1].text - record->text - 1};
}
