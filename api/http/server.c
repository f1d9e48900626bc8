#include "api/http/server.h"

#include "api/http/log.h"
#include "api/http/metrics.h"
#include "api/http/route.h"
#include "api/http/turn.h"
#include "api/render/values.h"
#include "common/network.h"

#include <pthread.h>
#include <signal.h>
#include <sys/socket.h>
#include <unistd.h>

#define WAKE_SIGNAL SIGUSR1

enum {
    SHUTDOWN_GRACE_SECONDS = MAX_REQUEST_SECONDS,
    PEER_SECONDS = 60, /* for a read or write over TCP, where nginx's host could vanish unnoticed */
    ACCEPT_RETRY = 100 * G_TIME_SPAN_MILLISECOND,
    /* A thread that has spent a whole tick on one request gets a stand-in, which stays for a while. */
    TICK = 100 * G_TIME_SPAN_MILLISECOND,
    STAND_IN_TIME = 10 * G_TIME_SPAN_SECOND,
};

typedef struct Service Service;

/* The place of one thread. */
typedef struct {
    Service *service;
    int number;
    bool is_taken;
    pthread_t thread;
    atomic_bool is_accepting, has_left;
    Turn turn;
} Seat;

struct Service {
    ServerOptions options;
    Cache *cache;
    Seat *seats;
    int seat_count;
    atomic_int wanted; /* a thread leaves if its number is not below this */
};

static void mask_wake_signal(int how)
{
    sigset_t wake;
    sigemptyset(&wake);
    sigaddset(&wake, WAKE_SIGNAL);
    pthread_sigmask(how, &wake, NULL);
}

/* libfcgi could only be woken from its accept() by a shutdown of the socket, which a successor needs whole. */
static int accept_peer(Seat *seat)
{
    const Service *service = seat->service;
    struct sockaddr_storage address = {0};
    socklen_t size = sizeof address;
    seat->is_accepting = true;
    int peer = accept4(service->options.listener, (struct sockaddr *)&address, &size, SOCK_CLOEXEC);
    seat->is_accepting = false;
    if (peer < 0 && errno != EINTR)
        g_usleep(ACCEPT_RETRY); /* out of descriptors, perhaps */
    if (service->wanted == 0)
        mask_wake_signal(SIG_BLOCK); /* libfcgi does not retry what a signal interrupts */
    if (peer < 0)
        return -1;
    if (!network_admits(service->options.peers, (struct sockaddr *)&address, size)) {
        close(peer);
        return -1;
    }
    if (address.ss_family == AF_UNIX)
        return peer;
    const struct timeval limit = {.tv_sec = PEER_SECONDS};
    setsockopt(peer, SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit);
    setsockopt(peer, SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof limit);
    return peer;
}

/* One request a connection: a thread that waited on a kept one would starve the requests on others. */
static void serve_peer(Seat *seat, Worker *worker, int peer)
{
    FCGX_Request fastcgi;
    FCGX_InitRequest(&fastcgi, -1, FCGI_FAIL_ACCEPT_ON_INTR);
    fastcgi.ipcFd = peer;
    fastcgi.keepConnection = true; /* so libfcgi reads from it, and accepts no other */
    if (FCGX_Accept_r(&fastcgi) == 0) {
        worker->grant = NULL;
        Exchange exchange = exchange_begin(&fastcgi, worker, &seat->service->options.deployment);
        turn_begin(&seat->turn, &exchange.has_started);
        const char *name = route(&exchange);
        int64_t microseconds = turn_end(&seat->turn);
        metrics_count(name, exchange.status, microseconds, exchange.sent_bytes);
        log_exchange(&exchange, microseconds);
    }
    FCGX_Free(&fastcgi, true);
}

