/* Memory that is freed by lifetime: everything at once, or back to a mark. Not for use by two threads at a time. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct Arena Arena;

typedef struct {
    struct ArenaBlock *block;
    size_t used;
    struct ArenaCleanup *cleanups;
} ArenaMark;

Arena *arena_new(void);
void arena_free(Arena *arena);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Arena, arena_free)

/* Aligned to 8 bytes. */
void *arena_allocate(Arena *arena, size_t size);
void *arena_allocate_zeroed(Arena *arena, size_t size);
#define arena_array(arena, Type, count) ((Type *)arena_allocate_zeroed((arena), sizeof(Type) * (count)))

/* Adds a NUL. */
char *arena_copy(Arena *arena, const char *text, size_t size);
char *arena_printf(Arena *arena, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Returns `object`, which is destroyed with the memory around it. NULL is passed through. */
void *arena_own(Arena *arena, void *object, GDestroyNotify destroy);
GArray *arena_new_array(Arena *arena, size_t element_size);
GPtrArray *arena_new_pointers(Arena *arena);
GString *arena_new_string(Arena *arena, size_t capacity);
GHashTable *arena_new_table(Arena *arena, GHashFunc hash, GEqualFunc equal);

ArenaMark arena_mark(const Arena *arena);
/* Frees all that came after the mark. */
void arena_rewind(Arena *arena, ArenaMark mark);
