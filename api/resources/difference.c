/* diff: how a file differs between two revisions, or between one and the indexed text. */
#include "api/history/revision.h"
#include "api/resources/places.h"
#include "api/resources/resources.h"

#define DEFAULT_CONTEXT 3

typedef struct {
    const Query *query;
    File file;
    Revision old, new;
    const GArray *edits;
    uint32_t context;
} Difference;

/* Edits whose contexts touch. */
typedef struct {
    const Edit *first, *end;
    Edit range;
} Hunk;

/* A commit's first parent, or "" if it has none. */
static const char *find_parent(Git *git, const char *commit, GError **error)
{
    g_autoptr(GError) problem = NULL;
    const char *parent = git_resolve(git, arena_printf(git->query->arena, "%s^", commit), &problem);
    if (parent || problem->code == ERROR_NOT_FOUND)
        return parent ? parent : "";
    g_propagate_error(error, g_steal_pointer(&problem));
    return NULL;
}

static bool compare_sides(Git *git, Difference *difference, GError **error)
{
    if (!revision_check(&difference->old, error) || !revision_check(&difference->new, error))
        return false;
    difference->edits = edits_between(git, &difference->old.blob.source, &difference->new.blob.source, error);
    return difference->edits != NULL;
}

static bool read_sides(Difference *difference, GError **error)
{
    const Query *query = difference->query;
    const Request *request = query->request;
    File file = difference->file;
    g_autoptr(Git) git = git_open_at(query, file.snapshot, file_path(file), error);
    const char *new = NULL;
    if (!git || (request->new && !(new = git_resolve(git, request->new, error))))
        return false;
    const char *old = git->repository->commit;
    if (request->old || new)
        old = request->old ? git_resolve(git, request->old, error) : find_parent(git, new, error);
    if (!old || !revision_read(git, file, *old ? old : NULL, &difference->old, error) ||
        !(new ? revision_read(git, file, new, &difference->new, error)
              : revision_read_indexed(query, file, &difference->new, error)) ||
        !compare_sides(git, difference, error))
        return false;
    if (difference->edits->len > 0 || request->old || !new)
        return true;
    /* A commit of the file's history that seems to have left it alone is from when another file had its name. */
    return revision_follow(git, file, &difference->old, error) && revision_follow(git, file, &difference->new, error) &&
           compare_sides(git, difference, error);
}

/* Start with zeros. False after the last. */
static bool next_hunk(const Difference *difference, Hunk *hunk)
{
    const Edit *edits = (const Edit *)difference->edits->data;
    size_t index = hunk->end ? hunk->end - edits : 0, count = difference->edits->len;
    if (index == count)
        return false;
    const Edit *first = &edits[index], *last = first;
    while (last + 1 < edits + count && last[1].old_line - (last->old_line + last->old_count) <= 2 * difference->context)
        last++;
    uint32_t old_end = last->old_line + last->old_count, new_end = last->new_line + last->new_count;
    uint32_t before = MIN(difference->context, first->old_line - 1);
    uint32_t after = MIN(difference->context, difference->old.blob.source.lines.count + 1 - old_end);
    Edit range = {first->old_line - before, old_end + after - (first->old_line - before), first->new_line - before,
                  new_end + after - (first->new_line - before)};
    *hunk = (Hunk){first, last + 1, range};
    return true;
}

typedef void LineWriter(Arena *scratch, char sign, Span text, void *out);

static void write_lines(const Difference *difference, Hunk hunk, LineWriter *write, void *out)
{
    Arena *scratch = difference->query->scratch;
    const Source *old = &difference->old.blob.source, *new = &difference->new.blob.source;
    uint32_t number = hunk.range.old_line;
    for (const Edit *edit = hunk.first; edit < hunk.end; edit++) {
        for (; number < edit->old_line + edit->old_count; number++)
            write(scratch, number < edit->old_line ? ' ' : '-', source_line(old, number), out);
        for (uint32_t i = 0; i < edit->new_count; i++)
            write(scratch, '+', source_line(new, edit->new_line + i), out);
    }
    for (; number < hunk.range.old_line + hunk.range.old_count; number++)
        write(scratch, ' ', source_line(old, number), out);
}

