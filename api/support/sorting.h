#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* Leaves the first `count` elements of the order sorted at the start, and the rest after them in any order. No two may
 * compare equal. It is inline so that `compare` can be too. */
static inline void sort_best(void *elements, size_t total, size_t size, size_t count, GCompareFunc compare)
{
    char *all = elements, better[size];
    size_t kept = 0;
    bool has_bar = false;
    for (size_t i = 0; i < total && count; i++) {
        if (has_bar && compare(all + i * size, all + (count - 1) * size) > 0)
            continue;
        memcpy(better, all + i * size, size);
        memmove(all + i * size, all + kept * size, size);
        memcpy(all + kept++ * size, better, size);
        if (kept / 2 > count) {
            qsort(all, kept, size, compare);
            kept = count;
            has_bar = true;
        }
    }
    if (kept)
        qsort(all, kept, size, compare);
}

#define SORT_BEST(array, Type, count, compare) sort_best((array)->data, (array)->len, sizeof(Type), count, compare)

/* In a comparison: decides it unless the two are equal. */
#define ORDER_BY(a, b)                                                                                                 \
    if ((a) != (b))                                                                                                    \
    return (a) < (b) ? -1 : 1