static void *serve(void *data)
{
    Seat *seat = data;
    g_autoptr(Database) database = database_new_reader(seat->service->options.database, MAX_REQUEST_SECONDS);
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(Arena) scratch = arena_new();
    Worker worker = {.database = database, .cache = seat->service->cache, .arena = arena, .scratch = scratch};
    ArenaMark empty = arena_mark(arena), empty_scratch = arena_mark(scratch);
    values_use_arena(scratch);
    database_set_gate(database, turn_may_go_on, &seat->turn);

    while (seat->number < seat->service->wanted) {
        int peer = accept_peer(seat);
        if (peer >= 0)
            serve_peer(seat, &worker, peer);
        arena_rewind(scratch, empty_scratch);
        arena_rewind(arena, empty);
    }
    seat->has_left = true;
    return NULL;
}

/* Clears the seats of threads that have left, and fills those that are wanted. Returns how many are taken. */
static int fill_seats(Service *service)
{
    int taken = 0;
    for (Seat *seat = service->seats; seat < service->seats + service->seat_count; seat++) {
        if (seat->is_taken && seat->has_left) {
            pthread_join(seat->thread, NULL);
            seat->is_taken = seat->has_left = false;
        }
        if (!seat->is_taken && seat->number < service->wanted)
            seat->is_taken = pthread_create(&seat->thread, NULL, serve, seat) == 0;
        taken += seat->is_taken;
    }
    return taken;
}

static int count_busy_since(const Service *service, int64_t time)
{
    int count = 0;
    for (int i = 0; i < service->seat_count; i++) {
        int64_t start = service->seats[i].turn.start;
        count += start && start <= time;
    }
    return count;
}

static void keep_seats_until(Service *service, const sigset_t *stops)
{
    int64_t last_needed = 0;
    do {
        int64_t now = g_get_monotonic_time();
        int needed = MIN(service->options.threads + count_busy_since(service, now - TICK), service->seat_count);
        if (needed >= service->wanted || now - last_needed > STAND_IN_TIME) {
            service->wanted = needed;
            last_needed = now;
        }
        metrics_set(GAUGE_THREADS, fill_seats(service));
        metrics_set(GAUGE_BUSY_THREADS, count_busy_since(service, now));
        metrics_set(GAUGE_LONG_REQUESTS, turns_long());
    } while (sigtimedwait(stops, NULL, &(struct timespec){.tv_nsec = TICK * 1000L}) < 0);
}

static void empty_seats(Service *service)
{
    service->wanted = 0;
    while (fill_seats(service) > 0) {
        for (int i = 0; i < service->seat_count; i++)
            if (service->seats[i].is_accepting)
                pthread_kill(service->seats[i].thread, WAKE_SIGNAL);
        g_usleep(2 * G_TIME_SPAN_MILLISECOND);
    }
}

static void wake(int signal G_GNUC_UNUSED)
{
}

static void leave_at_once(int signal G_GNUC_UNUSED)
{
    _exit(EXIT_SUCCESS);
}

void server_run(ServerOptions options)
{
    /* Only this thread takes these. */
    sigset_t stops;
    sigemptyset(&stops);
    sigaddset(&stops, SIGTERM);
    sigaddset(&stops, SIGINT);
    pthread_sigmask(SIG_BLOCK, &stops, NULL);
    signal(SIGPIPE, SIG_IGN);
    sigaction(WAKE_SIGNAL, &(struct sigaction){.sa_handler = wake}, NULL);
    FCGX_Init();
    values_install_allocator();
    metrics_set(GAUGE_START_TIME, g_get_real_time() / G_USEC_PER_SEC);
    log_start(options.logs_all);

    g_autoptr(Cache) cache = cache_new(options.cache_bytes);
    g_autofree Seat *seats = g_new0(Seat, options.threads + MAX_LONG_REQUESTS);
    Service service = {options, cache, seats, .seat_count = options.threads + MAX_LONG_REQUESTS};
    for (int i = 0; i < service.seat_count; i++)
        seats[i] = (Seat){&service, .number = i};
    keep_seats_until(&service, &stops);

    signal(SIGALRM, leave_at_once);
    alarm(SHUTDOWN_GRACE_SECONDS);
    empty_seats(&service);
    log_stop();
    alarm(0);
}
