/* A compile database holds absolute paths, so it goes stale when its tree is moved, copied or built in a container. */
#pragma once

#include <glib.h>

typedef struct {
    const char *from; /* NULL if the tree is where it was */
    const char *to;
} Move;

/* The directory under which at least half of `sources`, which are absolute, name `files` (of TreeFile). Or NULL. */
char *move_find_origin(const GPtrArray *sources, const GPtrArray *files);
/* A copy of a path, or of a flag that ends in one, as it reads after the move. */
char *move_apply(Move move, const char *word);
