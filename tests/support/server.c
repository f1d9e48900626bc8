/* Runs refdex and other programs. GSubprocess would start a thread, which the forks for the tests would lack. */
#include "tests/support/service.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>

enum { POLL_INTERVAL = 10 * G_TIME_SPAN_MILLISECOND, START_TIMEOUT = 2 * G_TIME_SPAN_MINUTE };

static Server *shared;

static int status_of(int wait_status)
{
    return WIFEXITED(wait_status) ? WEXITSTATUS(wait_status) : 128 + WTERMSIG(wait_status);
}

/* Check kills a test's whole process group, which would give a server no time to end its own. */
static void end_with_parent(gpointer unused G_GNUC_UNUSED)
{
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
}

Run run(const char *const *arguments)
{
    char *out = NULL, *err = NULL;
    int status = 0;
    g_autoptr(GError) error = NULL;
    g_spawn_sync(NULL, (char **)arguments, NULL, G_SPAWN_SEARCH_PATH, end_with_parent, NULL, &out, &err, &status,
                 &error);
    assert_no_error(error);
    ck_assert_msg(!has_sanitizer_report(err), "%.3000s", err);
    return (Run){status_of(status), keep(out, g_free), keep(err, g_free)};
}

GPid start(const char *const *arguments, const char *output)
{
    GPid pid = 0;
    int file = open(output, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0644);
    g_autoptr(GError) error = NULL;
    if (!g_spawn_async_with_fds(NULL, (char **)arguments, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD,
                                end_with_parent, NULL, &pid, -1, file, file, &error))
        g_error("%s", error->message);
    close(file);
    return pid;
}

int wait_for(GPid pid)
{
    int status = 0;
    return waitpid(pid, &status, 0) == pid ? status_of(status) : -1;
}

const char *read_file(const char *path)
{
    char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? keep(text, g_free) : "";
}

bool has_sanitizer_report(const char *output)
{
    /* A signal has its name in capitals; some tests crash a worker on purpose. */
    return g_regex_match_simple("SUMMARY: AddressSanitizer: [a-z0-9]|: runtime error: ", output, G_REGEX_RAW, 0);
}

static char *await_url(const Server *server)
{
    gint64 deadline = g_get_monotonic_time() + START_TIMEOUT;
    while (g_get_monotonic_time() < deadline && waitpid(server->pid, NULL, WNOHANG) == 0) {
        const char *output = read_file(server->output), *url = strstr(output, "Serving on ");
        if (url && strstr(url, "curl ")) {
            url += strlen("Serving on ");
            return g_strndup(url, strcspn(url, " "));
        }
        g_usleep(POLL_INTERVAL);
    }
    return NULL;
}

static Server *launch(const char *const *command, const char *state)
{
    static int count;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)command);
    g_strv_builder_add_many(builder, "--state", state, NULL);
    if (!g_strv_contains(command, "--listen"))
        g_strv_builder_add_many(builder, "--listen", "127.0.0.1:0", NULL);
    g_auto(GStrv) arguments = g_strv_builder_end(builder);

    Server *server = g_new0(Server, 1);
    server->state = g_strdup(state);
    server->database = g_strdup_printf("host=%s/postgresql/socket port=5432 dbname=refdex user=refdex", state);
    server->output = g_strdup_printf("%s/server-%d-%d", run_directory(), getpid(), count++);
    server->pid = start((const char *const *)arguments, server->output);
    server->url = await_url(server);
    return server;
}

Server *server_start(const char *const *command, const char *state)
{
    Server *server = launch(command, state);
    ck_assert_msg(server->url, "refdex up failed: %.3000s", read_file(server->output));
    return server;
}

int server_stop(Server *server, int signal)
{
    kill(server->pid, signal);
    int status = wait_for(server->pid);
    if (has_sanitizer_report(read_file(server->output))) {
        fputs(read_file(server->output), stderr);
        status = -1;
    }
    g_free(server->state);
    g_free(server->url);
    g_free(server->database);
    g_free(server->output);
    g_free(server);
    return status;
}

bool shared_server_start(void)
{
    shared = launch(ARGUMENTS(REFDEX, "up"), text_of("%s/state", run_directory()));
    if (!shared->url)
        fprintf(stderr, "refdex up failed: %s", read_file(shared->output));
    return shared->url != NULL;
}

int shared_server_stop(void)
{
    return server_stop(g_steal_pointer(&shared), SIGTERM);
}

const Server *shared_server(void)
{
    ck_assert_msg(shared && shared->url, "there is no shared server; only tests/service/ has one");
    return shared;
}

const char *project(void)
{
    return strrchr(scratch(), '/') + 1;
}

static Run run_refdex(const char *const *first, const char *argument, va_list more)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)first);
    for (; argument; argument = va_arg(more, const char *))
        g_strv_builder_add(builder, argument);
    g_strv_builder_add_many(builder, "--state", shared_server()->state, NULL);
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    return run((const char *const *)arguments);
}

Run refdex(const char *argument, ...)
{
    va_list more;
    va_start(more, argument);
    Run done = run_refdex(ARGUMENTS(REFDEX), argument, more);
    va_end(more);
    return done;
}

Run index_tree(const char *option, ...)
{
    va_list more;
    va_start(more, option);
    Run done = run_refdex(ARGUMENTS(REFDEX, "index", scratch_path("tree"), "--project", project()), option, more);
    va_end(more);
    ck_assert_msg(done.status == 0, "index exited with %d: %.3000s", done.status, done.err);
    return done;
}

void write_commands(const char *command, ...)
{
    json_auto_t *entries = json_array();
    va_list more;
    va_start(more, command);
    for (; command; command = va_arg(more, const char *)) {
        g_auto(GStrv) words = NULL;
        int count = 0;
        ck_assert(g_shell_parse_argv(command, &count, &words, NULL));
        json_array_append_new(entries, json_pack("{ssssss}", "directory", scratch_path("tree"), "file",
                                                 words[count - 1], "command", command));
    }
    va_end(more);
    write_file("tree/compile_commands.json", keep(json_dumps(entries, 0), free));
}
