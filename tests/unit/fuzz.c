/* Replays fuzz/corpus/: the seeds, and every input with which fuzzing found a fault. */
#include "fuzz/targets.h"
#include "tests/support/test.h"

static const struct {
    const char *name;
    void (*run)(Span input);
} targets[] = {
    {"bodies", fuzz_bodies}, {"commands", fuzz_commands}, {"diff", fuzz_diff},     {"query", fuzz_query},
    {"search", fuzz_search}, {"source", fuzz_source},     {"stored", fuzz_stored},
};

TEST_EACH(a_fuzz_target_passes_its_corpus, targets)
{
    const char *path = text_of(SOURCE_DIRECTORY "/fuzz/corpus/%s", targets[_i].name);
    g_autoptr(GDir) directory = g_dir_open(path, 0, NULL);
    ck_assert_ptr_nonnull(directory);
    int count = 0;
    for (const char *name; (name = g_dir_read_name(directory)); count++) {
        g_autofree char *bytes = NULL;
        size_t size;
        const char *file = text_of("%s/%s", path, name);
        ck_assert(g_file_get_contents(file, &bytes, &size, NULL));
        _mark_point(file, 1); /* so that a failure names the input */
        g_autoptr(Arena) arena = arena_new();
        targets[_i].run(copy_exactly(arena, (Span){bytes, size}));
    }
    ck_assert_int_gt(count, 0);
}
