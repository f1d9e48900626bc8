#include "cli/settings.h"
#include "tests/support/test.h"

static const struct {
    const char *line, *value;
} lines[] = {
    {"REFDEX_X=a b", "a b"},
    {"\xEF\xBB\xBF"
     "export REFDEX_X = a#b \r\n",
     "a#b"},
    {"REFDEX_X=a  # from the admin's page", "a"},
    {"REFDEX_X=\"a # b\" # quoted", "a # b"},
    {"# first\nREFDEX_X='a'", "a"},
    {"REFDEX_X=", ""},
    {"REFDEX_X= # not yet", ""},
};

TEST_EACH(a_setting_is_read_as_a_shell_would_write_it, lines)
{
    write_file("settings", lines[_i].line);
    g_autoptr(GPtrArray) settings = settings_read(scratch_path("settings"), NULL);
    ck_assert_uint_eq(settings->len, 2);
    ck_assert_str_eq(settings->pdata[0], "REFDEX_X");
    ck_assert_str_eq(settings->pdata[1], lines[_i].value);
}
