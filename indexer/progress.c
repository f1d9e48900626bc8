#include "indexer/progress.h"

#include <stdbool.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define WIPE_LINE "\r\033[K"

enum {
    BAR_INTERVAL = 100 * G_TIME_SPAN_MILLISECOND,
    PLAIN_INTERVAL = 5 * G_TIME_SPAN_SECOND,
    DEFAULT_COLUMNS = 80,
    WIDEST_BAR = 30,
    ROOM_FOR_FIGURES = 40,
};

struct Progress {
    FILE *stream;
    char *label;
    bool has_bar;
    gint64 started, due;
};

Progress *progress_new(FILE *stream, const char *label)
{
    Progress *progress = g_new0(Progress, 1);
    progress->stream = stream;
    progress->label = g_strdup(label);
    progress->has_bar = isatty(fileno(stream)) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
    progress->started = g_get_monotonic_time();
    progress->due = progress->started + (progress->has_bar ? 0 : PLAIN_INTERVAL);
    return progress;
}

static void append_duration(GString *line, unsigned seconds)
{
    if (seconds >= 3600)
        g_string_append_printf(line, "%u h %u min", seconds / 3600, seconds / 60 % 60);
    else if (seconds >= 60)
        g_string_append_printf(line, "%u min %u s", seconds / 60, seconds % 60);
    else
        g_string_append_printf(line, "%u s", seconds);
}

char *progress_line(const char *label, unsigned done, unsigned total, double share, double seconds, unsigned columns)
{
    GString *line = g_string_new(label);

    int width = MIN((int)columns - (int)line->len - ROOM_FOR_FIGURES, WIDEST_BAR);
    if (width > 0) {
        g_string_append(line, " [");
        for (int i = 0; i < width; i++)
            g_string_append_c(line, i < (int)(share * width) ? '#' : '-');
        g_string_append_c(line, ']');
    }
    g_string_append_printf(line, " %u/%u", done, total);
    if (share > 0 && done < total && seconds >= 1) {
        g_string_append(line, ", ");
        append_duration(line, (unsigned)(seconds * (1 - share) / share + 0.5));
        g_string_append(line, " left");
    }
    if (columns)
        g_string_truncate(line, columns - 1); /* a line that wraps cannot be redrawn */
    return g_string_free(line, false);
}

static unsigned terminal_columns(FILE *stream)
{
    struct winsize size;
    return ioctl(fileno(stream), TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : DEFAULT_COLUMNS;
}

void progress_update(Progress *progress, unsigned done, unsigned total, double share)
{
    gint64 now = g_get_monotonic_time();
    if (now < progress->due)
        return;
    progress->due = now + (progress->has_bar ? BAR_INTERVAL : PLAIN_INTERVAL);
    double seconds = (double)(now - progress->started) / G_TIME_SPAN_SECOND;
    unsigned columns = progress->has_bar ? terminal_columns(progress->stream) : 0;
    g_autofree char *line = progress_line(progress->label, done, total, share, seconds, columns);
    fprintf(progress->stream, progress->has_bar ? WIPE_LINE "%s" : "%s\n", line);
    fflush(progress->stream);
}

void progress_free(Progress *progress)
{
    if (progress->has_bar) {
        fputs(WIPE_LINE, progress->stream);
        fflush(progress->stream);
    }
    g_free(progress->label);
    g_free(progress);
}
