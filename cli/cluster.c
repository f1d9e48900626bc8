#include "cli/cluster.h"

#include "cli/child.h"
#include "common/error.h"
#include "common/files.h"

#include <fcntl.h>
#include <fts.h>
#include <glob.h>
#include <libpq-fe.h>
#include <pwd.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

#define SOCKET_LOCK ".s.PGSQL.5432.lock"

enum {
    POLL_INTERVAL = 5 * G_TIME_SPAN_MILLISECOND,
    START_TIMEOUT = 10 * G_TIME_SPAN_MINUTE,
    STOP_TIMEOUT = 30 * G_TIME_SPAN_SECOND,
    SYNC_THREADS = 64
};

struct Cluster {
    char *home, *data, *socket, *log; /* paths */
    int control_lock, user_lock;
    char *connection;
    GSubprocess *server; /* if this command started it */
};

static const char *const server_settings[] = {
    "--listen_addresses=",
    "--port=5432",
    ("--unix_socket_directories=" CHILD_SECOND),
    "--cluster_name=refdex",
    /* A reload has two services for a moment, each with a connection a thread. */
    "--max_connections=200",
    /* For bulk loads. Commits are still synchronous. */
    "--shared_buffers=256MB",
    "--wal_level=minimal",
    "--max_wal_senders=0",
    "--max_wal_size=2GB",
    "--wal_buffers=16MB",
    "--wal_init_zero=off",
    "--jit=off",
    "--log_checkpoints=off",
    /* A statement of a command that was killed does not keep its locks. */
    "--client_connection_check_interval=1s",
    NULL,
};

static const char *const server_environment[] = {"LC_ALL", "C", NULL};

static const char setup_sql[] = "ALTER DATABASE postgres RENAME TO refdex\n"
                                "CREATE ROLE " CLUSTER_READER " LOGIN IN ROLE pg_read_all_data\n"
                                "ALTER ROLE " CLUSTER_READER " SET default_transaction_read_only = on\n";

/* Debian keeps the server's programs off the PATH, by version. An existing cluster needs its own version. */
static char *find_program(const Cluster *cluster, const char *name, GError **error)
{
    g_autofree char *version_path = g_build_filename(cluster->data, "PG_VERSION", NULL);
    g_autofree char *version = NULL;
    g_file_get_contents(version_path, &version, NULL, NULL);
    g_autofree char *pattern =
        g_strdup_printf("/usr/lib/postgresql/%s/bin/%s", version ? g_strstrip(version) : "[1-9][0-9]", name);
    glob_t found;
    char *path = glob(pattern, 0, NULL, &found) == 0 ? g_strdup(found.gl_pathv[found.gl_pathc - 1])
                                                     : g_find_program_in_path(name);
    globfree(&found);
    if (!path)
        g_set_error(error, REFDEX_ERROR, ERROR_FAILED, "PostgreSQL%s%s is not installed; install it, or use --db",
                    version ? " " : "", version ? version : "");
    return path;
}

static int open_log(const Cluster *cluster, GError **error)
{
    g_autofree char *previous = g_strconcat(cluster->log, ".previous", NULL);
    rename(cluster->log, previous);
    int log = open(cluster->log, O_WRONLY | O_CREAT | O_EXCL | O_APPEND | O_CLOEXEC, 0600);
    if (log < 0)
        raise_errno(error, "cannot write", cluster->log);
    return log;
}

