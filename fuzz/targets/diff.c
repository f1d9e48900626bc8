/* The input is a unified diff. */
#include "api/query/diff.h"
#include "fuzz/targets.h"

static void check_hunk(const Hunk *hunk, Span input)
{
    require(g_str_has_prefix(hunk->header, "@@"));
    for (const DiffLine *line = hunk->lines; line != hunk->lines + hunk->line_count; line++) {
        require(line->mark == ' ' || line->mark == '-' || line->mark == '+');
        require(line->text.size == 0 || lies_within(line->text, input));
        require(line->text.size == 0 || !memchr(line->text.bytes, '\n', line->text.size));
    }
}

void fuzz_diff(Span input)
{
    g_autoptr(Arena) arena = arena_new();
    GError *error = NULL;
    const GArray *files = diff_parse(arena, input, &error);
    settle(files, &error);
    for (guint i = 0; files && i < files->len; i++) {
        const FileDiff *file = &g_array_index(files, FileDiff, i);
        touch_string(file->old_path);
        touch_string(file->new_path);
        require(file->hunks->len > 0);
        for (guint k = 0; k < file->hunks->len; k++)
            check_hunk(&g_array_index(file->hunks, Hunk, k), input);
    }
}
