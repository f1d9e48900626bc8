#include "tests/support/compare.h"

static const char *documents_of(const char *version)
{
    return sql(text_of("SELECT refdex.readable(d.path) || ' ' || d.key || E'\\n' FROM refdex.published v "
                       "JOIN refdex.snapshots s ON s.project = v.project AND s.id = v.snapshot "
                       "JOIN refdex.documents d ON d.project = s.project AND d.key = ANY (s.documents) "
                       "WHERE v.project_name = $1 AND v.version = '%s' ORDER BY 1",
                       version));
}

/* With nothing that names the version or its snapshot. */
static const char *answer_of(const char *version, const char *question)
{
    const char *limits = g_str_has_prefix(question, "file?") ? "" : "&limit=all";
    HttpReply reply = http_get("/api/v1/%s&project=%s&version=%s%s", question, project(), version, limits);
    ck_assert_msg(reply.status == 200 || reply.status == 404, "%s: %.2000s", question, reply.body);
    g_autoptr(GRegex) own = g_regex_new(text_of("snapshot=[0-9a-f,]+|\"%s\"|version=%s", version, version), 0, 0, NULL);
    return keep(g_regex_replace_literal(own, reply.body, -1, 0, "", 0, NULL), g_free);
}

static void assert_same_text(const char *subject, const char *a, const char *b)
{
    size_t same = 0;
    while (a[same] && a[same] == b[same])
        same++;
    size_t from = same - MIN(same, 300);
    ck_assert_msg(a[same] == b[same], "%s differs:\n%.900s\n%.900s", subject, a + from, b + from);
}

void assert_versions_equal(const char *version, const char *other, const char *const *questions)
{
    const char *documents = documents_of(version);
    ck_assert_str_ne(documents, "");
    assert_same_text("the documents", documents, documents_of(other));
    for (; *questions; questions++)
        assert_same_text(*questions, answer_of(version, *questions), answer_of(other, *questions));
}

void assert_as_full(const char *const *questions)
{
    index_tree("--version", "afresh", "--full", NULL);
    assert_versions_equal("current", "afresh", questions);
    Run dropped = refdex("drop", project(), "--version", "afresh", NULL);
    ck_assert_msg(dropped.status == 0, "%s", dropped.err);
}

const char *units_parsed(Run run)
{
    const char *count = strstr(run.out, "  Parsed ");
    if (!count)
        return strstr(run.out, "Found nothing changed") ? "nothing" : run.out;
    count += strlen("  Parsed ");
    return text_of("%.*s", (int)(strstr(count, " unit") - count), count);
}
