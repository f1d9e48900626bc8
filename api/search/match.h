/* One hit of one term of a search. */
#pragma once

#include "api/query/selection.h"

typedef struct Match Match;

struct Match {
    Mark mark; /* first, so that a selection can show it */
    File file;
    uint8_t term;

    /* The last identifier that a text hit touches. */
    bool is_on_word;    /* it touches no other */
    bool is_whole_word; /* it covers all of this one */
    uint8_t word_size;  /* 0 if there is none, and once it has been looked up */
    uint32_t word_column;
    const char *word;
    uint32_t word_roles; /* of the occurrence that is there, once it has been looked up */
    uint16_t word_kind;
    Match *next; /* with the same word, while that is being looked up */
};
