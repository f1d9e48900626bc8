/* Runs the registered tests: a Check suite for each file. */
#include "common/files.h"
#include "tests/support/service.h"

enum { TIMEOUT_SECONDS = 180 };

typedef struct {
    const TTest *test;
    int first, end;
} Registered;

static GArray *registered;

void test_register(const TTest *test, int first, int end)
{
    if (!registered)
        registered = g_array_new(false, false, sizeof(Registered));
    Registered entry = {test, first, end};
    g_array_append_val(registered, entry);
}

static const char *suite_of(const TTest *test)
{
    return g_strrstr(test->file, "tests/") + strlen("tests/");
}

static bool is_selected(const TTest *test, char **words)
{
    for (char **word = words; *word; word++)
        if (strstr(suite_of(test), *word) || strstr(test->name, *word))
            return true;
    return !*words;
}

static void add_test(SRunner *runner, const TTest *test, int first, int end)
{
    Suite *suite = suite_create(suite_of(test));
    TCase *test_case = tcase_create(suite_of(test));
    tcase_set_timeout(test_case, TIMEOUT_SECONDS);
    tcase_add_checked_fixture(test_case, NULL, release_kept);
    tcase_add_loop_test(test_case, test, first, end);
    suite_add_tcase(suite, test_case);
    srunner_add_suite(runner, suite);
}

static int passed, failed, shared_server_status;

static void run_all(SRunner *runner)
{
    srunner_run_all(runner, CK_SILENT);
    srunner_print(runner, srunner_ntests_failed(runner) ? CK_NORMAL : CK_SILENT);
    failed += srunner_ntests_failed(runner);
    passed += srunner_ntests_run(runner) - srunner_ntests_failed(runner);
    srunner_free(runner);
}

START_TEST(the_shared_server_ends_cleanly)
{
    ck_assert_int_eq(shared_server_status, 0);
}
END_TEST

START_TEST(every_json_answer_matches_the_specification)
{
    Run done = run(ARGUMENTS(SOURCE_DIRECTORY "/tests/support/validate_answers.py", SOURCE_DIRECTORY "/openapi.yaml",
                             answers_path()));
    ck_assert_msg(done.status == 0, "\n%.3000s%.900s", done.out, done.err);
}
END_TEST

int main(int argc G_GNUC_UNUSED, char **argv)
{
    const char *directory = run_directory();
    g_unsetenv("REFDEX_DB");
    g_setenv("REFDEX_STATE", text_of("%s/default-state", directory), true);

    SRunner *runner = srunner_create(NULL);
    bool needs_server = false;
    for (guint i = 0; registered && i < registered->len; i++) {
        Registered entry = g_array_index(registered, Registered, i);
        if (is_selected(entry.test, argv + 1)) {
            add_test(runner, entry.test, entry.first, entry.end);
            needs_server |= g_str_has_prefix(suite_of(entry.test), "service/");
        }
    }
    if (needs_server)
        shared_server_start();
    run_all(runner);
    if (needs_server) {
        shared_server_status = shared_server_stop();
        runner = srunner_create(NULL);
        add_test(runner, the_shared_server_ends_cleanly, 0, 1);
        if (g_file_test(answers_path(), G_FILE_TEST_EXISTS))
            add_test(runner, every_json_answer_matches_the_specification, 0, 1);
        run_all(runner);
    }
    remove_tree(directory);
    printf("%d passed, %d failed\n", passed, failed);
    return failed || !passed;
}
