#include "api/history/trail.h"

#include "api/history/blob.h"

/* What became of a path: one of these, or the document that it is today. */
#define FATE_GONE NO_DOCUMENT
#define FATE_HIDDEN (NO_DOCUMENT - 1)

struct Trail {
    Git *git;
    GitCommand command;
    char *path, *start;
    const char *since;
    Job *job; /* NULL until it is needed */

    GHashTable *fates; /* only of a directory; by path */

    /* Only of a file. */
    uint32_t document;
    GHashTable *seen;
    char *renamed_in;             /* the commit, once it is met; */
    char *next_path, *next_start; /* and where the trail then goes on */
};

static Trail *new_trail(Git *git, GitCommand command, const char *path, const char *start)
{
    Trail *trail = g_new(Trail, 1);
    *trail = (Trail){git, command, g_strdup(path), .start = g_strdup(start)};
    return trail;
}

void trail_free(Trail *trail)
{
    g_clear_pointer(&trail->job, job_free);
    g_clear_pointer(&trail->fates, g_hash_table_unref);
    g_clear_pointer(&trail->seen, g_hash_table_unref);
    g_free(trail->renamed_in);
    g_free(trail->next_path);
    g_free(trail->next_start);
    g_free(trail->path);
    g_free(trail->start);
    g_free(trail);
}

Trail *trail_of_file(Git *git, const char *path, uint32_t document, const char *start, const char *since)
{
    Trail *trail = new_trail(git, GIT_LOG, path, start);
    trail->since = since;
    trail->document = document;
    trail->seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return trail;
}

Trail *trail_of_directory(Git *git, const char *prefix)
{
    Trail *trail = new_trail(git, GIT_LOG, prefix, git->repository->commit);
    trail->fates = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return trail;
}

Trail *trail_of_recent(Git *git)
{
    Trail *trail = trail_of_directory(git, git->repository->prefix);
    trail->command = GIT_LOG_RECENT;
    return trail;
}

/* As an exit status: 0 if the listing has a file, and -1 on error. */
static int ask_if_listed(Git *git, GitCommand command, const char *const *arguments, GError **error)
{
    g_autoptr(Job) job = job_start(git, command, arguments, -1, error);
    if (job && listing_next(job, &(ListedFile){0}))
        return 0;
    return job && job_status(job, error) >= 0 ? 1 : -1;
}

/* Of a path that the index lacks: whether that is only because it no longer exists. What git ignores, or what holds a
 * key, is still on disk; but so is a file that the checkout of another commit has brought. */
static bool is_merely_gone(Git *git, const char *path, bool *is_gone, GError **error)
{
    *is_gone = false;
    g_autofree char *from_root = g_strconcat(git->scope.root, path, NULL);
    g_autofree char *admitted = scope_project_path(&git->scope, from_root);
    if (!admitted)
        return true;
    const char *name = git_path(git, path);
    int status = git_ask(git, GIT_IS_ON_DISK, name, error);
    if (status == 0) {
        int now = ask_if_listed(git, GIT_LIST_NOW, GIT_ARGUMENTS(name), error);
        if (now != 0)
            return now > 0;
        status = ask_if_listed(git, GIT_LIST, GIT_ARGUMENTS(git->repository->commit, name), error);
    }
    *is_gone = status > 0;
    return status >= 0;
}

static bool may_show_rename(Git *git, const FileChange *rename, bool *may_show, GError **error)
{
    *may_show = manifest_find(git->snapshot->manifest, rename->old_path) != NO_DOCUMENT;
    if (*may_show)
        return true;
    if (!is_merely_gone(git, rename->old_path, may_show, error))
        return false;
    if (!*may_show || source_type_of(rename->old_path) != SOURCE_OTHER)
        return true;
    g_autoptr(Arena) arena = arena_new();
    const Blob *blob = blob_read(git, arena, rename->old_blob, rename->old_path, error);
    *may_show = blob && blob->type != BLOB_SECRET && blob->type != BLOB_LACKING;
    return blob != NULL;
}

/* Leaves the one change that is the file's; a path may once have been a directory. */
static bool judge_for_file(Trail *trail, Commit *commit, bool *is_shown, GError **error)
{
    FileChange change = {FILE_MODIFIED, g_string_chunk_insert(commit->strings, trail->path), .old_path = NULL};
    *is_shown = g_strv_length(commit->parents) > 1;
    for (guint i = 0; i < commit->changes->len; i++)
        if (g_str_equal(g_array_index(commit->changes, FileChange, i).path, trail->path)) {
            change = g_array_index(commit->changes, FileChange, i);
            *is_shown = true;
        }
    *is_shown = *is_shown && g_hash_table_add(trail->seen, g_strdup(commit->id));

    bool may_be_rename = *is_shown && change.kind == FILE_ADDED && !trail->renamed_in;
    g_autoptr(GArray) renames = may_be_rename ? commit_find_renames(trail->git, commit, error) : NULL;
    if (may_be_rename && !renames)
        return false;
    for (guint i = 0; renames && i < renames->len; i++) {
        const FileChange *rename = &g_array_index(renames, FileChange, i);
        bool may_show = false;
        if (g_str_equal(rename->path, trail->path) && !may_show_rename(trail->git, rename, &may_show, error))
            return false;
        if (may_show) {
            change = *rename;
            trail->renamed_in = g_strdup(commit->id);
            trail->next_start = g_strdup(commit->parents[0]);
            trail->next_path = g_strdup(rename->old_path);
            g_clear_pointer(&trail->job, job_free);
        }
    }
    change.document = trail->document;
    g_array_append_val(g_array_set_size(commit->changes, 0), change);
    return true;
}

