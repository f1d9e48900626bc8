#include "api/history/log.h"

#include "api/history/trail.h"

bool subject_find(const Query *query, const char *path, Subject *subject, GError **error)
{
    File file;
    const char *prefix;
    g_autoptr(GError) problem = NULL;
    if (query_find_file(query, path, &file, &problem)) {
        *subject = (Subject){file.snapshot, file_path(file), file.document};
        return true;
    }
    if (problem->code == ERROR_NOT_FOUND) {
        g_clear_error(&problem);
        if (query_find_directory(query, path, &file, &prefix, &problem)) {
            *subject =
                (Subject){file.snapshot, arena_copy(query->arena, prefix, strlen(prefix) - !!*prefix), NO_DOCUMENT};
            return true;
        }
    }
    if (problem->code == ERROR_NOT_FOUND)
        return raise_error(error, ERROR_NOT_FOUND, "there is no file or directory '%s'", path);
    g_propagate_error(error, g_steal_pointer(&problem));
    return false;
}

const Log *log_read(const Query *query, Subject subject, uint32_t offset, uint32_t limit, GError **error)
{
    bool is_file = subject.document != NO_DOCUMENT;
    const char *path = is_file || !*subject.path ? subject.path : arena_printf(query->arena, "%s/", subject.path);
    g_autoptr(Git) git = git_open_at(query, subject.snapshot, path, error);
    if (!git)
        return NULL;
    g_autoptr(Trail) trail = is_file ? trail_of_file(git, path, subject.document, git->repository->commit, NULL)
                                     : trail_of_directory(git, path);
    Log *log = arena_allocate(query->arena, sizeof *log);
    *log = (Log){arena_new_pointers(query->arena), .is_shallow = git->is_shallow};
    g_ptr_array_set_free_func(log->commits, (GDestroyNotify)commit_free);

    for (uint64_t end = (uint64_t)offset + limit; log->total < end + LOG_COUNTED_COMMITS; log->total++) {
        g_autoptr(Commit) commit = NULL;
        g_autoptr(GError) problem = NULL;
        if (!trail_next(trail, &commit, &problem)) {
            /* What was found in time is a page, though perhaps a short one. */
            if (git->is_late && log->commits->len > 0)
                return log;
            g_propagate_error(error, g_steal_pointer(&problem));
            return NULL;
        }
        log->is_exact = !commit;
        if (!commit)
            break;
        if (log->total >= offset && log->total < end)
            g_ptr_array_add(log->commits, g_steal_pointer(&commit));
        if (log->total == end)
            git->deadline = MIN(git->deadline, g_get_monotonic_time() + LOG_COUNTING_SECONDS * G_TIME_SPAN_SECOND);
    }
    return log;
}
