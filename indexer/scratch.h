/* A run's temporary directory. What a run that was killed left behind, the next one removes. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    char *path;
    int lock; /* a descriptor of the directory, locked while it is in use */
} Scratch;

bool scratch_init(Scratch *scratch, GError **error);
/* Removes the directory. */
void scratch_release(Scratch *scratch);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Scratch, scratch_release)
