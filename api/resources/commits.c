#include "api/resources/commits.h"

/* In characters. */
enum { ID_WIDTH = 12, DATE_WIDTH = 10, AUTHOR_WIDTH = 20 };

json_t *value_of_commit(const Commit *commit)
{
    json_t *parents = json_array();
    for (char **parent = commit->parents; *parent; parent++)
        json_array_append_new(parents, value_of_string(*parent));
    json_t *value = json_object();
    put(value, "id", value_of_string(commit->id));
    put(value, "parents", parents);
    put(value, "author", value_of_string(commit->author));
    put(value, "email", value_of_string(commit->email));
    put(value, "date", value_of_string(text_of_time(commit->time)));
    put(value, "subject", value_of_string(commit->subject));
    put(value, "message", value_of_string(commit->message));
    return value;
}

void append_commit(GString *out, const Commit *commit)
{
    g_string_append_printf(out, "%-*.*s %-*.*s ", ID_WIDTH, ID_WIDTH, commit ? commit->id : "uncommitted", DATE_WIDTH,
                           DATE_WIDTH, commit ? text_of_time(commit->time) : "");
    Span author = span_of(commit ? commit->author : "");
    author.size = unicode_skip(author, AUTHOR_WIDTH);
    unicode_append_printable(out, author);
    g_string_append_printf(out, "%*s", AUTHOR_WIDTH - (int)unicode_count(author), "");
}
