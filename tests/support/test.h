/*
 * A test is a TEST in any .c file of tests/unit/ or tests/service/; nothing else lists it.
 *
 *     TEST(a_final_line_end_starts_no_line)
 *     {
 *         ck_assert_int_eq(...);
 *     }
 *
 * Each runs in a process of its own. `build/refdex-tests WORD...` runs those whose file or name holds a WORD.
 * SOURCE_DIRECTORY and BUILD_DIRECTORY are string literals.
 */
#pragma once

#include <check.h>
#include <glib.h>
#include <stdbool.h>

#define TEST(name) TEST_TIMES(name, 1)
/* Runs once for each row of a static array, with its index in `_i`. */
#define TEST_EACH(name, rows) TEST_TIMES(name, G_N_ELEMENTS(rows))

#define TEST_TIMES(name, count)                                                                                        \
    static void name(int _i);                                                                                          \
    __attribute__((constructor)) static void register_##name(void)                                                     \
    {                                                                                                                  \
        static const TTest test = {#name, name, __FILE__, __LINE__};                                                   \
        test_register(&test, 0, (int)(count));                                                                         \
    }                                                                                                                  \
    static void name(int _i G_GNUC_UNUSED)

/* The test runs for each `_i` from `first` up to, but not including, `end`. */
void test_register(const TTest *test, int first, int end);

#define assert_no_error(error) ck_assert_msg(!(error), "%s", (error) ? (error)->message : "")
#define assert_contains(text, part) ck_assert_msg(strstr(text, part), "no \"%s\" in: %.2000s", part, text)
#define assert_lacks(text, part) ck_assert_msg(!strstr(text, part), "\"%s\" in: %.2000s", part, text)

/* The real path of a directory of this test's own, empty at first and removed after the run. */
const char *scratch(void);
/* A path below it, valid until the test ends. */
const char *scratch_path(const char *relative);
/* Writes a file below it, with the directories that it needs. */
void write_file(const char *relative, const char *text);
void write_bytes(const char *relative, const void *bytes, size_t size);

/* Returns its argument, and frees it when the test ends. */
void *keep(void *memory, GDestroyNotify destroy);
/* A formatted string, valid until the test ends. */
const char *text_of(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* For the harness: the directory that holds everything that the run writes, and the end of what `keep` keeps. */
const char *run_directory(void);
void release_kept(void);
