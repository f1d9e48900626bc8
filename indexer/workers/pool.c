#include "indexer/workers/pool.h"

#include "common/error.h"

#include <fcntl.h>
#include <gio/gunixinputstream.h>
#include <gio/gunixoutputstream.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#define WATCH_MILLISECONDS 50
/* An idle worker that holds more than this is replaced, so that one large unit does not raise the floor for the rest.
 */
#define IDLE_MEGABYTES 700

typedef struct {
    GSubprocess *process; /* NULL if not running */
    GInputStream *input;
    GOutputStream *output;
    int looks; /* its log; 0 until it first starts */
    void *tag; /* NULL if idle */
    gint64 deadline;
} Worker;

struct Pool {
    const ParseRequest *request;
    Worker *workers;
    unsigned busy;
};

Pool *pool_new(const ParseRequest *request)
{
    Pool *pool = g_new(Pool, 1);
    *pool = (Pool){request, g_new0(Worker, request->jobs), 0};
    return pool;
}

/* Returns the signal that ended it, or 0. */
static int worker_stop(Worker *worker, bool is_dying)
{
    if (!is_dying)
        g_subprocess_force_exit(worker->process);
    g_clear_object(&worker->output);
    g_clear_object(&worker->input);
    g_subprocess_wait(worker->process, NULL, NULL);
    int signal = g_subprocess_get_if_signaled(worker->process) ? g_subprocess_get_term_sig(worker->process) : 0;
    g_clear_object(&worker->process);
    return signal;
}

void pool_free(Pool *pool)
{
    for (unsigned i = 0; i < pool->request->jobs; i++) {
        if (pool->workers[i].process)
            worker_stop(&pool->workers[i], false);
        if (pool->workers[i].looks > 0)
            close(pool->workers[i].looks);
    }
    g_free(pool->workers);
    g_free(pool);
}

bool pool_has_room(const Pool *pool)
{
    return pool->busy < pool->request->jobs;
}

bool pool_is_idle(const Pool *pool)
{
    return pool->busy == 0;
}

char *worker_program(void)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *directory = g_path_get_dirname(self ? self : "");
    return g_build_filename(directory, "refdex-parse", NULL);
}

static bool raise_no_start(const char *program, GError **error)
{
    return raise_error(error, ERROR_FAILED, "%s does not start; run it to see why", program);
}

GStrv worker_library(GError **error)
{
    g_autofree char *program = worker_program();
    g_autoptr(GSubprocess) process = g_subprocess_new(
        G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_SILENCE, error, program, "--library", NULL);
    g_autofree char *output = NULL;
    if (!process || !g_subprocess_communicate_utf8(process, NULL, NULL, &output, NULL, error))
        return NULL;
    g_auto(GStrv) lines = g_strsplit(output, "\n", 0);
    return g_strv_length(lines) >= 2 || raise_no_start(program, error) ? g_steal_pointer(&lines) : NULL;
}

static GStrv worker_command(const Scope *scope)
{
    g_autofree char *program = worker_program();
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_strv_builder_add_many(command, program, scope->project, scope->root, scope->build ? scope->build : "",
                            scope->encoding ? scope->encoding : "", NULL);
    g_strv_builder_addv(command, (const char **)scope->excludes);
    return g_strv_builder_end(command);
}

static bool worker_start(Worker *worker, const Scope *scope, GError **error)
{
    g_auto(GStrv) command = worker_command(scope);
    if (worker->looks <= 0)
        worker->looks = memfd_create("looks", MFD_CLOEXEC);
    int ends[2];
    if (worker->looks < 0 || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return raise_error(error, ERROR_FAILED, "cannot start a worker: %s", g_strerror(errno));
    g_autoptr(GInputStream) input = g_unix_input_stream_new(ends[0], true);

    /* What clang prints can quote any file, and says nothing that the diagnostics do not. */
    g_autoptr(GSubprocessLauncher) launcher =
        g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_SILENCE | G_SUBPROCESS_FLAGS_STDERR_SILENCE);
    g_subprocess_launcher_take_fd(launcher, ends[1], WORKER_FD);
    g_subprocess_launcher_take_fd(launcher, fcntl(worker->looks, F_DUPFD_CLOEXEC, 0), LOOKS_FD);
    /* Clang would look at it, and each parse would depend on where refdex was started. */
    g_subprocess_launcher_unsetenv(launcher, "PWD");
    /* The allocator keeps what one unit freed for the next, in huge pages; this saves most page faults. */
    g_subprocess_launcher_setenv(launcher, "G_SLICE", "always-malloc", true);
    g_subprocess_launcher_setenv(launcher, "MIMALLOC_LARGE_OS_PAGES", "1", false);
    g_subprocess_launcher_setenv(launcher, "MIMALLOC_ALLOW_DECOMMIT", "0", false);
    worker->process = g_subprocess_launcher_spawnv(launcher, (const char *const *)command, error);
    if (!worker->process)
        return false;
    worker->input = g_steal_pointer(&input);
    worker->output = g_unix_output_stream_new(ends[0], false);
    g_subprocess_launcher_close(launcher);

    /* A worker that cannot start, for want of a library, must not pass for a unit that crashed. */
    char ready;
    if (g_input_stream_read(worker->input, &ready, 1, NULL, NULL) == 1)
        return true;
    worker_stop(worker, true);
    return raise_no_start(command[0], error);
}

