#include "api/search/deadline.h"

enum { STATE_SHORT, STATE_LONG, STATE_REFUSED };

static GMutex lock;
static int long_searches;

void deadline_init(Deadline *deadline)
{
    *deadline = (Deadline){g_get_monotonic_time(), STATE_SHORT};
}

void deadline_release(Deadline *deadline)
{
    g_mutex_lock(&lock);
    long_searches -= deadline->state == STATE_LONG;
    g_mutex_unlock(&lock);
}

int deadline_seconds(const Deadline *deadline)
{
    return deadline->state == STATE_LONG ? LONG_SEARCH_SECONDS : SHORT_SEARCH_SECONDS;
}

bool deadline_has_passed(Deadline *deadline)
{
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
