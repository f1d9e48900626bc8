/* A test for each .case file in a folder of tests/cases/. tests/support/run_case.py describes the format. */
#include "tests/support/service.h"

#include <glob.h>

static glob_t cases;
static TTest *tests;

static void run_case(int number)
{
    const Server *server = shared_server();
    Run done = run(ARGUMENTS(SOURCE_DIRECTORY "/tests/support/run_case.py", REFDEX, server->state, server->url,
                             answers_path(), project(), cases.gl_pathv[number]));
    ck_assert_msg(done.status == 0, "\n%.3000s%.900s", done.out, done.err);
}

__attribute__((constructor)) static void register_cases(void)
{
    if (glob(SOURCE_DIRECTORY "/tests/cases/*/*.case", 0, NULL, &cases) != 0)
        g_error("there are no cases");
    tests = g_new(TTest, cases.gl_pathc);
    for (size_t i = 0; i < cases.gl_pathc; i++) {
        tests[i] = (TTest){cases.gl_pathv[i] + strlen(SOURCE_DIRECTORY "/tests/"), run_case, __FILE__, __LINE__};
        test_register(&tests[i], (int)i, (int)i + 1);
    }
}
