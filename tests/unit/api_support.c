#include "api/support/cache.h"
#include "api/support/unicode.h"
#include "tests/support/test.h"

static void count_release(void *counter)
{
    ++*(int *)counter;
}

TEST(an_arena_frees_only_what_came_after_the_mark)
{
    int early = 0, late = 0;
    Arena *arena = arena_new();
    const char *kept = arena_copy(arena, "kept", 4);
    arena_own(arena, &early, count_release);
    ArenaMark mark = arena_mark(arena);
    arena_allocate_zeroed(arena, 5 << 20);
    arena_own(arena, &late, count_release);

    arena_rewind(arena, mark);
    ck_assert_str_eq(kept, "kept");
    ck_assert(early == 0 && late == 1);
    arena_free(arena);
    ck_assert(early == 1 && late == 1);
}

static CacheKey key_named(const char *name)
{
    return (CacheKey){CACHED_TERM, 1, 7, name};
}

TEST(the_cache_evicts_the_least_recently_used_but_frees_nothing_in_use)
{
    int a = 0, b = 0, c = 0;
    g_autoptr(Cache) cache = cache_new(2500);
    g_autoptr(Arena) arena = arena_new();
    ArenaMark mark = arena_mark(arena);
    cache_put(cache, arena, key_named("a"), &a, 1000, count_release);
    cache_put(cache, arena, key_named("b"), &b, 1000, count_release);
    ck_assert_ptr_eq(cache_get(cache, arena, key_named("a")), &a);
    cache_put(cache, arena, key_named("c"), &c, 1000, count_release);

    ck_assert_ptr_null(cache_get(cache, arena, key_named("b")));
    ck_assert_int_eq(b, 0);
    arena_rewind(arena, mark);
    ck_assert(a == 0 && b == 1 && c == 0);
    ck_assert_ptr_null(cache_get(cache, arena, (CacheKey){CACHED_TERM, 1, 8, "a"}));
}

static const struct {
    const char *bytes, *repaired;
    size_t count;
} texts[] = {
    {"naïve ☃", "naïve ☃", 7},
    {"caf\xe9!", "caf\uFFFD!", 5},
    {"\xe2\x98", "\uFFFD\uFFFD", 2},
    {"\xc0\xaf", "\uFFFD\uFFFD", 2},
    {"\xed\xa0\x80", "\uFFFD\uFFFD\uFFFD", 3},
    {"\xf0\x9f\x98\x80x", "\xf0\x9f\x98\x80x", 2},
};

TEST_EACH(each_invalid_byte_is_one_replacement_character, texts)
{
    g_autoptr(Arena) arena = arena_new();
    Span text = span_of(texts[_i].bytes), repaired = unicode_repair(arena, text);
    ck_assert_str_eq(arena_copy(arena, repaired.bytes, repaired.size), texts[_i].repaired);
    ck_assert_uint_eq(unicode_count(text), texts[_i].count);
    ck_assert_uint_eq(unicode_skip(text, texts[_i].count), text.size);
}

TEST(printable_text_has_no_control_character_but_tab)
{
    static const char text[] = "a\tb\x1b[2J\xc2\x9b\x9b\x7f\r\n\0é";
    g_autoptr(GString) out = g_string_new(NULL);
    unicode_append_printable(out, (Span){text, sizeof text - 1});
    ck_assert_str_eq(out->str, "a\tb␛[2J\uFFFD\uFFFD\uFFFD␍␊␀é");
}

TEST(the_cache_forgets_what_a_project_no_longer_has)
{
    g_autoptr(Cache) cache = cache_new(1 << 20);
    g_autoptr(Arena) arena = arena_new();
    CacheKey live = {CACHED_TERM, 1, 10, "x"}, replaced = {CACHED_TERM, 1, 11, "x"}, other = {CACHED_TERM, 2, 12, "x"};
    cache_put(cache, arena, live, g_strdup("live"), 5, g_free);
    const char *held = cache_put(cache, arena, replaced, g_strdup("held"), 5, g_free);
    cache_put(cache, arena, other, g_strdup("other"), 6, g_free);
    GHashTable *ids = arena_new_table(arena, g_int64_hash, g_int64_equal);
    g_hash_table_add(ids, &live.id);
    cache_keep_only(cache, 1, ids);
    ck_assert(cache_get(cache, arena, live) && cache_get(cache, arena, other) && !cache_get(cache, arena, replaced));
    ck_assert_str_eq(held, "held");
}

TEST(the_cache_keeps_a_part_of_a_file_once_it_comes_again)
{
    g_autoptr(Cache) cache = cache_new(1 << 20);
    g_autoptr(Arena) arena = arena_new();
    CacheKey key = {CACHED_PASSAGE, 1, 10, "x"};
    ck_assert_str_eq(cache_put(cache, arena, key, g_strdup("first"), 6, g_free), "first");
    ck_assert_ptr_null(cache_get(cache, arena, key));
    cache_put(cache, arena, key, g_strdup("second"), 7, g_free);
    ck_assert_str_eq(cache_get(cache, arena, key), "second");
}
