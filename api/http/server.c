#include "api/http/server.h"

#include "api/http/log.h"
#include "api/http/metrics.h"
#include "api/http/route.h"
#include "api/http/session.h"
#include "api/http/turn.h"
#include "api/render/values.h"
#include "common/network.h"

#include <glib-unix.h>
#include <pthread.h>
#include <signal.h>
#include <sys/epoll.h>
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
    atomic_bool has_left;
    Turn turn;
} Seat;

struct Service {
    ServerOptions options;
    int poller;     /* of the listener */
    sigset_t stops; /* which only the main thread takes */
    Cache *cache;
    Seat *seats;
    int seat_count;
    atomic_int wanted; /* a thread leaves if its number is not below this */
};

static void await_next_peer(const Service *service, int operation)
{
    epoll_ctl(service->poller, operation, service->options.listener,
              &(struct epoll_event){.events = EPOLLIN | EPOLLONESHOT});
}

/* epoll wakes the thread that began to wait last, whose caches and database session are warm; accept() would take the
 * threads in turn. Only here may WAKE_SIGNAL arrive, since libfcgi does not retry what a signal interrupts. */
static int accept_peer(const Service *service)
{
    if (epoll_pwait(service->poller, &(struct epoll_event){0}, 1, -1, &service->stops) != 1)
        return -1;
    struct sockaddr_storage address = {0};
    socklen_t size = sizeof address;
    int peer = accept4(service->options.listener, (struct sockaddr *)&address, &size, SOCK_CLOEXEC);
    if (peer < 0 && errno != EAGAIN)
        g_usleep(ACCEPT_RETRY); /* out of descriptors, perhaps */
    await_next_peer(service, EPOLL_CTL_MOD);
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
        g_autoptr(GError) refusal = NULL;
        const char *name = "refused";
        if (turn_begin(&seat->turn, exchange_client(&exchange), &exchange.has_started, &refusal))
            name = route(&exchange);
        else
            exchange_fail_with(&exchange, refusal);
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
        int peer = accept_peer(seat->service);
        if (peer >= 0)
            serve_peer(seat, &worker, peer);
        arena_rewind(scratch, empty_scratch);
        arena_rewind(arena, empty);
    }
    seat->has_left = true;
    return NULL;
}

/* Fills the seats that are wanted, and clears the others as their threads leave. Returns how many are taken. */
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
        else if (seat->is_taken && seat->number >= service->wanted)
            pthread_kill(seat->thread, WAKE_SIGNAL);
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

static void keep_seats_until_stopped(Service *service)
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
    } while (sigtimedwait(&service->stops, NULL, &(struct timespec){.tv_nsec = TICK * 1000L}) < 0);
}

static void empty_seats(Service *service)
{
    service->wanted = 0;
    while (fill_seats(service) > 0)
        g_usleep(2 * G_TIME_SPAN_MILLISECOND);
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
    sigset_t stops, blocked;
    sigemptyset(&stops);
    sigaddset(&stops, SIGTERM);
    sigaddset(&stops, SIGINT);
    blocked = stops;
    sigaddset(&blocked, WAKE_SIGNAL);
    pthread_sigmask(SIG_BLOCK, &blocked, NULL);
    signal(SIGPIPE, SIG_IGN);
    sigaction(WAKE_SIGNAL, &(struct sigaction){.sa_handler = wake}, NULL);
    FCGX_Init();
    values_install_allocator();
    metrics_set(GAUGE_START_TIME, g_get_real_time() / G_USEC_PER_SEC);
    log_start(options.logs_all);

    g_autoptr(Cache) cache = cache_new(options.cache_bytes);
    g_autofree Seat *seats = g_new0(Seat, options.threads + MAX_LONG_REQUESTS);
    Service service = {
        options, epoll_create1(EPOLL_CLOEXEC), stops, cache, seats, .seat_count = options.threads + MAX_LONG_REQUESTS};
    /* During a reload, the other service may take a peer first. */
    g_unix_set_fd_nonblocking(options.listener, true, NULL);
    await_next_peer(&service, EPOLL_CTL_ADD);
    for (int i = 0; i < service.seat_count; i++)
        seats[i] = (Seat){&service, .number = i};
    keep_seats_until_stopped(&service);

    signal(SIGALRM, leave_at_once);
    alarm(SHUTDOWN_GRACE_SECONDS);
    empty_seats(&service);
    log_stop();
    alarm(0);
}
