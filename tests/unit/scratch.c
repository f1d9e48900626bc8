#include "indexer/scratch.h"
#include "tests/support/test.h"

#include <unistd.h>
#include <utime.h>

static bool exists(const char *path)
{
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

TEST(scratch_is_removed_by_its_run_or_else_by_the_next)
{
    g_auto(Scratch) in_use = {0};
    Scratch killed = {0}, next = {0};
    ck_assert(scratch_init(&in_use, NULL) && scratch_init(&killed, NULL));
    keep(killed.path, g_free);
    ck_assert(g_file_set_contents(text_of("%s/headers.pch", killed.path), "", 0, NULL));
    close(killed.lock);
    utime(killed.path, &(struct utimbuf){0});
    utime(in_use.path, &(struct utimbuf){0});

    ck_assert(scratch_init(&next, NULL));
    ck_assert(!exists(killed.path));
    ck_assert(exists(in_use.path));
    const char *path = text_of("%s", next.path);
    scratch_release(&next);
    ck_assert(!exists(path));
}
