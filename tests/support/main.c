/* Runs the registered tests in lanes, each a process with a server and a directory of its own. */
#include "common/files.h"
#include "tests/support/service.h"

#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/wait.h>

enum { TIMEOUT_SECONDS = 180, MOST_LANES = 4 };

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

static SRunner *runner_of(const TTest *test, int first, int end)
{
    Suite *suite = suite_create(suite_of(test));
    TCase *test_case = tcase_create(suite_of(test));
    tcase_set_timeout(test_case, TIMEOUT_SECONDS);
    tcase_add_checked_fixture(test_case, NULL, release_kept);
    tcase_add_loop_test(test_case, test, first, end);
    suite_add_tcase(suite, test_case);
    return srunner_create(suite);
}

/* In memory that the lanes share. */
static struct {
    atomic_uint next;
    atomic_int passed, failed;
} *tally;

static int shared_server_status;

static void run_all(SRunner *runner)
{
    srunner_run_all(runner, CK_SILENT);
    srunner_print(runner, srunner_ntests_failed(runner) ? CK_NORMAL : CK_SILENT);
    tally->failed += srunner_ntests_failed(runner);
    tally->passed += srunner_ntests_run(runner) - srunner_ntests_failed(runner);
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

static void run_lane(char **words)
{
    const char *directory = run_directory();
    g_unsetenv("REFDEX_DB");
    g_setenv("REFDEX_STATE", text_of("%s/default-state", directory), true);
    bool has_server = false;
    for (guint i; (i = tally->next++) < registered->len;) {
        Registered entry = g_array_index(registered, Registered, i);
        if (!is_selected(entry.test, words))
            continue;
        if (!has_server && g_str_has_prefix(suite_of(entry.test), "service/")) {
            shared_server_start();
            has_server = true;
        }
        run_all(runner_of(entry.test, entry.first, entry.end));
    }
    if (has_server) {
        shared_server_status = shared_server_stop();
        run_all(runner_of(the_shared_server_ends_cleanly, 0, 1));
        if (g_file_test(answers_path(), G_FILE_TEST_EXISTS))
            run_all(runner_of(every_json_answer_matches_the_specification, 0, 1));
    }
    remove_tree(directory);
}

int main(int argc G_GNUC_UNUSED, char **argv)
{
    tally = mmap(NULL, sizeof *tally, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    g_assert(tally != MAP_FAILED);
    for (guint lane = 0; lane < MIN(g_get_num_processors(), MOST_LANES); lane++)
        if (fork() == 0) {
            run_lane(argv + 1);
            return 0;
        }
    for (int status; wait(&status) > 0;)
        tally->failed += status != 0;
    printf("%d passed, %d failed\n", tally->passed, tally->failed);
    return tally->failed || !tally->passed;
}
