/* refdex-parse PROJECT ROOT BUILD_DIRECTORY ENCODING [EXCLUDE]...: the indexer's worker, which takes jobs on a socket.
 */
#include "indexer/clang/cursors.h"
#include "indexer/clang/pages.h"
#include "indexer/clang/worker.h"

#include <dlfcn.h>
#include <gio/gunixinputstream.h>
#include <gio/gunixoutputstream.h>
#include <pthread.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>

/* Both clang and the walk recurse as deep as an expression nests. Only the part in use takes memory. */
#define STACK_BYTES ((size_t)1 << 30)

typedef struct {
    Worker *worker;
    GOutputStream *output;
    bool has_huge_pages;
} Service;

static bool answer(const Job *job, void *context)
{
    Service *service = context;
    /* It saves a twentieth of the time, but copies the code, which a short run would not earn back. */
    if (!service->has_huge_pages && clock() > CLOCKS_PER_SEC) {
        use_huge_pages_for(clang_getClangVersion);
        service->has_huge_pages = true;
    }
    g_auto(Outcome) outcome;
    worker_run(service->worker, job, &outcome);
    return outcome_send(service->output, &outcome);
}

static void *serve(void *scope)
{
    g_autoptr(Worker) worker = worker_new(scope);
    g_autoptr(GInputStream) input = g_unix_input_stream_new(WORKER_FD, false);
    g_autoptr(GOutputStream) output = g_unix_output_stream_new(WORKER_FD, false);
    Service service = {worker, .output = output};
    for (bool is_open = g_output_stream_write(output, "", 1, NULL, NULL) == 1; is_open;)
        is_open = job_receive(input, answer, &service);
    return NULL;
}

int main(int count, char **arguments)
{
    Dl_info library;
    if (count == 2 && g_str_equal(arguments[1], "--library") && dladdr(clang_getClangVersion, &library)) {
        g_auto(CXString) version = clang_getClangVersion();
        return printf("%s\n%s\n", cx_text(version), library.dli_fname) < 0;
    }
    if (count < 5) {
        g_printerr("refdex-parse is started by `refdex index`\n");
        return 2;
    }
    /* The indexer decides when a worker ends, also after Ctrl-C, and no worker outlives it. */
    (void)signal(SIGINT, SIG_IGN);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    g_setenv("LIBCLANG_NOTHREADS", "1", true);
    g_setenv("LIBCLANG_DISABLE_CRASH_RECOVERY", "1", true);

    Scope scope = {arguments[2], *arguments[3] ? arguments[3] : NULL, arguments + 5, arguments[1],
                   *arguments[4] ? arguments[4] : NULL};
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    return pthread_create(&thread, &attributes, serve, &scope) != 0 || pthread_join(thread, NULL) != 0;
}
