#include "indexer/watch.h"

#include "common/error.h"
#include "common/printable.h"
#include "common/scope.h"

#include <errno.h>
#include <sys/inotify.h>
#include <unistd.h>

/* A checkout or a save is many events. A run waits for them to pause, but not for ever. */
#define QUIET_MILLISECONDS 150
#define MAX_DELAY_MILLISECONDS 3000
/* For what no event tells: a network file system, a new system header, the expiry of old snapshots. */
#define RECHECK_MILLISECONDS 60000
/* After a failure. It doubles up to that. */
#define RETRY_MILLISECONDS 1000

#define EVENTS (IN_MODIFY | IN_ATTRIB | IN_CREATE | IN_DELETE | IN_MOVE | IN_DELETE_SELF | IN_MOVE_SELF)

typedef struct {
    int descriptor;
    int newest; /* watches are numbered upwards */
    bool is_full;
    GCancellable *cancellable;
} Watch;

/* Whether any is new, and so may have changed unseen since the run read it. */
static bool add_directories(Watch *watch, const GPtrArray *directories)
{
    int newest = watch->newest;
    for (guint i = 0; i < directories->len; i++) {
        int number = inotify_add_watch(watch->descriptor, directories->pdata[i], EVENTS | IN_ONLYDIR);
        if (number < 0 && errno == ENOSPC && !watch->is_full) {
            watch->is_full = true;
            print_line(stderr, "Some directories are checked only once a minute; raise fs.inotify.max_user_watches.");
        }
        watch->newest = MAX(watch->newest, number);
    }
    return watch->newest > newest;
}

/* Whether any of the events that wait is more than a run's own temporary directory. What else they say does not matter,
 * since a run finds out for itself. */
static bool drain_events(const Watch *watch)
{
    bool has_news = false;
    _Alignas(struct inotify_event) char events[1 << 14];
    for (ssize_t size; (size = read(watch->descriptor, events, sizeof events)) > 0;)
        for (const char *next = events; next < events + size;) {
            const struct inotify_event *event = (const struct inotify_event *)next;
            has_news |= event->len == 0 || !g_str_has_prefix(event->name, SCRATCH_PREFIX);
            next += sizeof *event + event->len;
        }
    return has_news;
}

/* Whether one came within that time. */
static bool await_event(const Watch *watch, int milliseconds)
{
    int64_t end = g_get_monotonic_time() + milliseconds * G_TIME_SPAN_MILLISECOND;
    for (int64_t left; !g_cancellable_is_cancelled(watch->cancellable) && (left = end - g_get_monotonic_time()) > 0;) {
        GPollFD sources[] = {{watch->descriptor, G_IO_IN, 0}, {g_cancellable_get_fd(watch->cancellable), G_IO_IN, 0}};
        g_poll(sources, G_N_ELEMENTS(sources), (int)(left / G_TIME_SPAN_MILLISECOND) + 1);
        g_cancellable_release_fd(watch->cancellable);
        if (drain_events(watch))
            return true;
    }
    return false;
}

static void await_change(const Watch *watch, int milliseconds)
{
    if (!await_event(watch, milliseconds))
        return;
    int64_t deadline = g_get_monotonic_time() + MAX_DELAY_MILLISECONDS * G_TIME_SPAN_MILLISECOND;
    while (g_get_monotonic_time() < deadline && await_event(watch, QUIET_MILLISECONDS))
        continue;
}

bool watch_run(const IndexOptions *options, const char *database, GCancellable *cancellable, GError **error)
{
    Watch watch = {.descriptor = inotify_init1(IN_NONBLOCK | IN_CLOEXEC), .cancellable = cancellable};
    if (watch.descriptor < 0)
        return raise_error(error, ERROR_FAILED, "cannot watch %s: %s", options->directory, g_strerror(errno));
    IndexOptions repeat = *options;
    repeat.is_repeat = true;
    repeat.full = repeat.is_default = false;
    /* The project remembers these, and another run may change them. */
    repeat.excludes = NULL;
    repeat.compdb = repeat.encoding = NULL;
    print_line(stdout, "Watching %s until Ctrl-C.", options->directory);

    g_autofree char *reported = NULL;
    for (int retry = RETRY_MILLISECONDS; !g_cancellable_is_cancelled(cancellable);) {
        g_auto(IndexOutcome) outcome = {0};
        g_autoptr(GError) problem = NULL;
        if (index_run(&repeat, database, cancellable, &outcome, &problem)) {
            g_clear_pointer(&reported, g_free);
            retry = RETRY_MILLISECONDS;
            if (!add_directories(&watch, outcome.directories))
                await_change(&watch, RECHECK_MILLISECONDS);
        } else if (!g_cancellable_is_cancelled(cancellable)) {
            if (g_strcmp0(problem->message, reported) != 0)
                print_line(stderr, "The index stays as it was: %s", problem->message);
            g_free(reported);
            reported = g_strdup(problem->message);
            await_change(&watch, retry);
            retry = MIN(2 * retry, RECHECK_MILLISECONDS);
        }
    }
    close(watch.descriptor);
    return true;
}