static bool raise_from_log(const Cluster *cluster, const char *what, GError **error)
{
    g_autofree char *text = NULL;
    g_autoptr(GRegex) cause =
        g_regex_new("(?:FATAL|PANIC|error|refdex): ++(?!the database system is)(.*)", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    bool is_known = g_file_get_contents(cluster->log, &text, NULL, NULL) && g_regex_match(cause, text, 0, &match);
    struct statvfs disk;
    bool is_full = statvfs(cluster->home, &disk) == 0 && disk.f_bavail == 0;
    g_autofree char *line =
        is_known ? g_match_info_fetch(match, 1) : g_strdup(is_full ? g_strerror(ENOSPC) : "no cause was logged");
    return raise_error(error, ERROR_UNAVAILABLE, "%s: %s (see %s)", what, line, cluster->log);
}

static bool run_to_end(const Cluster *cluster, const Child *child, GError **error)
{
    g_autoptr(GSubprocess) process = child_start(child, error);
    return process && (g_subprocess_wait_check(process, NULL, NULL) ||
                       raise_from_log(cluster, "cannot create the database", error));
}

static bool initialize(const Cluster *cluster, const char *path, Account account, GError **error)
{
    g_autofree char *initdb = find_program(cluster, "initdb", error);
    g_autofree char *postgres = initdb ? find_program(cluster, "postgres", error) : NULL;
    auto_close int log = postgres ? open_log(cluster, error) : -1;
    auto_close int data = log >= 0 ? open_directory(path, 0700, error) : -1;
    if (data < 0)
        return false;
    int ends[2];
    if (fchown(data, account.uid, account.gid) || pipe2(ends, O_CLOEXEC))
        return raise_errno(error, "cannot prepare", path);
    auto_close int sql = ends[0];
    bool is_written = write(ends[1], setup_sql, strlen(setup_sql)) > 0;
    close(ends[1]);

    Child child = {.environment = server_environment, .account = account, .descriptors = {data}, .output = log};
    child.arguments = (const char *const[]){initdb,        "--pgdata",  CHILD_FIRST,  "--encoding=UTF8", "--locale=C",
                                            "--auth=peer", "--no-sync", "--username", CLUSTER_OWNER,     NULL};
    if (!run_to_end(cluster, &child, error))
        return false;
    child.input = sql;
    child.arguments =
        (const char *const[]){postgres, "--single", "-F", "-D", CHILD_FIRST, "--exit_on_error=on", "template1", NULL};
    return is_written ? run_to_end(cluster, &child, error) : raise_errno(error, "cannot prepare", path);
}

static void sync_file(gpointer path, gpointer cause)
{
    auto_close int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0 || fsync(file))
        g_atomic_int_set((int *)cause, errno);
}

