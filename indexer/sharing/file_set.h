/* A set of a trace's file numbers. Sets that meet in a call have the same size. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    uint64_t *words;
    uint32_t count;
} FileSet;

static inline FileSet file_set_new(uint32_t files)
{
    return (FileSet){g_new0(uint64_t, files / 64 + 1), files / 64 + 1};
}

static inline FileSet file_set_copy(const FileSet *set)
{
    return (FileSet){g_memdup2(set->words, set->count * sizeof *set->words), set->count};
}

static inline void file_set_release(FileSet *set)
{
    g_free(set->words);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FileSet, file_set_release)

static inline void file_set_add(FileSet *set, uint32_t file)
{
    set->words[file / 64] |= UINT64_C(1) << file % 64;
}

static inline bool file_set_has(const FileSet *set, uint32_t file)
{
    return set->words[file / 64] >> file % 64 & 1;
}

/* The start of an intersection. */
static inline void file_set_fill(FileSet *set)
{
    memset(set->words, 0xff, set->count * sizeof *set->words);
}

static inline void file_set_intersect(FileSet *set, const FileSet *other)
{
    for (uint32_t i = 0; i < set->count; i++)
        set->words[i] &= other->words[i];
}

static inline bool file_sets_meet(const FileSet *a, const FileSet *b)
{
    for (uint32_t i = 0; i < a->count; i++)
        if (a->words[i] & b->words[i])
            return true;
    return false;
}

/* Moves *file on to the first file from there that is in `set` and not in `excluded`. */
static inline bool file_set_next_beyond(const FileSet *set, const FileSet *excluded, uint32_t *file)
{
    for (; *file / 64 < set->count; *file = (*file / 64 + 1) * 64) {
        uint64_t rest = (set->words[*file / 64] & ~excluded->words[*file / 64]) >> *file % 64;
        if (rest) {
            *file += __builtin_ctzll(rest);
            return true;
        }
    }
    return false;
}
