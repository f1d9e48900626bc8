#include "api/search/deadline.h"
#include "tests/support/test.h"

TEST(only_a_few_searches_may_backtrack_at_once)
{
    Deadline deadlines[MAX_BACKTRACKING_SEARCHES + 1];
    for (int i = 0; i <= MAX_BACKTRACKING_SEARCHES; i++) {
        deadline_init(&deadlines[i]);
        deadline_note_backtracking(&deadlines[i]);
        deadline_note_backtracking(&deadlines[i]);
        ck_assert(deadline_has_passed(&deadlines[i]) == (i == MAX_BACKTRACKING_SEARCHES));
    }
    for (int i = 0; i <= MAX_BACKTRACKING_SEARCHES; i++)
        deadline_release(&deadlines[i]);

    g_auto(Deadline) later;
    deadline_init(&later);
    deadline_note_backtracking(&later);
    ck_assert(!deadline_has_passed(&later));
}
