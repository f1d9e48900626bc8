/* A temporary file with no name, for what would not fit in memory. Safe to use from several threads. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct Spill Spill;

/* The directory's name must outlive it. */
Spill *spill_new(const char *directory, GError **error);
void spill_free(Spill *spill);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Spill, spill_free)

/* Sets *offset to where the data now is. */
bool spill_write(Spill *spill, const void *data, size_t size, uint64_t *offset, GError **error);
GBytes *spill_read(Spill *spill, uint64_t offset, size_t size, GError **error);
