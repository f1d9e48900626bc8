#include "common/text.h"
#include "tests/support/test.h"

static const struct {
    const char *text;
    uint32_t count;
    uint32_t offset;
    Position at;
} texts[] = {
    {"", 0, 0, {1, 1}},
    {"a", 1, 1, {1, 2}},
    {"a\n", 1, 1, {1, 2}},
    {"a\n", 1, 2, {2, 1}},
    {"a\n\nbc", 3, 4, {3, 2}},
    {"a\r\nb\r\n", 2, 3, {2, 1}},
    {"a\rb\r", 2, 2, {2, 1}},
    {"a\rb\n", 1, 2, {1, 3}},
    {"a\fb\n", 1, 2, {1, 3}},
    {"\xEF\xBB\xBFxy\n", 1, 4, {1, 2}},
    {"\xEF\xBB\xBFxy\n", 1, 0, {1, 1}},
    {"\xEF\xBB\xBF", 0, 3, {1, 1}},
};

TEST_EACH(an_offset_has_one_line_and_column, texts)
{
    g_auto(Lines) lines;
    lines_init(&lines, texts[_i].text, strlen(texts[_i].text));
    ck_assert_uint_eq(lines.count, texts[_i].count);
    Position at = lines_position(&lines, texts[_i].offset);
    ck_assert_uint_eq(at.line, texts[_i].at.line);
    ck_assert_uint_eq(at.column, texts[_i].at.column);
}

TEST(chunks_start_at_lines_and_a_long_line_is_not_cut)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 1; i <= 5000; i++)
        g_string_append_printf(text, "%*d\n", i == 2500 ? 100000 : 10, i);
    g_auto(Lines) lines;
    lines_init(&lines, text->str, text->len);
    g_autoptr(GArray) chunks = g_array_new(false, false, sizeof(Chunk));
    text_split(&lines, chunks);

    ck_assert_uint_eq(chunks->len, 5);
    for (guint i = 0; i < chunks->len; i++) {
        Chunk chunk = g_array_index(chunks, Chunk, i);
        ck_assert_uint_eq(chunk.offset, lines.starts[chunk.first_line - 1]);
    }
    ck_assert_uint_eq(g_array_index(chunks, Chunk, 2).first_line, 2500);
    ck_assert_uint_eq(g_array_index(chunks, Chunk, 3).first_line, 2501);
}
