#include "api/http/turn.h"
#include "common/error.h"
#include "tests/support/test.h"

/* The error code that a turn of this age gets, or -1. */
static int verdict_at(Turn *turn, int64_t milliseconds)
{
    g_autoptr(GError) error = NULL;
    turn->start = g_get_monotonic_time() - milliseconds * G_TIME_SPAN_MILLISECOND;
    return turn_may_go_on(turn, &error) ? -1 : error->code;
}

TEST(a_long_request_is_shed_while_every_place_is_taken)
{
    bool is_streaming = false;
    Turn turns[MAX_LONG_REQUESTS + 1] = {0}, *last = &turns[MAX_LONG_REQUESTS];
    for (Turn *turn = turns; turn <= last; turn++) {
        turn_begin(turn, 0, &is_streaming, NULL);
        ck_assert_int_eq(verdict_at(turn, LONG_REQUEST_MILLISECONDS), turn < last ? -1 : ERROR_BUSY);
    }
    ck_assert_int_eq(verdict_at(last, CROWDED_REQUEST_MILLISECONDS), ERROR_BUSY);
    ck_assert_int_eq(verdict_at(last, -LONG_REQUEST_MILLISECONDS), -1);
    turn_end(turns);
    ck_assert_int_eq(verdict_at(last, LONG_REQUEST_MILLISECONDS), -1);
}

TEST(a_request_has_a_time_limit_and_a_stream_a_longer_one)
{
    bool is_streaming = false;
    Turn turn = {0};
    turn_begin(&turn, 0, &is_streaming, NULL);
    ck_assert_int_eq(verdict_at(&turn, MAX_REQUEST_SECONDS * 1000L), ERROR_INVALID);
    is_streaming = true;
    ck_assert_int_eq(verdict_at(&turn, MAX_REQUEST_SECONDS * 1000L), -1);
    ck_assert_int_eq(verdict_at(&turn, MAX_STREAM_SECONDS * 1000L), ERROR_INVALID);
}

TEST(one_client_has_only_its_share_of_slow_and_long_requests)
{
    bool is_streaming = false;
    Turn turns[CLIENT_SHARE + 1] = {0}, *last = &turns[CLIENT_SHARE], next = {0}, other = {0};
    for (Turn *turn = turns; turn <= last; turn++)
        ck_assert(turn_begin(turn, 1, &is_streaming, NULL));
    for (Turn *turn = turns; turn <= last; turn++)
        ck_assert_int_eq(verdict_at(turn, LONG_REQUEST_MILLISECONDS), turn < last ? -1 : ERROR_BUSY);
    turn_end(last);
    ck_assert(!turn_begin(&next, 1, &is_streaming, NULL));
    turn_end(&next);
    ck_assert(turn_begin(&other, 2, &is_streaming, NULL));
    ck_assert_int_eq(verdict_at(&other, LONG_REQUEST_MILLISECONDS), -1);
    turn_end(turns);
    ck_assert(turn_begin(&next, 1, &is_streaming, NULL));
}