/* initdb would wait for the disk a thousand times in a row. Waits that overlap share one flush. */
static bool sync_cluster(const char *path, GError **error)
{
    int cause = 0;
    FTS *walk = fts_open((char *[]){(char *)path, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    if (!walk)
        return raise_errno(error, "cannot read", path);
    GThreadPool *pool = g_thread_pool_new(sync_file, &cause, SYNC_THREADS, true, NULL);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    for (const FTSENT *entry; (entry = fts_read(walk));) {
        if (entry->fts_info != FTS_D) {
            g_ptr_array_add(paths, g_strdup(entry->fts_path));
            g_thread_pool_push(pool, paths->pdata[paths->len - 1], NULL);
        }
    }
    fts_close(walk);
    g_thread_pool_free(pool, false, true);
    errno = cause;
    return !cause || raise_errno(error, "cannot save", path);
}

/* Under another name at first, so that a cluster is either whole or absent. */
static bool create(const Cluster *cluster, GError **error)
{
    g_autofree char *unfinished = g_build_filename(cluster->home, "unfinished", NULL);
    g_autofree char *path = g_strdup_printf("%s/%d", unfinished, getpid());
    remove_tree(unfinished);
    bool is_made = initialize(cluster, path, account_unprivileged("postgres"), error) && sync_cluster(path, error) &&
                   ((rename(path, cluster->data) == 0 && fsync(cluster->control_lock) == 0) ||
                    raise_errno(error, "cannot create", cluster->data));
    remove_tree(unfinished);
    return is_made;
}

static bool write_access_rules(const Cluster *cluster, Account account, GError **error)
{
    const struct passwd *user = getpwuid(account.uid);
    g_autofree char *users = g_strdup_printf("people root " CLUSTER_OWNER "\n"
                                             "people root " CLUSTER_READER "\n"
                                             "people \"%1$s\" " CLUSTER_OWNER "\n"
                                             "people \"%1$s\" " CLUSTER_READER "\n"
                                             "people " WEB_USER " " CLUSTER_READER "\n",
                                             user ? user->pw_name : "root");
    return write_owned_file(cluster->data, "pg_ident.conf", users, account, error) &&
           write_owned_file(cluster->data, "pg_hba.conf", "local all all peer map=people\n", account, error);
}

/* `data` is locked, and the server inherits the lock. */
static bool start_server(Cluster *cluster, int data, GError **error)
{
    g_autofree char *postgres = find_program(cluster, "postgres", error);
    auto_close int log = postgres ? open_log(cluster, error) : -1;
    auto_close int socket = log >= 0 ? cluster_open_socket_directory(cluster, error) : -1;
    if (socket < 0)
        return false;
    struct stat owner;
    if (fstat(data, &owner) || fchown(socket, owner.st_uid, account_unprivileged(WEB_USER).gid) ||
        fchmod(socket, geteuid() == 0 ? 0710 : 0700))
        return raise_errno(error, "cannot prepare", cluster->socket);
    Account account = {owner.st_uid, owner.st_gid};
    if (!write_access_rules(cluster, account, error))
        return false;
    /* PostgreSQL would believe these if their process id had been reused. */
    unlinkat(data, "postmaster.pid", 0);
    unlinkat(socket, SOCKET_LOCK, 0);

    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, postgres, "-D", CHILD_FIRST, NULL);
    g_strv_builder_addv(builder, (const char **)server_settings);
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    Child child = {.arguments = (const char *const *)arguments,
                   .environment = server_environment,
                   .account = account,
                   .descriptors = {data, socket},
                   .output = log,
                   .outlives_command = true};
    cluster->server = child_start(&child, error);
    return cluster->server != NULL;
}

/* The process id in the first line of postmaster.pid, or 0. */
static pid_t server_pid(const Cluster *cluster)
{
    g_autofree char *path = g_build_filename(cluster->data, "postmaster.pid", NULL);
    g_autofree char *text = NULL;
    gint64 pid = g_file_get_contents(path, &text, NULL, NULL) ? g_ascii_strtoll(text, NULL, 10) : 0;
    return pid > 1 ? (pid_t)pid : 0;
}

/* One that somebody started by hand holds no lock, but works in the data directory. */
static bool has_foreign_server(const Cluster *cluster, int data)
{
    g_autofree char *link = g_strdup_printf("/proc/%d/cwd", server_pid(cluster));
    struct stat theirs, ours;
    return stat(link, &theirs) == 0 && fstat(data, &ours) == 0 && theirs.st_dev == ours.st_dev &&
           theirs.st_ino == ours.st_ino;
}

/* The data directory, locked, if no process of a server is left; else -1. */
static int lock_data(const Cluster *cluster)
{
    int data = open(cluster->data, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (data >= 0 && (flock(data, LOCK_EX | LOCK_NB) || has_foreign_server(cluster, data)))
        close_descriptor(&data);
    return data;
}

static bool pause_briefly(GCancellable *cancellable, GError **error)
{
    g_usleep(POLL_INTERVAL);
    return !g_cancellable_set_error_if_cancelled(cancellable, error);
}

/* A server that is there may also be starting, recovering or stopping. */
static bool ensure_running(Cluster *cluster, GCancellable *cancellable, GError **error)
{
    if (access(cluster->data, R_OK))
        return raise_errno(error, "cannot use", cluster->data);
    gint64 deadline = g_get_monotonic_time() + START_TIMEOUT;
    while (PQping(cluster->connection) != PQPING_OK) {
        auto_close int data = lock_data(cluster);
        if ((data >= 0 && cluster->server) || g_get_monotonic_time() > deadline)
            return raise_from_log(cluster, "PostgreSQL did not start", error);
        if ((data >= 0 && !start_server(cluster, data, error)) || !pause_briefly(cancellable, error))
            return false;
    }
    return true;
}

/* SIGINT is PostgreSQL's "fast" shutdown, which may never end if it comes during recovery from a crash. SIGQUIT ends it
 * at once and loses nothing, but leaves recovery to the next start. */
static void stop_server(const Cluster *cluster)
{
    gint64 deadline = PQping(cluster->connection) == PQPING_OK ? g_get_monotonic_time() + STOP_TIMEOUT : 0;
    for (int sent = 0; access(cluster->data, R_OK) == 0;) {
        auto_close int data = lock_data(cluster);
        if (data >= 0)
            break;
        int due = g_get_monotonic_time() < deadline ? SIGINT : SIGQUIT;
        pid_t pid = sent == due ? 0 : server_pid(cluster);
        if (pid) {
            kill(pid, due);
            sent = due;
        }
        pause_briefly(NULL, NULL);
    }
    if (cluster->server) {
        g_subprocess_send_signal(cluster->server, SIGQUIT); /* in case its directory was deleted under it */
        g_subprocess_wait(cluster->server, NULL, NULL);
    }
}

/* Variables such as PGHOSTADDR and PGOPTIONS are meant for some other server. */
static void forget_libpq_environment(void)
{
    g_auto(GStrv) names = g_listenv();
    for (char **name = names; *name; name++)
        if (g_str_has_prefix(*name, "PG"))
            g_unsetenv(*name);
}

static bool take_control(const Cluster *cluster, GCancellable *cancellable, GError **error)
{
    while (flock(cluster->control_lock, LOCK_EX | LOCK_NB))
        if (errno == EWOULDBLOCK ? !pause_briefly(cancellable, error)
                                 : !raise_errno(error, "cannot lock", cluster->home))
            return false;
    return true;
}

static bool join(Cluster *cluster, GCancellable *cancellable, GError **error)
{
    cluster->control_lock = open_directory(cluster->home, 0700, error);
    if (cluster->control_lock < 0 || !take_control(cluster, cancellable, error))
        return false;
    if (!g_file_test(cluster->data, G_FILE_TEST_EXISTS) && !create(cluster, error))
        return false;
    cluster->user_lock = cluster_open_socket_directory(cluster, error);
    if (cluster->user_lock < 0)
        return false;
    flock(cluster->user_lock, LOCK_SH);
    g_autofree char *socket = g_strdup_printf("/proc/self/fd/%d", cluster->user_lock);
    cluster->connection = cluster_connection_at(socket, CLUSTER_OWNER);
    return ensure_running(cluster, cancellable, error);
}

bool cluster_exists(const char *state)
{
    g_autofree char *data = g_build_filename(state, "postgresql", "data", NULL);
    return access(data, F_OK) == 0 || errno != ENOENT;
}

Cluster *cluster_open(const char *state, GCancellable *cancellable, GError **error)
{
    forget_libpq_environment();
    char *home = g_build_filename(state, "postgresql", NULL);
    g_autoptr(Cluster) cluster = g_new(Cluster, 1);
    *cluster = (Cluster){.home = home,
                         .data = g_build_filename(home, "data", NULL),
                         .socket = g_build_filename(home, "socket", NULL),
                         .log = g_build_filename(home, "log", NULL),
                         .control_lock = -1,
                         .user_lock = -1};
    if (!join(cluster, cancellable, error))
        return NULL;
    flock(cluster->control_lock, LOCK_UN);
    return g_steal_pointer(&cluster);
}

bool cluster_is_running(const Cluster *cluster)
{
    auto_close int data = lock_data(cluster);
    return data < 0;
}

bool cluster_revive(Cluster *cluster, GCancellable *cancellable, GError **error)
{
    if (!take_control(cluster, cancellable, error))
        return false;
    g_clear_object(&cluster->server);
    bool is_running = ensure_running(cluster, cancellable, error);
    flock(cluster->control_lock, LOCK_UN);
    return is_running;
}

void cluster_close(Cluster *cluster)
{
    if (cluster->user_lock >= 0) {
        while (flock(cluster->control_lock, LOCK_EX) && errno == EINTR)
            continue;
        if (flock(cluster->user_lock, LOCK_EX | LOCK_NB) == 0)
            stop_server(cluster);
    }
    close_descriptor(&cluster->user_lock);
    close_descriptor(&cluster->control_lock);
    g_clear_object(&cluster->server);
    g_free(cluster->home);
    g_free(cluster->data);
    g_free(cluster->socket);
    g_free(cluster->log);
    g_free(cluster->connection);
    g_free(cluster);
}

const char *cluster_connection(const Cluster *cluster)
{
    return cluster->connection;
}

int cluster_open_socket_directory(const Cluster *cluster, GError **error)
{
    return open_directory(cluster->socket, 0700, error);
}

char *cluster_connection_at(const char *path, const char *role)
{
    return g_strdup_printf("host=%s port=5432 dbname=refdex user=%s", path, role);
}
