#include "indexer/progress.h"
#include "tests/support/test.h"

static const struct {
    unsigned done, total;
    double share, seconds;
    unsigned columns;
    const char *line;
} lines[] = {
    {10, 40, 0.25, 5, 0, "Parsing 10/40, 15 s left"},
    {1, 101, 0.01, 2, 0, "Parsing 1/101, 3 min 18 s left"},
    {1, 40, 0.5, 3800, 0, "Parsing 1/40, 1 h 3 min left"},
    {0, 40, 0, 5, 0, "Parsing 0/40"},
    {0, 0, 1, 5, 0, "Parsing 0/0"},
    {20, 40, 0.5, 3, 57, "Parsing [#####-----] 20/40, 3 s left"},
    {20, 40, 0.5, 3, 14, "Parsing 20/40"},
};

TEST_EACH(progress_shows_the_time_left_and_fits_the_terminal, lines)
{
    g_autofree char *line = progress_line("Parsing", lines[_i].done, lines[_i].total, lines[_i].share,
                                          lines[_i].seconds, lines[_i].columns);
    ck_assert_str_eq(line, lines[_i].line);
}
