/*
 * Immutable things that all threads share, within a bound; the least recently used go first. What a call returns stays
 * valid until the given arena is rewound, even if it is evicted meanwhile.
 */
#pragma once

#include "api/support/arena.h"

#include <stdint.h>

typedef enum {
    CACHED_MANIFEST,
    CACHED_TERM,
    CACHED_DICTIONARY,
    CACHED_PARSED,
    CACHED_GRAM,
    CACHED_HEADERS,
    CACHED_REPOSITORIES,
    CACHED_RECENT,
    CACHED_MESSAGES,
    /* Parts of files. One request can read any number, so they are kept only when they come a second time, and push the
     * rest out only up to a share of the cache. */
    CACHED_CHUNK,
    CACHED_PASSAGE,
    CACHED_FUNCTIONS,
    CACHED_FACTS,
} CachedType;

/* The id is a snapshot's or a segment's. Those are random, so a drop or a restore cannot make a key mean another thing.
 */
typedef struct {
    CachedType type;
    int32_t project;
    int64_t id;
    const char *name; /* "" if the rest is enough */
} CacheKey;

typedef struct {
    char bytes[8];
} KeyName;

/* A name for what goes by number. */
const char *key_name_of(uint32_t number, KeyName *room);

typedef struct Cache Cache;

Cache *cache_new(size_t capacity_bytes);
void cache_free(Cache *cache);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Cache, cache_free)

/* NULL if it is not there. */
const void *cache_get(Cache *cache, Arena *arena, CacheKey key);
/* Takes over the value, and returns it. */
const void *cache_put(Cache *cache, Arena *arena, CacheKey key, void *value, size_t bytes, GDestroyNotify destroy);
/* Forgets a project's items but for those whose id is in `ids`, a set of int64_t pointers. */
void cache_keep_only(Cache *cache, int32_t project, GHashTable *ids);
