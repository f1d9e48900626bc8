/*
 * The log is fields that end in NUL. A commit has those of Field, and then for each change
 *
 *     :MODE MODE BLOB BLOB STATUS, its path, and for a rename its new path
 *
 * A merge's changes have a colon, a mode, a blob and a status for each parent.
 */
#include "api/history/commit.h"

typedef enum { ID, PARENTS, AUTHOR, EMAIL, TIME, COMMIT_TIME, MESSAGE, FIELD_COUNT } Field;

/* NULL if it is outside the part of the work tree that was indexed. */
static const char *read_path(const Git *git, Job *job, GStringChunk *strings)
{
    const char *path = job_read(job, '\0');
    if (!path || !g_str_has_prefix(path, git->subdirectory))
        return NULL;
    g_autofree char *whole = g_strconcat(git->repository->prefix, path + strlen(git->subdirectory), NULL);
    return g_string_chunk_insert(strings, whole);
}

static ChangeKind kind_of_status(const char *status)
{
    if (*status == 'R')
        return FILE_RENAMED;
    if (*status == 'D')
        return FILE_REMOVED;
    return status[strspn(status, "A")] ? FILE_MODIFIED : FILE_ADDED;
}

static void read_changes(const Git *git, Job *job, GStringChunk *strings, GArray *changes)
{
    for (const char *field; (field = job_read(job, '\0'));) {
        field += *field == '\n';
        if (!*field)
            continue;
        if (*field != ':') {
            job_unread(job, '\0');
            return;
        }
        g_auto(GStrv) words = g_strsplit(field, " ", -1);
        guint count = g_strv_length(words);
        FileChange change = {kind_of_status(words[count - 1]),
                             .old_blob = g_string_chunk_insert(strings, words[count / 2]), .document = NO_DOCUMENT};
        if (change.kind == FILE_RENAMED)
            change.old_path = read_path(git, job, strings);
        change.path = read_path(git, job, strings);
        if (change.path && (change.old_path || change.kind != FILE_RENAMED))
            g_array_append_val(changes, change);
    }
}

Commit *commit_read(const Git *git, Job *job)
{
    g_autoptr(Commit) commit = g_new(Commit, 1);
    *commit = (Commit){.changes = g_array_new(false, false, sizeof(FileChange)), .strings = g_string_chunk_new(1024)};
    char *fields[FIELD_COUNT];
    for (Field field = 0; field < FIELD_COUNT; field++) {
        const char *text = job_read(job, '\0');
        if (!text)
            return NULL;
        fields[field] = g_string_chunk_insert(commit->strings, text);
    }
    commit->id = g_strchug(fields[ID]);
    commit->parents = g_strsplit(fields[PARENTS], " ", -1);
    commit->author = fields[AUTHOR];
    commit->email = fields[EMAIL];
    commit->time = g_ascii_strtoll(fields[TIME], NULL, 10);
    commit->commit_time = g_ascii_strtoll(fields[COMMIT_TIME], NULL, 10);
    commit->message = g_strstrip(fields[MESSAGE]);
    commit->subject =
        g_string_chunk_insert_len(commit->strings, commit->message, (gssize)strcspn(commit->message, "\r\n"));
    read_changes(git, job, commit->strings, commit->changes);
    return git->is_late ? NULL : g_steal_pointer(&commit);
}

void commit_free(Commit *commit)
{
    g_strfreev(commit->parents);
    g_array_unref(commit->changes);
    g_string_chunk_free(commit->strings);
    g_free(commit);
}

GArray *commit_find_renames(Git *git, Commit *commit, GError **error)
{
    g_autoptr(GArray) renames = g_array_new(false, false, sizeof(FileChange));
    /* A partial clone lacks the blobs that the first compares. */
    static const GitCommand commands[] = {GIT_RENAMES, GIT_EXACT_RENAMES};
    int status = g_strv_length(commit->parents) == 1;
    for (size_t i = 0; i < G_N_ELEMENTS(commands) && status > 0; i++) {
        g_autoptr(Job) job = job_start(git, commands[i], GIT_ARGUMENTS(commit->id), -1, error);
        if (!job)
            return NULL;
        read_changes(git, job, commit->strings, g_array_set_size(renames, 0));
        status = job_status(job, error);
    }
    return status < 0 ? NULL : g_steal_pointer(&renames);
}
