#include "common/regions.h"
#include "tests/support/test.h"

static const struct {
    const char *text, *regions;
} texts[] = {
    {"a / b /* \" */ c // '\n\"/*\"", "</* \" */><// '><\"/*\">"},
    {"x = 1'000'000 + L'a' + fooR\"(\";", "<L'a'><\"(\">"},
    {"u8R\"x(\n)\" // )x\" y", "<u8R\"x(\n)\" // )x\">"},
    {"  # include <a//b>\nif (a #include <b> c)", "<<a//b>>"},
    {"#if 0\ndon't /* c */\n#", "</* c */>"},
};

TEST_EACH(skipping_code_finds_the_comments_and_strings_of_c, texts)
{
    const char *text = texts[_i].text, *found = "";
    RegionCursor cursor;
    regions_init(&cursor, LANGUAGE_CXX, text, strlen(text), 0);
    for (Region region; regions_next(&cursor, &region);)
        found = text_of("%s<%.*s>", found, (int)(region.end - region.start), text + region.start);
    ck_assert_str_eq(found, texts[_i].regions);
}
