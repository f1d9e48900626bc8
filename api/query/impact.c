/* impact: the callers of the functions that a diff touches. */
#include "api/query/calls.h"
#include "api/query/diff.h"
#include "api/query/queries.h"
#include "api/read/extents.h"
#include "api/read/shelf.h"

#include <inttypes.h>

/* As many as fit in a URL. */
#define MAX_IDS_IN_LINK 250

/* Tries the path less more and more leading directories, as `patch -p` would be told to. Git's prefix goes first. */
static bool find_stripped(const Query *query, const char *path, File *file, GError **error)
{
    if ((g_str_has_prefix(path, "a/") || g_str_has_prefix(path, "b/")) && query_find_file(query, path + 2, file, error))
        return true;
    for (; path && (!*error || (*error)->code == ERROR_NOT_FOUND); path = strchr(path + 1, '/')) {
        g_clear_error(error);
        if (query_find_file(query, path, file, error) || !*path)
            break;
    }
    return !*error;
}

static const Hunk *hunk_at(const FileDiff *diff, guint index)
{
    return &g_array_index(diff->hunks, Hunk, index);
}

/* `diff -N` names a new file on both sides. */
static bool starts_from_nothing(const FileDiff *diff)
{
    return !diff->old_path || (diff->hunks->len == 1 && g_str_has_prefix(hunk_at(diff, 0)->header, "@@ -0,0 "));
}

/* Its document is NO_DOCUMENT for a new file. `diff -u x.c.orig x.c` names the file only as the new one. */
static bool find_changed_file(const Query *query, const FileDiff *diff, File *file, GError **error)
{
    g_autoptr(GError) problem = NULL;
    if (!diff->old_path) {
        const char *path = diff->new_path + (g_str_has_prefix(diff->new_path, "b/") ? 2 : 0);
        if (query->snapshot_count == 1 && query_find_file(query, path, file, NULL))
            return raise_error(error, ERROR_INVALID, "the hunk %s makes %s, which the indexed version already has",
                               hunk_at(diff, 0)->header, path);
    } else if (!find_stripped(query, diff->old_path, file, &problem) && problem->code == ERROR_NOT_FOUND &&
               diff->new_path) {
        g_clear_error(&problem);
        find_stripped(query, diff->new_path, file, &problem);
    }
    if (diff->old_path && !problem)
        return true;
    file->document = NO_DOCUMENT;
    if (problem && problem->code != ERROR_NOT_FOUND)
        return raise_error(error, problem->code, "%s", problem->message);
    return starts_from_nothing(diff) ||
           raise_error(error, ERROR_INVALID, "the hunk %s changes %s, which the indexed version does not have",
                       hunk_at(diff, 0)->header, diff->old_path);
}

static Span without_trailing_space(Span text)
{
    while (text.size && g_ascii_isspace(text.bytes[text.size - 1]))
        text.size--;
    return text;
}

/* Editors and mail programs change the space at the end of a diff's lines. */
static bool is_same_line(Span indexed, Span quoted, uint32_t number)
{
    size_t mark = number == 1 ? byte_order_mark_size(quoted.bytes, quoted.size) : 0;
    indexed = without_trailing_space(indexed);
    quoted = without_trailing_space((Span){quoted.bytes + mark, quoted.size - mark});
    return indexed.size == quoted.size && memcmp(indexed.bytes, quoted.bytes, indexed.size) == 0;
}

/* `changes` has two flags for each line: whether something is added just before it, and whether it is removed. */
static bool mark_changes(File file, const Source *source, const Hunk *hunk, bool *changes, GError **error)
{
    uint32_t number = hunk->first_line;
    for (uint32_t i = 0; i < hunk->line_count; i++) {
        const DiffLine *line = &hunk->lines[i];
        bool is_added = line->mark == '+';
        if (number > source->lines.count + is_added ||
            (!is_added && !is_same_line(source_line(source, number), line->text, number)))
            return raise_error(error, ERROR_INVALID, "the hunk %s of %s does not fit the indexed text at line %u",
                               hunk->header, file_path(file), number);
        if (line->mark != ' ')
            changes[2 * (size_t)number + !is_added] = true;
        number += !is_added;
    }
    return true;
}

static bool add_touched(const Query *query, const FileDiff *diff, File file, Choice *touched, GError **error)
{
    if (file_document(file)->content != CONTENT_TEXT)
        return true;
    Shelf *shelf = shelf_new(query, query->scratch);
    excerpt_want_functions(shelf_excerpt(shelf, file));
    const Source *source = source_read(query, query->scratch, file, error);
    if (!source || !shelf_fetch(shelf, error))
        return false;
    bool *changes = arena_array(query->scratch, bool, 2 * ((size_t)source->lines.count + 2));
    for (guint i = 0; i < diff->hunks->len; i++)
        if (!mark_changes(file, source, hunk_at(diff, i), changes, error))
            return false;

    const Facts *facts = excerpt_facts(shelf_excerpt(shelf, file));
    for (uint32_t i = 0; i < facts->count.functions; i++) {
        const Extent *function = &facts->functions[i];
        size_t first = function->start.line, last = MIN(extent_last_line(function), source->lines.count);
        if (facts->symbols[function->symbol].id && first <= last &&
            memchr(&changes[2 * first + 1], true, 2 * (last - first) + 1))
            symbol_set_add_copy(touched->symbols, symbol_from_facts(facts, function->symbol, file.snapshot->project));
    }
    return true;
}

/* The same question by GET, so that `next` and `more` need no diff. */
static const Request *as_callers(const Request *request, const GPtrArray *touched)
{
    Request *callers = request_copy(request, "callers", TAKES(ID));
    for (guint i = 0; i < touched->len; i++) {
        uint64_t id = ((const Symbol *)touched->pdata[i])->id;
        if (i == MAX_IDS_IN_LINK || !request_set(callers, "id", arena_printf(request->arena, "%016" PRIx64, id), NULL))
            return request;
    }
    return callers;
}

bool select_impact(const Query *query, Selection *selection, GError **error)
{
    const GArray *diffs = diff_parse(query->arena, query->request->content, error);
    if (!diffs)
        return false;
    Choice *touched = choice_new(query);
    for (guint i = 0; i < diffs->len; i++) {
        ArenaMark mark = arena_mark(query->scratch);
        const FileDiff *diff = &g_array_index(diffs, FileDiff, i);
        File file;
        if (!find_changed_file(query, diff, &file, error) ||
            (file.document != NO_DOCUMENT && !add_touched(query, diff, file, touched, error)))
            return false;
        arena_rewind(query->scratch, mark);
    }
    selection->subjects = touched->symbols->list;
    selection->lists_subjects = true;
    selection->sequel = as_callers(query->request, touched->symbols->list);
    return select_callers_of(query, touched, selection, error);
}
