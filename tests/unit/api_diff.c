#include "api/query/diff.h"
#include "tests/support/test.h"

/* As "OLD NEW FIRST:MARKS FIRST:MARKS; ...", or the error. */
static const char *summarize(const char *text)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GError) error = NULL;
    const GArray *files = diff_parse(arena, span_of(text), &error);
    if (!files)
        return text_of("error: %s", error->message);
    GString *summary = arena_new_string(arena, 0);
    for (const FileDiff *file = (FileDiff *)files->data; file < (FileDiff *)files->data + files->len; file++) {
        g_string_append_printf(summary, "%s %s", file->old_path ? file->old_path : "-",
                               file->new_path ? file->new_path : "-");
        for (guint i = 0; i < file->hunks->len; i++) {
            Hunk hunk = g_array_index(file->hunks, Hunk, i);
            g_string_append_printf(summary, " %u:", hunk.first_line);
            for (uint32_t k = 0; k < hunk.line_count; k++)
                g_string_append_c(summary, hunk.lines[k].mark == ' ' ? '=' : hunk.lines[k].mark);
        }
        g_string_append_c(summary, ';');
    }
    return text_of("%s", summary->str);
}

static const struct {
    const char *diff, *summary;
} diffs[] = {
    {"\n", ""},
    {"--- a/x.c \n+++ b/x.c \t\n@@ -1 +1 @@ \n-a \n+b \n", "a/x.c b/x.c  1:-+;"},
    {"--- \"a\\a\\\\a\"\n+++ \"b\\\"\n@@ -1 +1 @@\n-a\n+b\n", "a\a\\a \"b\\\" 1:-+;"},
    {"diff --git a/x.c b/x.c\nindex 1..2\n--- a/x.c\n+++ b/x.c\n@@ -2,2 +2,2 @@ int f()\n a\n-b\n+c\n@@ -9 +8,0 "
     "@@\n-z\n",
     "a/x.c b/x.c 2:=-+ 9:-;"},
    {"--- x.c.orig\t2024-01-01 00:00:00\r\n+++ x.c\t2024-01-02 00:00:00\r\n@@ -3,0 +4 @@\r\n+a\r\n",
     "x.c.orig x.c 4:+;"},
    {"--- /dev/null\n+++ b/new.c\n@@ -0,0 +1 @@\n+a\n--- a/old.c\n+++ /dev/null\n@@ -1 +0,0 @@\n-a\n",
     "- b/new.c 1:+;a/old.c - 1:-;"},
    {"--- \"a/caf\\303\\251 \\\"x\\\".c\"\n+++ b/a b.c\t\n@@ -1 +1 @@\n-a\n\\ No newline at end of file\n+b\n"
     "\\ No newline at end of file\n",
     "a/café \"x\".c b/a b.c 1:-+;"},
    {"--- a\n+++ b\n@@ -1,3 +1,3 @@\n\n--- i;\n+++ i;\n x", "a b 1:=-+=;"},
    {"Subject: x\n\n---\n x.c | 1 +\n\n--- a/x.c\n+++ b/x.c\n@@ -1 +1,2 @@\n a\n+b\n-- \n2.39.5\n",
     "a/x.c b/x.c 1:=+;"},
    {"diff --git a/x.c b/y.c\nsimilarity index 100%\nrename from x.c\nrename to y.c\n", ""},
};

TEST_EACH(a_diff_is_read_as_tools_write_it, diffs)
{
    ck_assert_str_eq(summarize(diffs[_i].diff), diffs[_i].summary);
}

static const struct {
    const char *diff, *message;
} malformed[] = {
    {"hello\n", "not a unified diff"},
    {"diff --git a/x.c b/x.c--- a/x.c+++ b/x.c@@ -1 +1 @@-a+b", "--data-binary"},
    {"diff --git a/x.c b/x.c\n@@ -1 +1 @@\n-a\n+b\n", "the hunk at line 2 of the diff has no ---"},
    {"--- a\n+++ b\n", "line 3 of the diff should start a hunk"},
    {"--- a\n+++ b\n@@@ -1 -1 +1 @@@\n", "should start a hunk"},
    {"--- a\n+++ b\n@@ -1,x +1 @@\n", "malformed header"},
    {"--- a\n+++ b\n@@ -99999999999 +1 @@\n", "malformed header"},
    {"--- a\n+++ b\n@@ -1,3 +1,3 @@\n a\n", "the hunk @@ -1,3 +1,3 @@ of a does not have the lines"},
    {"--- a\n+++ b\n@@ -1 +1 @@\n-a\n-b\n", "at line 5 of the diff"},
    {"--- a\n+++ b\n@@ -1 +1 @@\n-a\n+b\n+c\n", "has more lines than it says"},
};

TEST_EACH(a_malformed_diff_is_refused, malformed)
{
    assert_contains(summarize(malformed[_i].diff), malformed[_i].message);
}
