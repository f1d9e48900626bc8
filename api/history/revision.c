#include "api/history/revision.h"

#include "api/history/trail.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

/* Sets the revision's path and blob if the commit has that file. */
static bool read_named(Git *git, const char *path, Revision *revision, GError **error)
{
    g_autoptr(Job) job = job_start(git, GIT_LIST, GIT_ARGUMENTS(revision->commit, git_path(git, path)), -1, error);
    g_autofree char *id = NULL;
    for (ListedFile listed; job && listing_next(job, &listed);)
        if (!id && g_str_equal(listed.path, git_path(git, path)))
            id = g_strdup(listed.id);
    if (!job || !job_finish(job, error))
        return false;
    const Blob *blob = id ? blob_read(git, git->query->arena, id, path, error) : NULL;
    if (blob) {
        revision->path = path;
        revision->blob = *blob;
    }
    return blob || !id;
}

static const char *find_former_name(Git *git, File file, const char *since, GError **error)
{
    const char *name = file_path(file);
    g_autoptr(Trail) trail = trail_of_file(git, name, file.document, git->repository->commit, since);
    for (Commit *commit; trail_next(trail, &commit, error); commit_free(commit)) {
        if (!commit)
            return name;
        const char *old_path = g_array_index(commit->changes, FileChange, 0).old_path;
        name = old_path ? arena_copy(git->query->arena, old_path, strlen(old_path)) : name;
    }
    return NULL;
}

static Revision absent_at(const char *commit)
{
    return (Revision){commit, .blob = {BLOB_TEXT, span_of(""), {.bytes = span_of("")}}};
}

bool revision_read(Git *git, File file, const char *commit, Revision *revision, GError **error)
{
    *revision = absent_at(commit);
    return !commit || (read_named(git, file_path(file), revision, error) &&
                       (revision->path || revision_follow(git, file, revision, error)));
}

bool revision_follow(Git *git, File file, Revision *revision, GError **error)
{
    const char *name = revision->commit ? find_former_name(git, file, revision->commit, error) : file_path(file);
    if (!name || name == file_path(file))
        return name != NULL;
    *revision = absent_at(revision->commit);
    return read_named(git, name, revision, error);
}

bool revision_read_indexed(const Query *query, File file, Revision *revision, GError **error)
{
    const Source *source = source_read(query, query->arena, file, error);
    if (source)
        *revision = (Revision){NULL, file_path(file), {BLOB_TEXT, source->bytes, *source}};
    return source != NULL;
}

bool revision_check(const Revision *revision, GError **error)
{
    static const char *const reasons[] = {
        [BLOB_BINARY] = "it is binary",
        [BLOB_TOO_LARGE] = "it is too large",
        [BLOB_SECRET] = "the index would leave it out",
        [BLOB_LACKING] = "the clone is partial or damaged",
    };
    return revision->blob.type == BLOB_TEXT ||
           raise_error(error, ERROR_NOT_FOUND, "'%s' cannot be shown at %s, because %s", revision->path,
                       revision->commit, reasons[revision->blob.type]);
}

bool revision_find(Git *git, File file, const char *name, Revision *revision, GError **error)
{
    const char *commit = git_resolve(git, name, error);
    if (!commit || !revision_read(git, file, commit, revision, error))
        return false;
    if (!revision->path)
        return raise_error(error, ERROR_NOT_FOUND, "there is no file '%s' at revision '%s'", file_path(file), name);
    return revision_check(revision, error);
}

static GString *join_lines(const Source *source)
{
    GString *text = g_string_sized_new(source->bytes.size + 1);
    for (uint32_t number = 1; number <= source->lines.count; number++) {
        Span line = source_line(source, number);
        g_string_append_c(g_string_append_len(text, line.bytes, (gssize)line.size), '\n');
    }
    return text;
}

static Job *start_comparison(Git *git, const GString *new, GError **error)
{
    int file = memfd_create("text", MFD_CLOEXEC);
    bool is_written = file >= 0 && pwrite(file, new->str, new->len, 0) == (ssize_t)new->len;
    if (!is_written)
        g_set_error(error, REFDEX_ERROR, ERROR_FAILED, "cannot compare texts: %s", g_strerror(errno));
    Job *job = is_written ? job_start(git, GIT_COMPARE, NULL, file, error) : NULL;
    close(file);
    return job;
}

GArray *edits_between(Git *git, const Source *old, const Source *new, GError **error)
{
    GArray *edits = arena_new_array(git->query->arena, sizeof(Edit));
    g_autoptr(GString) before = join_lines(old);
    g_autoptr(GString) after = join_lines(new);
    if (g_string_equal(before, after))
        return edits;
    g_autoptr(Job) job = start_comparison(git, after, error);
    if (!job)
        return NULL;
    job_write(job, (Span){before->str, before->len});
    job_end_input(job);
    for (char *next; (next = job_read(job, ';'));) {
        Edit edit;
        uint32_t *numbers[] = {&edit.old_line, &edit.old_count, &edit.new_line, &edit.new_count};
        for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
            *numbers[i] = g_ascii_strtoull(next + (*next == ','), &next, 10);
        g_array_append_val(edits, edit);
    }
    int status = job_status(job, error);
    if (status >= 0 && status != 1)
        g_set_error(error, REFDEX_ERROR, ERROR_FAILED, "diff ended with status %d", status);
    return status == 1 ? edits : NULL;
}
