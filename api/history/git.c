#include "api/history/git.h"

#include "common/encoding.h"

#define MOST_TURNS 3
#define MOST_WAITING 16

static struct {
    GMutex lock;
    GCond has_ended;
    int taken, waiting;
} turns;

static bool take_turn(int64_t deadline)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&turns.lock);
    bool may_wait = turns.waiting++ < MOST_WAITING;
    while (turns.taken == MOST_TURNS && may_wait)
        may_wait = g_cond_wait_until(&turns.has_ended, &turns.lock, deadline);
    turns.waiting--;
    bool is_free = turns.taken < MOST_TURNS;
    turns.taken += is_free;
    return is_free;
}

void git_close(Git *git)
{
    g_clear_pointer(&git->blobs, job_free);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&turns.lock);
    turns.taken--;
    g_cond_signal(&turns.has_ended);
}

/* What the snapshot left out stays hidden, and so does what the project has left out since. */
static const Statement load_options = {
    "api_load_snapshot_options",
    "SELECT s.encoding, e.pattern FROM refdex.projects p JOIN refdex.snapshots s ON s.project = p.id"
    " LEFT JOIN LATERAL unnest(s.excludes || p.excludes) AS e (pattern) ON true"
    " WHERE p.id = $1::integer AND s.id = $2::bigint",
};

static bool load_scope(const Query *query, const Snapshot *snapshot, Scope *scope, GError **error)
{
    Rows *rows = database_query(query->database, &load_options,
                                VALUES(value_int32(snapshot->project), value_int64(snapshot->id)), error);
    if (!arena_own(query->arena, rows, (GDestroyNotify)rows_free) || (rows_count(rows) == 0 && !raise_gone(error)))
        return false;
    *scope = (Scope){.root = "/",
                     .excludes = arena_array(query->arena, char *, rows_count(rows) + 1),
                     .encoding = (char *)rows_string(rows, 0, 0)};
    for (int row = 0; row < rows_count(rows); row++)
        scope->excludes[row] = (char *)rows_string(rows, row, 1);
    return true;
}

Git *git_open(const Query *query, const Snapshot *snapshot, GError **error)
{
    Git *git = arena_allocate(query->arena, sizeof *git);
    *git = (Git){query, snapshot, repositories_of(query, snapshot, error),
                 .deadline = g_get_monotonic_time() + GIT_MOST_SECONDS * G_TIME_SPAN_SECOND};
    if (query->request->deadline)
        git->deadline = MIN(git->deadline, query->request->deadline);
    if (!git->repositories || !load_scope(query, snapshot, &git->scope, error))
        return NULL;
    if (take_turn(git->deadline))
        return git;
    g_set_error(error, REFDEX_ERROR, ERROR_BUSY, "git is busy with other requests; try again in a moment");
    return NULL;
}

bool git_enter(Git *git, const Repository *repository, GError **error)
{
    g_clear_pointer(&git->blobs, job_free);
    git->repository = repository;
    g_autoptr(Job) job = job_start(git, GIT_LOCATE, NULL, -1, error);
    if (!job)
        return false;
    git->is_shallow = g_strcmp0(job_read(job, '\n'), "true") == 0;
    /* It is empty or ends in a slash, and may have line ends of its own. */
    GString *subdirectory = arena_new_string(git->query->arena, 0);
    for (const char *line; (line = job_read(job, '\n')); g_string_append_c(subdirectory, '\n'))
        if (g_string_append(subdirectory, line)->len == 0 || g_str_has_suffix(line, "/"))
            break;
    git->subdirectory = subdirectory->str;
    int status = job_status(job, error);
    if (status > 0)
        return raise_error(error, ERROR_NOT_FOUND, "the git repository that %s was indexed from %s",
                           git->snapshot->name,
                           status == 1 ? "no longer has the indexed commit" : "is gone, or cannot be read");
    return status == 0;
}

Git *git_open_at(const Query *query, const Snapshot *snapshot, const char *path, GError **error)
{
    const Repository *repositories = repositories_of(query, snapshot, error);
    const Repository *repository = repositories ? repository_holding(repositories, path) : NULL;
    if (repositories && !repository)
        g_set_error(error, REFDEX_ERROR, ERROR_NOT_FOUND,
                    "'%s' has no history: it was not indexed from a git repository that has commits of it",
                    *path ? path : snapshot->name);
    g_autoptr(Git) git = repository ? git_open(query, snapshot, error) : NULL;
    return git && git_enter(git, repository, error) ? g_steal_pointer(&git) : NULL;
}

const char *git_path(const Git *git, const char *path)
{
    path += strlen(git->repository->prefix);
    return *path ? path : ".";
}

int git_ask(Git *git, GitCommand command, const char *argument, GError **error)
{
    g_autoptr(Job) job = job_start(git, command, GIT_ARGUMENTS(argument), -1, error);
    return job ? job_status(job, error) : -1;
}

const char *git_resolve(Git *git, const char *revision, GError **error)
{
    Arena *arena = git->query->arena;
    size_t name = strcspn(revision, "~^");
    bool is_head = name == strlen("HEAD") && g_str_has_prefix(revision, "HEAD");
    const char *sought = is_head ? arena_printf(arena, "%s%s", git->repository->commit, revision + name) : revision;
    g_autoptr(Job) job = job_start(git, GIT_RESOLVE, GIT_ARGUMENTS(sought), -1, error);
    if (!job)
        return NULL;
    const char *line = job_read(job, '\n');
    const char *commit = arena_printf(arena, "%s", line ? line : "");
    int status = job_status(job, error);
    if (status == 0)
        status = git_ask(git, GIT_IS_INDEXED, commit, error);
    if (status > 0)
        g_set_error(error, REFDEX_ERROR, ERROR_NOT_FOUND, "there is no revision '%s' in the history of version '%s'",
                    revision, git->snapshot->version);
    return status == 0 ? commit : NULL;
}
