#include "api/support/arena.h"

#include <stdalign.h>
#include <stdint.h>
#include <string.h>

#ifdef __SANITIZE_ADDRESS__
/* Each allocation is a block, so that the sanitizer knows its bounds and its lifetime. */
#define BLOCK_SIZE 0
#else
/* An ordinary request fits in the first block, which is kept, and so never calls malloc. */
#define BLOCK_SIZE ((size_t)1 << 20)
#endif

typedef struct ArenaBlock {
    struct ArenaBlock *previous;
    size_t size;
    alignas(uint64_t) char bytes[];
} ArenaBlock;

typedef struct ArenaCleanup {
    struct ArenaCleanup *previous;
    void *object;
    GDestroyNotify destroy;
} ArenaCleanup;

struct Arena {
    ArenaMark top;
};

static void add_block(Arena *arena, size_t size)
{
    ArenaBlock *block = g_malloc(sizeof *block + size);
    block->previous = arena->top.block;
    block->size = size;
    arena->top.block = block;
    arena->top.used = 0;
}

Arena *arena_new(void)
{
    Arena *arena = g_new0(Arena, 1);
    add_block(arena, BLOCK_SIZE);
    return arena;
}

void arena_free(Arena *arena)
{
    arena_rewind(arena, (ArenaMark){0});
    g_free(arena);
}

void *arena_allocate(Arena *arena, size_t size)
{
    if (BLOCK_SIZE > 0)
        size = (size + 7) & ~(size_t)7;
    if (size > arena->top.block->size - arena->top.used)
        add_block(arena, size > BLOCK_SIZE ? size : BLOCK_SIZE);
    void *memory = arena->top.block->bytes + arena->top.used;
    arena->top.used += size;
    return memory;
}

void *arena_allocate_zeroed(Arena *arena, size_t size)
{
    return memset(arena_allocate(arena, size), 0, size);
}

char *arena_copy(Arena *arena, const char *text, size_t size)
{
    char *copy = arena_allocate(arena, size + 1);
    if (size)
        memcpy(copy, text, size);
    copy[size] = '\0';
    return copy;
}

char *arena_printf(Arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return arena_own(arena, text, g_free);
}

void *arena_own(Arena *arena, void *object, GDestroyNotify destroy)
{
    if (object) {
        ArenaCleanup *cleanup = arena_allocate(arena, sizeof *cleanup);
        *cleanup = (ArenaCleanup){arena->top.cleanups, object, destroy};
        arena->top.cleanups = cleanup;
    }
    return object;
}

GArray *arena_new_array(Arena *arena, size_t element_size)
{
    return arena_own(arena, g_array_new(false, false, element_size), (GDestroyNotify)g_array_unref);
}

GPtrArray *arena_new_pointers(Arena *arena)
{
    return arena_own(arena, g_ptr_array_new(), (GDestroyNotify)g_ptr_array_unref);
}

GHashTable *arena_new_table(Arena *arena, GHashFunc hash, GEqualFunc equal)
{
    return arena_own(arena, g_hash_table_new(hash, equal), (GDestroyNotify)g_hash_table_unref);
}

static void free_string(void *string)
{
    g_string_free(string, true);
}

GString *arena_new_string(Arena *arena, size_t capacity)
{
    return arena_own(arena, g_string_sized_new(capacity), free_string);
}

ArenaMark arena_mark(const Arena *arena)
{
    return arena->top;
}

void arena_rewind(Arena *arena, ArenaMark mark)
{
    for (ArenaCleanup *cleanup = arena->top.cleanups; cleanup != mark.cleanups; cleanup = cleanup->previous)
        cleanup->destroy(cleanup->object);
    for (ArenaBlock *block = arena->top.block; block != mark.block;) {
        ArenaBlock *previous = block->previous;
        g_free(block);
        block = previous;
    }
    arena->top = mark;
}
