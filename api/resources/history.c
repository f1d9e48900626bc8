/* history: the commits of a file or a directory, as JSON, text or an Atom feed. */
#include "api/history/log.h"
#include "api/page/links.h"
#include "api/page/paging.h"
#include "api/resources/commits.h"
#include "api/resources/resources.h"

/* Of one commit. */
#define MAX_LISTED_FILES 100

typedef struct {
    const Query *query;
    Subject subject;
    const Log *log;
    const char *next;
} History;

static const char *const kind_names[] = {
    [FILE_ADDED] = "added", [FILE_MODIFIED] = "modified", [FILE_REMOVED] = "removed", [FILE_RENAMED] = "renamed"};

/* NULL unless the file is indexed, with its text. */
static const char *change_link(const History *history, const Commit *commit, const FileChange *change, bool is_view)
{
    File file = {history->subject.snapshot, change->document};
    bool is_text = file.document != NO_DOCUMENT && file_document(file)->content == CONTENT_TEXT;
    return is_text ? diff_link(history->query, file, commit->id, is_view) : NULL;
}

static json_t *entry_value(const History *history, const Commit *commit)
{
    json_t *files = json_array();
    for (guint i = 0; i < MIN(commit->changes->len, MAX_LISTED_FILES); i++) {
        const FileChange *change = &g_array_index(commit->changes, FileChange, i);
        json_t *file = json_object();
        put(file, "path", value_of_string(change->path));
        put(file, "change", value_of_string(kind_names[change->kind]));
        if (change->old_path)
            put(file, "old_path", value_of_string(change->old_path));
        put(file, "diff", value_of_string(change_link(history, commit, change, false)));
        json_array_append_new(files, file);
    }
    json_t *value = value_of_commit(commit);
    put(value, "total_files", json_integer(commit->changes->len));
    put(value, "files", files);
    return value;
}

static bool write_json(const History *history, Reply *reply, GError **error)
{
    const Log *log = history->log;
    json_t *head = value_of_place(history->subject.snapshot, history->subject.path);
    put(head, "total", json_pack("{sI sb}", "commits", (json_int_t)log->total, "exact", log->is_exact));
    put(head, "shallow", json_boolean(log->is_shallow));
    put(head, "next", value_of_string(history->next));
    ListWriter list = list_begin(reply, head, "commits");
    for (guint i = 0; i < log->commits->len; i++) {
        ArenaMark mark = arena_mark(history->query->scratch);
        if (!list_add(&list, entry_value(history, log->commits->pdata[i]), error))
            return false;
        arena_rewind(history->query->scratch, mark);
    }
    return list_end(&list);
}

static void write_text(const History *history, Reply *reply)
{
    const Log *log = history->log;
    reply->content_type = TYPE_TEXT;
    for (guint i = 0; i < log->commits->len; i++) {
        const Commit *commit = log->commits->pdata[i];
        append_commit(reply->body, commit);
        unicode_append_printable(g_string_append_c(reply->body, ' '), span_of(commit->subject));
        g_string_append_c(reply->body, '\n');
    }
    if (log->commits->len < log->total || !log->is_exact)
        reply->truncated = arena_printf(history->query->arena, "%u of %s%u commits", log->commits->len,
                                        log->is_exact ? "" : "at least ", log->total);
    if (history->next)
        g_string_append_printf(reply->body, "[next page: %s]\n", history->next);
}

/* XML allows no control character but these, not even as a reference, and neither U+FFFE nor U+FFFF. */
static void append_element(GString *out, const char *name, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autoptr(GString) allowed = g_string_new(NULL);
    for (const char *next = valid; *next; next = g_utf8_next_char(next)) {
        gunichar character = g_utf8_get_char(next);
        bool is_allowed = character < ' ' ? strchr("\t\n\r", (int)character) != NULL : (character | 1) != 0xFFFF;
        g_string_append_unichar(allowed, is_allowed ? character : 0xFFFD);
    }
    g_autofree char *escaped = g_markup_escape_text(allowed->str, -1);
    g_string_append_printf(out, "<%s>%s</%s>", name, escaped, name);
}

/* Feed readers need absolute URLs. */
static void append_link(const Request *request, GString *out, const char *relation, const char *url)
{
    g_autofree char *link = g_markup_printf_escaped("<link rel=\"%s\" href=\"%s%s\"/>", relation,
                                                    *url == '/' ? request->base_url : "", url);
    g_string_append(out, link);
}

static void append_entry(const History *history, const Commit *commit, const char *feed, const char *page, GString *out)
{
    const char *diff = change_link(history, commit, &g_array_index(commit->changes, FileChange, 0), true);
    g_string_append(out, "<entry>");
    append_element(out, "id", arena_printf(history->query->scratch, "%s:%s", feed, commit->id));
    append_element(out, "title", commit->subject);
    append_element(out, "published", text_of_time(commit->time));
    append_element(out, "updated", text_of_time(commit->commit_time));
    append_element(g_string_append(out, "<author>"), "name", commit->author);
    g_string_append(out, "</author>");
    append_link(history->query->request, out, "alternate", diff && commit->changes->len == 1 ? diff : page);
    append_element(out, "content", commit->message);
    g_string_append(out, "</entry>\n");
}

static void write_atom(const History *history, Reply *reply)
{
    const Request *request = history->query->request;
    const Snapshot *snapshot = history->subject.snapshot;
    const GPtrArray *commits = history->log->commits;
    const char *path = history->subject.path, *page = request_view_link(request);
    GString *out = reply->body, *id = g_string_append(arena_new_string(request->arena, 0), "urn:refdex:history");
    const char *parts[] = {snapshot->name, snapshot->version, path};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        g_string_append_uri_escaped(g_string_append_c(id, ':'), parts[i], "/", false);
    int64_t updated = 0;
    for (guint i = 0; i < commits->len; i++)
        updated = MAX(updated, ((const Commit *)commits->pdata[i])->commit_time);

    reply->content_type = "application/atom+xml; charset=utf-8";
    g_string_append(out, "<?xml version=\"1.0\" encoding=\"utf-8\"?>\n<feed xmlns=\"http://www.w3.org/2005/Atom\">");
    append_element(out, "id", id->str);
    append_element(out, "title",
                   arena_printf(request->arena, "History of %s%s%s", snapshot->name, *path ? "/" : "", path));
    append_element(out, "updated", text_of_time(updated));
    append_link(request, out, "self", request_link(request, 0)->str);
    append_link(request, out, "alternate", page);
    if (history->next)
        append_link(request, out, "next", history->next);
    g_string_append_c(out, '\n');
    for (guint i = 0; i < commits->len; i++)
        append_entry(history, commits->pdata[i], id->str, page, out);
    g_string_append(out, "</feed>\n");
}

bool serve_history(const Query *query, Reply *reply, GError **error)
{
    const Request *request = query->request;
    History history = {.query = query};
    if (!subject_find(query, request->file ? request->file : "", &history.subject, error) ||
        !(history.log = log_read(query, history.subject, request->offset, request->limit, error)))
        return false;
    uint32_t end = request->offset + history.log->commits->len;
    if (end < history.log->total || !history.log->is_exact)
        history.next = page_next_link(query, (Window){request->offset, end, end + 1});
    if (request->format == FORMAT_JSON)
        return write_json(&history, reply, error);
    (request->format == FORMAT_ATOM ? write_atom : write_text)(&history, reply);
    return true;
}
