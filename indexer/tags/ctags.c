#include "indexer/tags/ctags.h"

#include "common/error.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gunixinputstream.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#define TEXT_FD 3
#define MEMORY_MAX_BYTES (1u << 30)
#define OUTPUT_MAX_BYTES (256u << 20)
#define READ_BYTES (64u << 10)

/* As a filter it answers each file name with that file's tags and an empty line. The lexer finds C's macros. */
static const char *const command[] = {
    CTAGS_PROGRAM,    "--quiet",       "--options=NONE",        "--filter",      "--filter-terminator=\n", "--sort=no",
    "--excmd=number", "--fields=KZse", "--extras=-{subparser}", "--kinds-C=-dh", "--kinds-C++=-dh",        NULL};

struct Ctags {
    const char *scratch;
    unsigned seconds;
    GCancellable *cancellable;
    GSubprocess *process;
    int text; /* the file in memory that the process has as TEXT_FD */
    GString *output;
    GArray *tags;
};

Ctags *ctags_new(const char *scratch, unsigned seconds, GCancellable *cancellable)
{
    Ctags *ctags = g_new(Ctags, 1);
    *ctags =
        (Ctags){scratch, seconds, cancellable, NULL, -1, g_string_new(NULL), g_array_new(false, false, sizeof(Tag))};
    return ctags;
}

static void stop(Ctags *ctags)
{
    if (ctags->process) {
        g_subprocess_force_exit(ctags->process);
        g_subprocess_wait(ctags->process, NULL, NULL);
        g_clear_object(&ctags->process);
    }
    if (ctags->text >= 0)
        close(ctags->text);
    ctags->text = -1;
}

void ctags_free(Ctags *ctags)
{
    stop(ctags);
    g_string_free(ctags->output, true);
    g_array_unref(ctags->tags);
    g_free(ctags);
}

static void limit_child(void *data G_GNUC_UNUSED)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    setrlimit(RLIMIT_DATA, &(struct rlimit){MEMORY_MAX_BYTES, MEMORY_MAX_BYTES});
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){OUTPUT_MAX_BYTES, OUTPUT_MAX_BYTES});
}

static bool start(Ctags *ctags, GError **error)
{
    ctags->text = memfd_create("text", MFD_CLOEXEC);
    int copy = ctags->text < 0 ? -1 : fcntl(ctags->text, F_DUPFD_CLOEXEC, 0);
    if (copy < 0)
        return raise_error(error, ERROR_FAILED, "cannot make a file for Universal Ctags: %s", g_strerror(errno));
    g_autoptr(GSubprocessLauncher) launcher = g_subprocess_launcher_new(
        G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_SILENCE);
    g_subprocess_launcher_take_fd(launcher, copy, TEXT_FD);
    g_subprocess_launcher_setenv(launcher, "LC_ALL", "C", true);
    g_subprocess_launcher_setenv(launcher, "TMPDIR", ctags->scratch, true);
    g_subprocess_launcher_set_child_setup(launcher, limit_child, NULL, NULL);
    ctags->process = g_subprocess_launcher_spawnv(launcher, command, error);
    if (!ctags->process)
        g_prefix_error(error, "cannot run Universal Ctags: ");
    return ctags->process != NULL;
}

static bool replace_text(int descriptor, const char *text, size_t size, GError **error)
{
    bool is_written = ftruncate(descriptor, (off_t)size) == 0;
    for (size_t done = 0; is_written && done < size;) {
        ssize_t written = TEMP_FAILURE_RETRY(pwrite(descriptor, text + done, size - done, (off_t)done));
        is_written = written > 0;
        done += written;
    }
    return is_written ||
           raise_error(error, ERROR_FAILED, "cannot copy a file for Universal Ctags: %s", g_strerror(errno));
}

static bool is_complete(const GString *output)
{
    return output->len > 0 && output->str[output->len - 1] == '\n' &&
           (output->len == 1 || output->str[output->len - 2] == '\n');
}

/* False if the answer does not come whole and in time. */
static bool ask(Ctags *ctags, const char *parser)
{
    if (!g_output_stream_printf(g_subprocess_get_stdin_pipe(ctags->process), NULL, NULL, NULL,
                                "--language-force=%s\n/proc/self/fd/%d\n", parser, TEXT_FD))
        return false;
    int answer = g_unix_input_stream_get_fd(G_UNIX_INPUT_STREAM(g_subprocess_get_stdout_pipe(ctags->process)));
    GPollFD watched[2] = {{answer, G_IO_IN, 0}};
    bool can_cancel = g_cancellable_make_pollfd(ctags->cancellable, &watched[1]);
    int64_t deadline = g_get_monotonic_time() + (int64_t)ctags->seconds * G_USEC_PER_SEC;
    GString *output = g_string_truncate(ctags->output, 0);
    while (!is_complete(output) && output->len < OUTPUT_MAX_BYTES) {
        int left = (int)MAX(deadline - g_get_monotonic_time(), 0) / 1000;
        int ready = g_poll(watched, 1 + can_cancel, left);
        if (ready < 0 && errno == EINTR)
            continue;
        char buffer[READ_BYTES];
        ssize_t got = ready > 0 && watched[0].revents ? TEMP_FAILURE_RETRY(read(answer, buffer, sizeof buffer)) : 0;
        if (got <= 0)
            break;
        g_string_append_len(output, buffer, got);
    }
    if (can_cancel)
        g_cancellable_release_fd(ctags->cancellable);
    return is_complete(output);
}

/* A line is the name, the file, the line's number, the kind, and `key:value` fields, with tabs between. */
static void parse_line(char *line, GArray *tags)
{
    Tag tag = {.name = strsep(&line, "\t"), .scope_kind = "", .scope = ""};
    strsep(&line, "\t");
    const char *number = strsep(&line, "\t");
    if (!(tag.kind = strsep(&line, "\t")))
        return;
    tag.line = g_ascii_strtoull(number, NULL, 10);
    for (char *value; (value = strsep(&line, "\t"));) {
        const char *key = strsep(&value, ":");
        if (value && g_str_equal(key, "end")) {
            tag.last_line = g_ascii_strtoull(value, NULL, 10);
        } else if (value && g_str_equal(key, "scope")) {
            tag.scope_kind = strsep(&value, ":");
            tag.scope = value ? value : "";
        } else if (g_str_equal(key, "nameref")) {
            return; /* another name for something imported */
        }
    }
    g_array_append_val(tags, tag);
}

bool ctags_read(Ctags *ctags, const char *parser, const char *text, size_t size, const GArray **tags, GError **error)
{
    *tags = NULL;
    if ((!ctags->process && !start(ctags, error)) || !replace_text(ctags->text, text, size, error))
        return false;
    if (!ask(ctags, parser)) {
        stop(ctags);
        return true;
    }
    *tags = g_array_set_size(ctags->tags, 0);
    for (char *rest = ctags->output->str, *line; (line = strsep(&rest, "\n"));)
        parse_line(line, ctags->tags);
    return true;
}
