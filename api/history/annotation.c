#include "api/history/annotation.h"

#include "api/history/revision.h"
#include "api/history/trail.h"
#include "api/support/quoted.h"

/* Lines as git counts them, with the commit that wrote them and the path that they then had in the work tree. */
typedef struct {
    uint32_t first, count;
    const char *commit, *name;
} Run;

/* Each run is a line `COMMIT OLD_LINE LINE COUNT`, and then headers of which `filename` is the last. */
static GArray *read_runs(Git *git, const Revision *revision, GError **error)
{
    Arena *arena = git->query->arena;
    g_autoptr(Job) job =
        job_start(git, GIT_BLAME, GIT_ARGUMENTS(revision->commit, git_path(git, revision->path)), -1, error);
    GArray *runs = arena_new_array(arena, sizeof(Run));
    Run run = {0};
    for (char *line; job && (line = job_read(job, '\n'));) {
        if (!run.commit) {
            char *next = strchrnul(line, ' ');
            run.commit = arena_copy(arena, line, next - line);
            g_ascii_strtoull(next, &next, 10);
            run.first = g_ascii_strtoull(next, &next, 10);
            run.count = g_ascii_strtoull(next, &next, 10);
        } else if (g_str_has_prefix(line, "filename ")) {
            run.name = unquote_path(arena, line + strlen("filename "));
            g_array_append_val(runs, run);
            run = (Run){0};
        }
    }
    return job && job_finish(job, error) ? runs : NULL;
}

static void note_shown(const Git *git, GHashTable *unknown, const char *path)
{
    g_autofree char *name = g_strconcat(git->subdirectory, git_path(git, path), NULL);
    g_hash_table_remove(unknown, name);
}

/* Lines from under a name that the file's trail does not reach are credited to the commit where that trail ends. */
static bool hide_names(Git *git, File file, const Revision *revision, GArray *runs, GError **error)
{
    g_autoptr(GHashTable) unknown = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < runs->len; i++)
        g_hash_table_add(unknown, (char *)g_array_index(runs, Run, i).name);
    note_shown(git, unknown, revision->path);
    g_autoptr(Trail) trail = trail_of_file(git, revision->path, file.document, revision->commit, NULL);
    const char *origin = revision->commit;
    for (bool is_added = false; g_hash_table_size(unknown) > 0 && !is_added;) {
        g_autoptr(Commit) commit = NULL;
        if (!trail_next(trail, &commit, error))
            return false;
        if (!commit)
            break;
        const FileChange *change = &g_array_index(commit->changes, FileChange, 0);
        if (change->old_path)
            note_shown(git, unknown, change->old_path);
        origin = arena_copy(git->query->arena, commit->id, strlen(commit->id));
        is_added = change->kind == FILE_ADDED;
    }
    for (Run *run = (Run *)runs->data; run < (Run *)runs->data + runs->len; run++)
        if (g_hash_table_contains(unknown, run->name))
            run->commit = origin;
    return true;
}

static int compare_newest_first(const void *left, const void *right)
{
    int64_t a = (*(Commit *const *)left)->commit_time, b = (*(Commit *const *)right)->commit_time;
    return (a < b) - (a > b);
}

/* By id. */
static GHashTable *describe_commits(Git *git, const GArray *runs, GError **error)
{
    Arena *arena = git->query->arena;
    GHashTable *commits = arena_new_table(arena, g_str_hash, g_str_equal);
    if (runs->len == 0)
        return commits;
    g_autoptr(Job) job = job_start(git, GIT_DESCRIBE, NULL, -1, error);
    if (!job)
        return NULL;
    g_autoptr(GString) ids = g_string_new(NULL);
    for (guint i = 0; i < runs->len; i++)
        g_string_append_c(g_string_append(ids, g_array_index(runs, Run, i).commit), '\n');
    job_write(job, (Span){ids->str, ids->len});
    job_end_input(job);
    for (Commit *commit; (commit = commit_read(git, job));)
        g_hash_table_insert(commits, (char *)commit->id, arena_own(arena, commit, (GDestroyNotify)commit_free));
    return job_finish(job, error) ? commits : NULL;
}

/* Git ends a line at each byte that is an LF, even inside a character of UTF-16. This gives the number of its line,
 * from 0, where each of the text's lines starts. */
