#include "api/http/turn.h"

#include "common/error.h"

static atomic_int long_turns;

void turn_begin(Turn *turn, const bool *is_streaming)
{
    turn->is_streaming = is_streaming;
    turn->start = g_get_monotonic_time();
}

static bool take_long_place(void)
{
    int taken = long_turns;
    while (taken < MAX_LONG_REQUESTS)
        if (atomic_compare_exchange_weak(&long_turns, &taken, taken + 1))
            return true;
    return false;
}

bool turn_may_go_on(void *data, GError **error)
{
    Turn *turn = data;
    int64_t milliseconds = (g_get_monotonic_time() - turn->start) / G_TIME_SPAN_MILLISECOND;
    if (milliseconds < CROWDED_REQUEST_MILLISECONDS)
        return true;
    if (!turn->is_long && (milliseconds >= LONG_REQUEST_MILLISECONDS || long_turns == MAX_LONG_REQUESTS)) {
        turn->is_long = take_long_place();
        if (!turn->is_long)
            return raise_error(error, ERROR_BUSY, "%d long requests are running; narrow this one, or ask again later",
                               MAX_LONG_REQUESTS);
    }
    int seconds = *turn->is_streaming ? MAX_STREAM_SECONDS : MAX_REQUEST_SECONDS;
    return milliseconds / 1000 < seconds ||
           raise_error(error, ERROR_INVALID, "the request took over %d seconds; narrow it with project, path or depth",
                       seconds);
}

int64_t turn_end(Turn *turn)
{
    if (turn->is_long)
        long_turns--;
    turn->is_long = false;
    return g_get_monotonic_time() - atomic_exchange(&turn->start, 0);
}

int turns_long(void)
{
    return long_turns;
}
