#include "cli/subcommands.h"
#include "cli/web.h"
#include "common/printable.h"

#include <fcntl.h>
#include <glib-unix.h>
#include <locale.h>

enum { EXIT_USAGE = 2, EXIT_SIGNALLED = 128 };

static const Subcommand subcommands[] = {
    {"up", OPERAND_OPTIONAL_DIRECTORY, true, "Index DIR if it is given, then serve the HTTP API until stopped", run_up},
    {"index", OPERAND_DIRECTORY, false, "Index a C or C++ source tree", run_index},
    {"status", OPERAND_NONE, false, "List the projects, their versions and sizes, and units with errors", run_status},
    {"drop", OPERAND_PROJECT, false, "Delete a project, or one version of it, from the index", run_drop},
    {"token", OPERAND_ACTION, false, "Manage bearer tokens; with the first one, every request needs one", run_token},
    {"user", OPERAND_ACTION, false, "Manage what the users of a --trusted-proxy may see", run_user},
};

static GCancellable *interruption;
static int received_signal;

static void print_help(FILE *stream)
{
    fputs("Usage: refdex COMMAND [OPTION...]\n\nCode search for C and C++, as the compiler sees it.\n\n", stream);
    for (size_t i = 0; i < G_N_ELEMENTS(subcommands); i++) {
        g_autofree char *usage = subcommand_usage(&subcommands[i]);
        fprintf(stream, "  %-30s%s\n", usage, subcommands[i].summary);
    }
    fputs("\n`refdex COMMAND --help` lists a command's options, and `refdex --version` names the release.\n", stream);
}

static gboolean on_signal(gpointer number)
{
    g_atomic_int_set(&received_signal, GPOINTER_TO_INT(number));
    g_cancellable_cancel(interruption);
    return G_SOURCE_CONTINUE;
}

static bool has_terminal(void)
{
    int terminal = open("/dev/tty", O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    return terminal >= 0 && close(terminal) == 0;
}

/* For a server, SIGHUP asks for a reload, unless it says that the terminal has gone. */
static gboolean on_hangup(gpointer ends_with_terminal)
{
    if (ends_with_terminal && !has_terminal())
        return on_signal(GINT_TO_POINTER(SIGHUP));
    web_ask_reload();
    return G_SOURCE_CONTINUE;
}

static void on(int number, GSourceFunc callback, gpointer data, GMainContext *context)
{
    g_autoptr(GSource) source = g_unix_signal_source_new(number);
    g_source_set_callback(source, callback, data, NULL);
    g_source_attach(source, context);
}

static gpointer dispatch_signals(gpointer context)
{
    for (;;)
        g_main_context_iteration(context, true);
    return NULL;
}

/* On a thread of their own, since the main one may be busy for minutes. */
static void watch_signals(bool serves)
{
    interruption = g_cancellable_new();
    GMainContext *context = g_main_context_new();
    bool is_under_nohup = signal(SIGHUP, SIG_IGN) == SIG_IGN;
    on(SIGINT, on_signal, GINT_TO_POINTER(SIGINT), context);
    on(SIGTERM, on_signal, GINT_TO_POINTER(SIGTERM), context);
    if (serves)
        on(SIGHUP, on_hangup, GINT_TO_POINTER(!is_under_nohup && has_terminal()), context);
    else if (!is_under_nohup)
        on(SIGHUP, on_signal, GINT_TO_POINTER(SIGHUP), context);
    signal(SIGPIPE, SIG_IGN);
    g_thread_unref(g_thread_new("signals", dispatch_signals, context));
}

/* A closed standard stream would have its number taken by some socket or lock. */
static void fill_standard_streams(void)
{
    int descriptor = 0;
    while ((descriptor = open("/dev/null", O_RDWR)) >= 0 && descriptor <= STDERR_FILENO)
        continue;
    if (descriptor >= 0)
        close(descriptor);
}

static int run(const Subcommand *subcommand, char **arguments)
{
    g_auto(Options) options = {0};
    g_autoptr(GError) error = NULL;
    if (!options_parse(&options, subcommand, arguments, &error)) {
        print_line(stderr, "refdex: %s", error->message);
        return EXIT_USAGE;
    }
    watch_signals(subcommand->serves);
    if (subcommand->run(&options, interruption, &error))
        return EXIT_SUCCESS;
    int number = g_atomic_int_get(&received_signal);
    print_line(stderr, "refdex: %s", number ? "interrupted" : g_strchomp(error->message));
    return number ? EXIT_SIGNALLED + number : EXIT_FAILURE;
}

int main(int argc, char **argv)
{
    fill_standard_streams();
    setlocale(LC_CTYPE, "C.UTF-8");
    setvbuf(stdout, NULL, _IOLBF, 0);
    if (argc < 2) {
        print_help(stderr);
        return EXIT_USAGE;
    }
    if (g_strv_contains((const char *const[]){"--help", "-h", "help", NULL}, argv[1])) {
        print_help(stdout);
        return EXIT_SUCCESS;
    }
    if (g_str_equal(argv[1], "--version")) {
        puts("refdex " REFDEX_VERSION);
        return EXIT_SUCCESS;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(subcommands); i++)
        if (g_str_equal(argv[1], subcommands[i].name))
            return run(&subcommands[i], argv + 1);
    print_line(stderr, "refdex: unknown command '%s'; see refdex --help", argv[1]);
    return EXIT_USAGE;
}