bool pool_start(Pool *pool, const Job *job, void *tag, GError **error)
{
    Worker *worker = NULL;
    for (unsigned i = 0; i < pool->request->jobs; i++)
        if (!pool->workers[i].tag && (!worker || !worker->process))
            worker = &pool->workers[i];
    g_assert(worker);
    if (!worker->process && !worker_start(worker, pool->request->scope, error))
        return false;
    job_send(worker->output, job); /* if the worker has died, pool_wait finds out */
    worker->tag = tag;
    worker->deadline = g_get_monotonic_time() + (gint64)pool->request->limits.seconds * G_USEC_PER_SEC;
    pool->busy++;
    return true;
}

static uint64_t resident_megabytes(const Worker *worker)
{
    const char *id = g_subprocess_get_identifier(worker->process);
    g_autofree char *path = g_strdup_printf("/proc/%s/statm", id ? id : "0");
    g_autofree char *text = NULL;
    const char *resident = g_file_get_contents(path, &text, NULL, NULL) ? strchr(text, ' ') : NULL;
    return resident ? g_ascii_strtoull(resident, NULL, 10) * getpagesize() >> 20 : 0;
}

static char *passed_limit(const Pool *pool, const Worker *worker)
{
    if (g_get_monotonic_time() > worker->deadline)
        return g_strdup_printf("stopped after %u seconds (--unit-seconds)", pool->request->limits.seconds);
    if (resident_megabytes(worker) > pool->request->limits.megabytes)
        return g_strdup_printf("stopped at %u MB of memory (--unit-megabytes)", pool->request->limits.megabytes);
    return NULL;
}

/* Takes what the worker has logged, and has it write from the start again. NULL if that fails. */
static GBytes *take_log(const Worker *worker)
{
    off_t size = lseek(worker->looks, 0, SEEK_CUR);
    g_autofree char *log = size < 0 ? NULL : g_malloc(size + 1);
    bool is_read = log && pread(worker->looks, log, size, 0) == size;
    return lseek(worker->looks, 0, SEEK_SET) == 0 && is_read ? g_bytes_new_take(g_steal_pointer(&log), size) : NULL;
}

static void collect(const Pool *pool, Worker *worker, Outcome *outcome)
{
    if (outcome_receive(worker->input, outcome)) {
        if (resident_megabytes(worker) > MIN(IDLE_MEGABYTES, pool->request->limits.megabytes * 3 / 4))
            worker_stop(worker, false);
        outcome->unit->log = take_log(worker);
        return;
    }
    int signal = worker_stop(worker, true);
    outcome->unit = unit_new();
    outcome->unit->failure = signal ? g_strdup_printf("the parser crashed (%s)", g_strsignal(signal))
                                    : g_strdup("the parser crashed (it exited)");
    /* What came from outside, such as a want of memory, says nothing about the next try. */
    g_autoptr(GBytes) log = take_log(worker);
    if (signal == SIGSEGV || signal == SIGILL || signal == SIGTRAP)
        outcome->unit->log = g_steal_pointer(&log);
}

void *pool_wait(Pool *pool, Outcome *outcome, GError **error)
{
    unsigned count = pool->request->jobs;
    g_autofree GPollFD *watched = g_new0(GPollFD, count);
    for (unsigned i = 0; i < count; i++) {
        const Worker *worker = &pool->workers[i];
        watched[i] =
            (GPollFD){worker->tag ? g_unix_input_stream_get_fd(G_UNIX_INPUT_STREAM(worker->input)) : -1, G_IO_IN, 0};
    }
    for (;;) {
        g_poll(watched, count, WATCH_MILLISECONDS);
        if (g_cancellable_set_error_if_cancelled(pool->request->cancellable, error))
            return NULL;
        for (unsigned i = 0; i < count; i++) {
            Worker *worker = &pool->workers[i];
            char *limit = worker->tag && !watched[i].revents ? passed_limit(pool, worker) : NULL;
            if (!limit && !watched[i].revents)
                continue;
            *outcome = (Outcome){0};

            if (limit) {
                worker_stop(worker, false);
                outcome->unit = unit_new();
                outcome->unit->failure = limit;
                outcome->unit->limits = limits_hash(pool->request->limits);
                outcome->unit->log = take_log(worker);
            } else {
                collect(pool, worker, outcome);
            }
            pool->busy--;
            return g_steal_pointer(&worker->tag);
        }
    }
}
