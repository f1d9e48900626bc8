#include "tests/support/service.h"

static size_t count_of(const char *text, const char *pattern)
{
    g_auto(GStrv) parts = g_regex_split_simple(pattern, text, G_REGEX_MULTILINE, 0);
    return g_strv_length(parts) - 1;
}

TEST(markdown_shows_lines_with_their_functions_and_links)
{
    write_file("tree/a.c", "int twice(int x)\n{\n    return 2 * x;\n}\nint f(void)\n{\n    return twice(1);\n}\n");
    index_tree(NULL);
    const char *url = shared_server()->url;
    HttpReply reply = ask("references", "name", "twice", "format", "markdown", NULL);
    assert_contains(http_header(reply, "Content-Type"), "text/markdown");
    ck_assert_ptr_null(http_header(reply, "Refdex-Truncated"));
    ck_assert_str_eq(reply.body,
                     text_of("**2 lines in 1 file**\n"
                             "`a.c` [line 1](%s/?view=file&project=%s&version=current&file=a.c#1)\n"
                             "```\n1: int twice(int x)  in twice() function\n7: return twice(1);  in f()\n```\n\n"
                             "[See all](%s/?view=references&project=%s&name=twice)\n",
                             url, project(), url, project()));
    assert_contains(ask("definitions", "name", "twice", "body", "true", "format", "markdown", NULL).body,
                    "2  {\n3      return 2 * x;\n4  }\n```");
    assert_contains(ask("symbols", "q", "twi", "format", "markdown", NULL).body, "- `twice` function, `a.c` [line 1](");
    assert_contains(ask("callers", "name", "twice", "depth", "2", "format", "markdown", NULL).body,
                    "```\nf → twice\n```");
    assert_contains(ask("search", "q", "path:a.c", "format", "markdown", NULL).body, "**1 file**\n- `a.c` [open](");
    ck_assert_str_eq(ask("references", "name", "twise", "format", "markdown", NULL).body,
                     "**No match**\nNear names: `twice`\n");
}

TEST(markdown_keeps_within_every_limit_and_counts_what_it_shows)
{
    const char *padding = keep(g_strnfill(700, 'y'), g_free);
    for (int i = 0; i < 6; i++)
        write_file(text_of("tree/%.*s%d.txt", 40 * i, padding, i),
                   text_of("needle 😀😀😀😀\n%s needle %s\n``` needle ```\n  needle\n", padding, padding));
    index_tree(NULL);
    size_t most_shown = 0;
    for (long limit = 300; limit < 6000; limit += 97) {
        HttpReply reply =
            ask("search", "text", "needle", "format", "markdown", "max_chars", text_of("%ld", limit), NULL);
        long length;
        g_free(g_utf8_to_utf16(reply.body, -1, NULL, &length, NULL));
        ck_assert_int_le(length, limit);
        size_t shown = count_of(reply.body, "^[0-9]+: .*needle");
        ck_assert_int_eq(count_of(reply.body, "```"), count_of(reply.body, "^```$"));
        ck_assert_int_eq(count_of(reply.body, "^```$"), 2 * ((shown + 3) / 4));
        assert_contains(reply.body, "[See all](http");
        if (shown < 24) {
            assert_contains(reply.body, text_of("\nShowing %zu of 24 lines.", shown));
            ck_assert_str_eq(http_header(reply, "Refdex-Truncated"), text_of("%zu of 24 lines", shown));
        } else {
            assert_lacks(reply.body, "Showing");
        }
        ck_assert_uint_ge(shown, most_shown);
        most_shown = shown;
    }
    ck_assert_uint_eq(most_shown, 24);

    HttpReply reply = ask("search", "text", padding, "format", "markdown", "max_chars", "300", NULL);
    ck_assert_int_le(g_utf8_strlen(reply.body, -1), 300);
    assert_contains(reply.body, "[Ask on the web](");
}

TEST(markdown_links_to_no_page_for_a_posted_diff)
{
    write_file("tree/a.c", "int one(void) { return 1; }\nint f(void) { return one(); }\n");
    index_tree(NULL);
    HttpReply reply = http_send((HttpRequest){
        text_of("/api/v1/impact?project=%s&format=markdown", project()),
        .body = "--- a/a.c\n+++ b/a.c\n@@ -1 +1 @@\n-int one(void) { return 1; }\n+int one(void) { return 2; }\n"});
    assert_contains(reply.body, "`a.c` [line 2](");
    assert_lacks(reply.body, "view=impact");
}
