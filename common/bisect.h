#pragma once

#include <stdint.h>

/* The first `index` below `count` for which the expression `is_before` is false, or else `count`. It must be true of
 * all before that one and of none after. bsearch() cannot say where a missing element would go. */
#define BISECT(index, count, is_before)                                                                                \
    ({                                                                                                                 \
        uint32_t bisect_low = 0;                                                                                       \
        for (uint32_t bisect_high = (count); bisect_low < bisect_high;) {                                              \
            uint32_t index = bisect_low + (bisect_high - bisect_low) / 2;                                              \
            if (is_before)                                                                                             \
                bisect_low = (index) + 1;                                                                              \
            else                                                                                                       \
                bisect_high = (index);                                                                                 \
        }                                                                                                              \
        bisect_low;                                                                                                    \
    })