/* A unified diff gives an empty side the line before it. */
static Edit as_unified(Edit range)
{
    range.old_line -= range.old_count == 0;
    range.new_line -= range.new_count == 0;
    return range;
}

static void append_line(Arena *scratch G_GNUC_UNUSED, char sign, Span text, void *out)
{
    unicode_append_printable(g_string_append_c(out, sign), text);
    g_string_append_c(out, '\n');
}

static void append_name(GString *out, const char *lead, const char *directory, const Revision *side)
{
    g_string_append(g_string_append(out, lead), side->path ? directory : "/dev/null");
    unicode_append_printable(out, span_of(side->path ? side->path : ""));
    g_string_append(out, side->path && strchr(side->path, ' ') ? "\t\n" : "\n");
}

static bool write_text(const Difference *difference, Reply *reply, GError **error)
{
    reply->content_type = TYPE_TEXT;
    if (difference->edits->len > 0) {
        append_name(reply->body, "--- ", "a/", &difference->old);
        append_name(reply->body, "+++ ", "b/", &difference->new);
    }
    for (Hunk hunk = {0}; next_hunk(difference, &hunk);) {
        Edit range = as_unified(hunk.range);
        g_string_append_printf(reply->body, "@@ -%u,%u +%u,%u @@\n", range.old_line, range.old_count, range.new_line,
                               range.new_count);
        write_lines(difference, hunk, append_line, reply->body);
        if (!reply_flush(reply, error))
            return false;
    }
    return true;
}

static void add_line(Arena *scratch, char sign, Span text, void *lines)
{
    char *bytes = arena_allocate(scratch, text.size + 1);
    *bytes = sign;
    memcpy(bytes + 1, text.bytes, text.size);
    json_array_append_new(lines, value_of_span((Span){bytes, text.size + 1}));
}

static json_t *side_value(const Revision *side)
{
    return json_pack("{so so}", "revision", value_of_string(side->commit), "path", value_of_string(side->path));
}

static bool write_json(const Difference *difference, Reply *reply, GError **error)
{
    json_int_t added = 0, removed = 0;
    for (guint i = 0; i < difference->edits->len; i++) {
        added += g_array_index(difference->edits, Edit, i).new_count;
        removed += g_array_index(difference->edits, Edit, i).old_count;
    }
    json_t *head = value_of_place(difference->file.snapshot, file_path(difference->file));
    put(head, "old", side_value(&difference->old));
    put(head, "new", side_value(&difference->new));
    put(head, "total", json_pack("{sI sI}", "added", added, "removed", removed));
    ListWriter list = list_begin(reply, head, "hunks");
    for (Hunk hunk = {0}; next_hunk(difference, &hunk);) {
        ArenaMark mark = arena_mark(difference->query->scratch);
        Edit range = as_unified(hunk.range);
        json_t *lines = json_array();
        write_lines(difference, hunk, add_line, lines);
        if (!list_add(&list,
                      json_pack("{si si si si so}", "old_line", range.old_line, "old_count", range.old_count,
                                "new_line", range.new_line, "new_count", range.new_count, "lines", lines),
                      error))
            return false;
        arena_rewind(difference->query->scratch, mark);
    }
    return list_end(&list);
}

static bool check_revision(const char *parameter, const char *value, GError **error)
{
    return !value || git_is_plain_revision(value) ||
           raise_error(error, ERROR_INVALID, "%s must be " REVISION_FORMS ", not '%s'", parameter, value);
}

bool serve_diff(const Query *query, Reply *reply, GError **error)
{
    const Request *request = query->request;
    Difference difference = {query,
                             .context = request_has(request, TAKES(CONTEXT)) ? request->context : DEFAULT_CONTEXT};
    return check_revision("old", request->old, error) && check_revision("new", request->new, error) &&
           query_find_file(query, request->file, &difference.file, error) && read_sides(&difference, error) &&
           (request->format == FORMAT_TEXT ? write_text : write_json)(&difference, reply, error);
}
