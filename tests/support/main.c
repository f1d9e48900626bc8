/* Runs the registered tests: a Check suite for each file. */
#include "tests/support/test.h"

#include <ftw.h>

enum { TIMEOUT_SECONDS = 180 };

typedef struct {
    const TTest *test;
    int count;
} Registered;

static GArray *registered;

void test_register(const TTest *test, int count)
{
    if (!registered)
        registered = g_array_new(false, false, sizeof(Registered));
    Registered entry = {test, count};
    g_array_append_val(registered, entry);
}

static const char *suite_of(const TTest *test)
{
    return test->file + strlen(SOURCE_DIRECTORY "/tests/");
}

static bool is_selected(const TTest *test, char **words)
{
    for (char **word = words; *word; word++)
        if (strstr(suite_of(test), *word) || strstr(test->name, *word))
            return true;
    return !*words;
}

static void add_test(SRunner *runner, const TTest *test, int count)
{
    Suite *suite = suite_create(suite_of(test));
    TCase *test_case = tcase_create(suite_of(test));
    tcase_set_timeout(test_case, TIMEOUT_SECONDS);
    tcase_add_checked_fixture(test_case, NULL, release_kept);
    tcase_add_loop_test(test_case, test, 0, count);
    suite_add_tcase(suite, test_case);
    srunner_add_suite(runner, suite);
}

static int remove_entry(const char *path, const struct stat *status G_GNUC_UNUSED, int type G_GNUC_UNUSED,
                        struct FTW *place G_GNUC_UNUSED)
{
    return remove(path);
}

int main(int argc G_GNUC_UNUSED, char **argv)
{
    const char *directory = run_directory();
    SRunner *runner = srunner_create(NULL);
    for (guint i = 0; registered && i < registered->len; i++) {
        Registered entry = g_array_index(registered, Registered, i);
        if (is_selected(entry.test, argv + 1))
            add_test(runner, entry.test, entry.count);
    }
    srunner_run_all(runner, CK_SILENT);
    srunner_print(runner, CK_NORMAL);
    int failed = srunner_ntests_failed(runner), passed = srunner_ntests_run(runner) - failed;
    srunner_free(runner);
    nftw(directory, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    printf("%d passed, %d failed\n", passed, failed);
    return failed || !passed;
}