static uint32_t *number_as_git(Arena *arena, const Blob *blob)
{
    const Lines *lines = &blob->source.lines;
    const uint8_t *bytes = (const uint8_t *)blob->bytes.bytes;
    uint32_t *numbers = arena_array(arena, uint32_t, lines->count + 1);
    bool is_little = blob->bytes.size >= 2 && bytes[0] == 0xFF && bytes[1] == 0xFE;
    bool is_big = blob->bytes.size >= 2 && bytes[0] == 0xFE && bytes[1] == 0xFF;
    if (!is_little && !is_big) {
        for (uint32_t line = 0; line < lines->count && lines->line_end == '\n'; line++)
            numbers[line] = line;
        return numbers;
    }
    uint32_t line = 0, number = 0;
    for (size_t i = 0; i + 1 < blob->bytes.size && line < lines->count; i += 2) {
        number += (bytes[i] == '\n') + (bytes[i + 1] == '\n');
        if (bytes[i + is_big] == (uint8_t)lines->line_end && bytes[i + is_little] == 0)
            numbers[++line] = number;
    }
    return numbers;
}

/* The commit of each line of a revision. */
static const Commit **blame(Git *git, File file, const Revision *revision, GError **error)
{
    Arena *arena = git->query->arena;
    uint32_t count = revision->blob.source.lines.count;
    const Commit **lines = arena_array(arena, const Commit *, count + 1);
    if (count == 0)
        return lines;
    GArray *runs = read_runs(git, revision, error);
    GHashTable *commits =
        runs && hide_names(git, file, revision, runs, error) ? describe_commits(git, runs, error) : NULL;
    if (!commits)
        return NULL;

    g_autoptr(GPtrArray) by_number = g_ptr_array_new();
    for (const Run *run = (Run *)runs->data; run < (Run *)runs->data + runs->len; run++) {
        Commit *commit = g_hash_table_lookup(commits, run->commit);
        g_ptr_array_set_size(by_number, (int)MAX(by_number->len, run->first - 1 + run->count));
        for (uint32_t i = 0; i < run->count; i++)
            by_number->pdata[run->first - 1 + i] = commit;
    }
    const uint32_t *numbers = number_as_git(arena, &revision->blob);
    for (uint32_t line = 0; line < count; line++)
        lines[line] = numbers[line] < by_number->len ? by_number->pdata[numbers[line]] : NULL;
    return lines;
}

/* Keeps the commits of the lines that the indexed text shares with the committed one. */
static const Commit **carry_over(Git *git, const Source *committed, const Commit **commits, const Source *indexed,
                                 GError **error)
{
    GArray *edits = edits_between(git, committed, indexed, error);
    if (!edits)
        return NULL;
    g_array_append_val(edits, ((Edit){committed->lines.count + 1, 0, indexed->lines.count + 1, 0}));
    const Commit **lines = arena_array(git->query->arena, const Commit *, indexed->lines.count + 1);
    uint32_t old = 1, new = 1;
    for (const Edit *edit = (Edit *)edits->data; edit < (Edit *)edits->data + edits->len; edit++) {
        for (; new < edit->new_line; old++, new++)
            lines[new - 1] = commits[old - 1];
        old += edit->old_count;
        new += edit->new_count;
    }
    return lines;
}

static void list_commits(Annotation *annotation)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (uint32_t line = 0; line < annotation->source->lines.count; line++)
        if (annotation->lines[line] && g_hash_table_add(seen, (Commit *)annotation->lines[line]))
            g_ptr_array_add(annotation->commits, (Commit *)annotation->lines[line]);
    g_ptr_array_sort(annotation->commits, compare_newest_first);
}

const Annotation *annotation_read(const Query *query, File file, const char *revision, GError **error)
{
    g_autoptr(Git) git = git_open_at(query, file.snapshot, file_path(file), error);
    Revision *committed = arena_array(query->arena, Revision, 1);
    if (!git || !(revision ? revision_find(git, file, revision, committed, error)
                           : revision_read(git, file, git->repository->commit, committed, error)))
        return NULL;
    if (committed->blob.type == BLOB_LACKING && !revision_check(committed, error))
        return NULL;
    Annotation *annotation = arena_allocate(query->arena, sizeof *annotation);
    *annotation = (Annotation){
        .revision = revision ? committed->commit : NULL,
        .source = revision ? &committed->blob.source : source_read(query, query->arena, file, error),
        .commits = arena_new_pointers(query->arena),
        .is_shallow = git->is_shallow,
    };
    annotation->lines = annotation->source ? blame(git, file, committed, error) : NULL;
    if (annotation->lines && !revision)
        annotation->lines = carry_over(git, &committed->blob.source, annotation->lines, annotation->source, error);
    if (!annotation->lines)
        return NULL;
    list_commits(annotation);
    return annotation;
}
