#include "api/history/recent.h"

#include "api/history/blob.h"
#include "api/history/trail.h"

#define NANOSECONDS INT64_C(1000000000)
/* Edits are newer than the checkout, so only this many of the newest files are compared with what was committed. */
#define COMPARED_FILES 256

static void recent_free(Recent *recent)
{
    g_free(recent->times);
    g_hash_table_unref(recent->former);
    g_free(recent);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Recent, recent_free)

static int compare_times(const void *left, const void *right)
{
    int64_t a = *(const int64_t *)left, b = *(const int64_t *)right;
    return (a > b) - (a < b);
}

/* Files after this time are compared. */
static int64_t find_threshold(const Manifest *manifest)
{
    if (manifest->document_count <= COMPARED_FILES)
        return INT64_MIN;
    g_autofree int64_t *times = g_new(int64_t, manifest->document_count);
    for (uint32_t i = 0; i < manifest->document_count; i++)
        times[i] = manifest->documents[i].modified;
    qsort(times, manifest->document_count, sizeof *times, compare_times);
    return times[manifest->document_count - COMPARED_FILES - 1];
}

static bool have_same_lines(const Source *a, const Source *b)
{
    bool is_same = a->lines.count == b->lines.count;
    for (uint32_t number = 1; is_same && number <= a->lines.count; number++) {
        Span left = source_line(a, number), right = source_line(b, number);
        is_same = left.size == right.size && memcmp(left.bytes, right.bytes, left.size) == 0;
    }
    return is_same;
}

static bool compare_with_blob(Git *git, File file, const char *id, bool *is_edited, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const Blob *blob = blob_read(git, arena, id, file_path(file), error);
    const Source *source = blob ? source_read(git->query, arena, file, error) : NULL;
    *is_edited = source && blob->type == BLOB_TEXT && !have_same_lines(&blob->source, source);
    return source != NULL;
}

/* Clears the time of each file that is as the repository has it. */
static bool note_committed(Git *git, int64_t threshold, Recent *recent, bool *is_committed, GError **error)
{
    g_autoptr(Job) job = job_start(git, GIT_LIST, GIT_ARGUMENTS(git->repository->commit, "."), -1, error);
    for (ListedFile listed; job && listing_next(job, &listed);) {
        g_autofree char *path = g_strconcat(git->repository->prefix, listed.path, NULL);
        File file = {git->snapshot, manifest_find(git->snapshot->manifest, path)};
        if (file.document == NO_DOCUMENT || repository_holding(git->repositories, path) != git->repository)
            continue;
        bool is_edited = false;
        if (file_document(file)->modified > threshold && file_document(file)->content == CONTENT_TEXT &&
            !compare_with_blob(git, file, listed.id, &is_edited, error))
            return false;
        is_committed[file.document] = !is_edited;
        recent->times[file.document] = is_edited ? recent->times[file.document] : 0;
    }
    return job && job_finish(job, error);
}

static bool note_commits(Git *git, Recent *recent, const bool *is_committed, GError **error)
{
    g_autoptr(Trail) trail = trail_of_recent(git);
    int64_t place = 0; /* tells apart the commits of one second */
    for (Commit *commit; trail_next(trail, &commit, error); commit_free(commit), place++) {
        if (!commit)
            return true;
        for (guint i = 0; i < commit->changes->len; i++) {
            const FileChange *change = &g_array_index(commit->changes, FileChange, i);
            if (change->document == NO_DOCUMENT)
                continue;
            if (is_committed[change->document] && !recent->times[change->document])
                recent->times[change->document] =
                    CLAMP(commit->commit_time, 1, INT64_MAX / NANOSECONDS) * NANOSECONDS - place;
            if (change->old_path && !g_hash_table_contains(recent->former, change->old_path))
                g_hash_table_insert(recent->former, g_strdup(change->old_path), GUINT_TO_POINTER(change->document));
        }
    }
    return false;
}

/* A repository that cannot be read leaves its files their own times. */
static bool ask_git(const Query *query, const Snapshot *snapshot, Recent *recent, GError **error)
{
    g_autoptr(Git) git = git_open(query, snapshot, error);
    if (!git)
        return false;
    int64_t threshold = find_threshold(snapshot->manifest);
    g_autofree bool *is_committed = g_new0(bool, snapshot->manifest->document_count + 1);
    for (const Repository *repository = git->repositories; repository->prefix; repository++) {
        g_autoptr(GError) problem = NULL;
        if (!(git_enter(git, repository, &problem) && note_committed(git, threshold, recent, is_committed, &problem) &&
              note_commits(git, recent, is_committed, &problem)) &&
            problem->code != ERROR_NOT_FOUND) {
            g_propagate_error(error, g_steal_pointer(&problem));
            return false;
        }
    }
    return true;
}

const Recent *recent_of(const Query *query, const Snapshot *snapshot, GError **error)
{
    CacheKey key = {CACHED_RECENT, snapshot->project, snapshot->id, ""};
    const Recent *cached = cache_get(query->cache, query->arena, key);
    if (cached)
        return cached;
    const Manifest *manifest = snapshot->manifest;
    g_autoptr(Recent) recent = g_new(Recent, 1);
    *recent = (Recent){g_new(int64_t, manifest->document_count + 1),
                       g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    for (uint32_t i = 0; i < manifest->document_count; i++)
        recent->times[i] = manifest->documents[i].modified;
    const Repository *repositories = repositories_of(query, snapshot, error);
    if (!repositories || (repositories->prefix && !ask_git(query, snapshot, recent, error)))
        return NULL;
    size_t bytes = manifest->document_count * sizeof *recent->times + (size_t)g_hash_table_size(recent->former) * 128;
    return cache_put(query->cache, query->arena, key, g_steal_pointer(&recent), bytes, (GDestroyNotify)recent_free);
}

static int compare_files(const void *left, const void *right, void *by_snapshot)
{
    const File *a = left, *b = right;
    const Recent *of_a = g_hash_table_lookup(by_snapshot, a->snapshot);
    const Recent *of_b = g_hash_table_lookup(by_snapshot, b->snapshot);
    int order = compare_times(&of_b->times[b->document], &of_a->times[a->document]);
    return order ? order : compare_times(&file_document(*b)->modified, &file_document(*a)->modified);
}

bool files_sort_by_time(const Query *query, GArray *files, GError **error)
{
    g_autoptr(GHashTable) by_snapshot = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < files->len && files->len > 1; i++) {
        const Snapshot *snapshot = ((const File *)(files->data + i * g_array_get_element_size(files)))->snapshot;
        if (g_hash_table_contains(by_snapshot, snapshot))
            continue;
        const Recent *recent = recent_of(query, snapshot, error);
        if (!recent)
            return false;
        g_hash_table_insert(by_snapshot, (void *)snapshot, (void *)recent);
    }
    g_array_sort_with_data(files, compare_files, by_snapshot);
    return true;
}
