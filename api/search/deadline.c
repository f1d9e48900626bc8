#include "api/search/deadline.h"

enum { STATE_SHORT, STATE_LONG, STATE_REFUSED };

static GMutex lock;
static int long_searches, backtracking_searches;

void deadline_init(Deadline *deadline)
{
    *deadline = (Deadline){g_get_monotonic_time(), .state = STATE_SHORT};
}

void deadline_release(Deadline *deadline)
{
    g_mutex_lock(&lock);
    long_searches -= deadline->state == STATE_LONG;
    backtracking_searches -= deadline->is_backtracking;
    g_mutex_unlock(&lock);
}

void deadline_note_backtracking(Deadline *deadline)
{
    if (deadline->is_backtracking)
        return;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    if (deadline->is_backtracking)
        return;
    deadline->is_backtracking = backtracking_searches < MAX_BACKTRACKING_SEARCHES;
    deadline->is_crowded_out |= !deadline->is_backtracking;
    backtracking_searches += deadline->is_backtracking;
}

int deadline_seconds(const Deadline *deadline)
{
    return deadline->state == STATE_LONG ? LONG_SEARCH_SECONDS : SHORT_SEARCH_SECONDS;
}

bool deadline_has_passed(Deadline *deadline)
{
    if (deadline->is_crowded_out || (deadline->end && g_get_monotonic_time() >= deadline->end))
        return true;
    if (g_get_monotonic_time() - deadline->start < deadline_seconds(deadline) * G_TIME_SPAN_SECOND)
        return false;
    g_mutex_lock(&lock);
    if (deadline->state == STATE_SHORT) {
        deadline->state = long_searches < MAX_LONG_SEARCHES ? STATE_LONG : STATE_REFUSED;
        long_searches += deadline->state == STATE_LONG;
    }
    g_mutex_unlock(&lock);
    return g_get_monotonic_time() - deadline->start >= deadline_seconds(deadline) * G_TIME_SPAN_SECOND;
}