static bool holds_indexed_files(const Manifest *manifest, const char *path)
{
    g_autofree char *prefix = g_strconcat(path, "/", NULL);
    uint32_t first = manifest_lower_bound(manifest, prefix);
    return first < manifest->document_count && g_str_has_prefix(manifest_path(manifest, first), prefix);
}

static void set_fate(const Trail *trail, const char *path, uint32_t fate)
{
    g_hash_table_insert(trail->fates, g_strdup(path), GUINT_TO_POINTER(fate));
}

/* The first sight of a path is its latest change, which decides. Sets the change's document to the fate. */
static bool find_fate(const Trail *trail, FileChange *change, GError **error)
{
    const Manifest *manifest = trail->git->snapshot->manifest;
    void *known;
    if (g_hash_table_lookup_extended(trail->fates, change->path, NULL, &known)) {
        change->document = GPOINTER_TO_UINT(known);
        return true;
    }
    change->document = manifest_find(manifest, change->path);
    if (change->document != NO_DOCUMENT)
        return true;
    bool is_shown = holds_indexed_files(manifest, change->path); /* as a submodule does */
    if (!is_shown && change->kind == FILE_REMOVED && source_type_of(change->path) != SOURCE_OTHER &&
        !is_merely_gone(trail->git, change->path, &is_shown, error))
        return false;
    change->document = is_shown ? FATE_GONE : FATE_HIDDEN;
    set_fate(trail, change->path, change->document);
    return true;
}

/* Makes one change of each addition and removal that are a rename. */
static bool join_renames(const Trail *trail, Commit *commit, GError **error)
{
    g_autoptr(GArray) renames = commit_find_renames(trail->git, commit, error);
    g_autoptr(GHashTable) by_path = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < commit->changes->len; i++) {
        FileChange *change = &g_array_index(commit->changes, FileChange, i);
        g_hash_table_insert(by_path, (char *)change->path, change);
    }
    for (guint i = 0; renames && i < renames->len; i++) {
        const FileChange *rename = &g_array_index(renames, FileChange, i);
        FileChange *added = g_hash_table_lookup(by_path, rename->path);
        FileChange *removed = g_hash_table_lookup(by_path, rename->old_path);
        bool may_show = false;
        if (added && removed && added->document != FATE_HIDDEN &&
            !may_show_rename(trail->git, rename, &may_show, error))
            return false;
        if (may_show) {
            added->kind = FILE_RENAMED;
            added->old_path = rename->old_path;
            removed->document = FATE_HIDDEN;
            set_fate(trail, rename->old_path, added->document);
        }
    }
    return renames != NULL;
}

static bool judge_for_directory(const Trail *trail, Commit *commit, bool *is_shown, GError **error)
{
    FileChange *changes = (FileChange *)commit->changes->data;
    bool adds = false, removes = false;
    for (guint i = 0; i < commit->changes->len; i++) {
        if (!find_fate(trail, &changes[i], error))
            return false;
        adds |= changes[i].kind == FILE_ADDED && changes[i].document != FATE_HIDDEN;
        removes |= changes[i].kind == FILE_REMOVED;
    }
    if (adds && removes && !join_renames(trail, commit, error))
        return false;
    guint kept = 0;
    for (guint i = 0; i < commit->changes->len; i++)
        if (changes[i].document != FATE_HIDDEN)
            changes[kept++] = changes[i];
    g_array_set_size(commit->changes, kept);
    *is_shown = kept > 0;
    return true;
}

/* Git may list a commit before one that descends from it. So at a rename, it is first asked for all that came since. */
static Job *start_log(const Trail *trail, GError **error)
{
    const char *path = git_path(trail->git, trail->path), *since = trail->renamed_in ? trail->renamed_in : trail->since;
    if (trail->command == GIT_LOG_RECENT)
        return job_start(trail->git, GIT_LOG_RECENT, NULL, -1, error);
    if (since)
        return job_start(trail->git, GIT_LOG_SINCE, GIT_ARGUMENTS(trail->start, since, path), -1, error);
    return job_start(trail->git, GIT_LOG, GIT_ARGUMENTS(trail->start, path), -1, error);
}

static void go_past_rename(Trail *trail)
{
    g_clear_pointer(&trail->job, job_free);
    g_clear_pointer(&trail->renamed_in, g_free);
    g_free(trail->path);
    g_free(trail->start);
    trail->path = g_steal_pointer(&trail->next_path);
    trail->start = g_steal_pointer(&trail->next_start);
}

bool trail_next(Trail *trail, Commit **next, GError **error)
{
    for (*next = NULL; !*next;) {
        if (!trail->job && !(trail->job = start_log(trail, error)))
            return false;
        g_autoptr(Commit) commit = commit_read(trail->git, trail->job);
        if (!commit) {
            if (!job_finish(trail->job, error))
                return false;
            if (!trail->renamed_in)
                return true;
            go_past_rename(trail);
            continue;
        }
        bool is_shown = false;
        if (!(trail->fates ? judge_for_directory(trail, commit, &is_shown, error)
                           : judge_for_file(trail, commit, &is_shown, error)))
            return false;
        if (is_shown)
            *next = g_steal_pointer(&commit);
    }
    return true;
}
