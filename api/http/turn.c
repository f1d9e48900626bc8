#include "api/http/turn.h"

#include "common/error.h"

static GMutex lock; /* over the queue, its turns, and changes of the count */
static GQueue running = G_QUEUE_INIT;
static atomic_int long_turns;

/* Whether the turn's client has its share of other requests: long ones, or else slow ones. */
static bool has_share(const Turn *turn, bool of_long)
{
    int64_t slow_since = turn->start - SLOW_REQUEST_MILLISECONDS * G_TIME_SPAN_MILLISECOND;
    int count = 0;
    for (const GList *link = running.head; turn->client && link; link = link->next) {
        const Turn *other = link->data;
        count += other->client == turn->client && (of_long ? other->is_long : other->start <= slow_since);
    }
    return count >= CLIENT_SHARE;
}

static bool raise_past_share(GError **error)
{
    return raise_error(error, ERROR_BUSY, "this client has %d slow requests running; ask again when one has ended",
                       CLIENT_SHARE);
}

bool turn_begin(Turn *turn, uint64_t client, const bool *is_streaming, GError **error)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    turn->client = client;
    turn->is_streaming = is_streaming;
    turn->start = g_get_monotonic_time();
    turn->link.data = turn;
    g_queue_push_tail_link(&running, &turn->link);
    return !has_share(turn, false) || raise_past_share(error);
}

static bool take_long_place(Turn *turn, GError **error)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    if (has_share(turn, true))
        return raise_past_share(error);
    if (long_turns == MAX_LONG_REQUESTS)
        return raise_error(error, ERROR_BUSY, "%d long requests are running; narrow this one, or ask again later",
                           MAX_LONG_REQUESTS);
    long_turns++;
    turn->is_long = true;
    return true;
}

bool turn_may_go_on(void *data, GError **error)
{
    Turn *turn = data;
    int64_t milliseconds = (g_get_monotonic_time() - turn->start) / G_TIME_SPAN_MILLISECOND;
    if (milliseconds < CROWDED_REQUEST_MILLISECONDS)
        return true;
    if (!turn->is_long && (milliseconds >= LONG_REQUEST_MILLISECONDS || long_turns == MAX_LONG_REQUESTS) &&
        !take_long_place(turn, error))
        return false;
    int seconds = *turn->is_streaming ? MAX_STREAM_SECONDS : MAX_REQUEST_SECONDS;
    return milliseconds / 1000 < seconds ||
           raise_error(error, ERROR_INVALID, "the request took over %d seconds; narrow it with project, path or depth",
                       seconds);
}

int64_t turn_end(Turn *turn)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    g_queue_unlink(&running, &turn->link);
    long_turns -= turn->is_long;
    turn->is_long = false;
    return g_get_monotonic_time() - atomic_exchange(&turn->start, 0);
}

int turns_long(void)
{
    return long_turns;
}
