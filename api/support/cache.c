#include "api/support/cache.h"

#include "common/encoding.h"
#include "common/hash.h"

/* Parts of files are sure of one part in so many. */
#define FILE_SHARE 4
#define SIGHTINGS (1 << 18)

typedef struct {
    CacheKey key; /* first, so that the table's keys are its items */
    GList link;
    void *value;
    size_t bytes;
    GDestroyNotify destroy;
    char name[];
} Item;

typedef struct {
    GQueue by_use; /* the latest first */
    size_t bytes;
} Pool;

struct Cache {
    GMutex lock;
    GHashTable *items;
    Pool files, others;
    size_t capacity;
    guint sightings[SIGHTINGS]; /* the hashes of parts of files that were offered lately */
};

const char *key_name_of(uint32_t number, KeyName *room)
{
    /* The varint of a number above 0 has no NUL. */
    *put_varint((uint8_t *)room->bytes, number + 1) = '\0';
    return room->bytes;
}

static Pool *pool_of(Cache *cache, const Item *item)
{
    return item->key.type >= CACHED_CHUNK ? &cache->files : &cache->others;
}

static guint hash_key(const void *data)
{
    const CacheKey *key = data;
    return (guint)hash_string((uint64_t)key->id + key->type, key->name);
}

static gboolean keys_equal(const void *left, const void *right)
{
    const CacheKey *a = left, *b = right;
    return a->type == b->type && a->project == b->project && a->id == b->id && g_str_equal(a->name, b->name);
}

static void clear_item(void *data)
{
    Item *item = data;
    item->destroy(item->value);
}

static void release_item(void *item)
{
    g_atomic_rc_box_release_full(item, clear_item);
}

Cache *cache_new(size_t capacity_bytes)
{
    Cache *cache = g_new0(Cache, 1);
    g_mutex_init(&cache->lock);
    cache->items = g_hash_table_new_full(hash_key, keys_equal, release_item, NULL);
    cache->capacity = capacity_bytes;
    return cache;
}

void cache_free(Cache *cache)
{
    g_hash_table_unref(cache->items);
    g_mutex_clear(&cache->lock);
    g_free(cache);
}

const void *cache_get(Cache *cache, Arena *arena, CacheKey key)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&cache->lock);
    Item *item = g_hash_table_lookup(cache->items, &key);
    if (!item)
        return NULL;
    g_queue_unlink(&pool_of(cache, item)->by_use, &item->link);
    g_queue_push_head_link(&pool_of(cache, item)->by_use, &item->link);
    arena_own(arena, g_atomic_rc_box_acquire(item), release_item);
    return item->value;
}

static void evict(Cache *cache, Item *item)
{
    g_queue_unlink(&pool_of(cache, item)->by_use, &item->link);
    pool_of(cache, item)->bytes -= item->bytes;
    g_hash_table_remove(cache->items, item);
}

/* Most parts of files are read once. Keeping those would push out the rest, and fill memory that is better reused. */
static bool is_worth_keeping(Cache *cache, const Item *item)
{
    if (pool_of(cache, item) != &cache->files)
        return true;
    /* Each hash has two places, so that two that share one do not keep erasing each other. */
    guint hash = hash_key(item), *one = &cache->sightings[hash % SIGHTINGS];
    guint *other = &cache->sightings[hash / (G_MAXUINT / SIGHTINGS + 1)];
    bool was_seen = *one == hash || *other == hash;
    *one = *other = hash;
    return was_seen;
}

const void *cache_put(Cache *cache, Arena *arena, CacheKey key, void *value, size_t bytes, GDestroyNotify destroy)
{
    size_t name_size = strlen(key.name) + 1;
    Item *item = arena_own(arena, g_atomic_rc_box_alloc(sizeof *item + name_size), release_item);
    *item = (Item){key, {.data = item}, value, bytes + sizeof *item + name_size, destroy};
    item->key.name = memcpy(item->name, key.name, name_size);

    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&cache->lock);
    if (item->bytes > cache->capacity || g_hash_table_contains(cache->items, item) || !is_worth_keeping(cache, item))
        return value;
    g_hash_table_add(cache->items, g_atomic_rc_box_acquire(item));
    g_queue_push_head_link(&pool_of(cache, item)->by_use, &item->link);
    pool_of(cache, item)->bytes += item->bytes;
    while (cache->files.bytes + cache->others.bytes > cache->capacity)
        evict(cache,
              (cache->files.bytes > cache->capacity / FILE_SHARE ? cache->files : cache->others).by_use.tail->data);
    return value;
}

void cache_keep_only(Cache *cache, int32_t project, GHashTable *ids)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&cache->lock);
    g_autoptr(GList) items = g_hash_table_get_keys(cache->items);
    for (GList *link = items; link; link = link->next) {
        Item *item = link->data;
        if (item->key.project == project && !g_hash_table_contains(ids, &item->key.id))
            evict(cache, item);
    }
}
