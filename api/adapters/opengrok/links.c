/* Links that people have pasted lead to the same thing in the front-end. A redirect names no fragment, so the browser
 * keeps the #LINE that it has. Nothing is looked up: the page does that, and says what is missing. */
#include "api/adapters/opengrok/routes.h"

static GString *page_link(const Visit *visit, const char *view)
{
    GString *link = g_string_append(arena_new_string(visit->exchange->arena, 0), visit->exchange->base_url);
    g_string_append(link, "/?");
    if (view)
        g_string_append(g_string_append(link, "view="), view);
    if (visit->project)
        link_add(link, PARAMETER_PROJECT, visit->project);
    return link;
}

static void add_if_given(GString *link, Parameter parameter, const char *value)
{
    if (value && *value)
        link_add(link, parameter, value);
}

static bool redirect(const Visit *visit, GString *link)
{
    if (link->str[link->len - 1] == '?')
        g_string_truncate(link, link->len - 1);
    visit->exchange->status = 302;
    exchange_add_header(visit->exchange, "Location", link->str);
    return true;
}

bool link_to_file(const Visit *visit, GError **error G_GNUC_UNUSED)
{
    if (!visit->project)
        return redirect(visit, page_link(visit, NULL));
    bool is_source = g_str_equal(visit->view, "file");
    bool is_directory = is_source && (!*visit->path || g_str_has_suffix(visit->exchange->path, "/"));
    bool is_annotated = is_source && g_strcmp0(field_value(visit->fields, "a"), "true") == 0;
    GString *link = page_link(visit, is_directory ? "tree" : is_annotated ? "annotate" : visit->view);
    add_if_given(link, is_directory ? PARAMETER_PATH : PARAMETER_FILE, visit->path);
    if (is_source && !is_directory)
        add_if_given(link, PARAMETER_REVISION, field_value(visit->fields, "r"));
    return redirect(visit, link);
}

/* Of /PROJECT/PATH@REVISION. */
static const char *revision_of(const char *value)
{
    const char *mark = value ? strrchr(value, '@') : NULL;
    return mark ? mark + 1 : value;
}

bool link_to_diff(const Visit *visit, GError **error G_GNUC_UNUSED)
{
    GString *link = page_link(visit, visit->view);
    add_if_given(link, PARAMETER_FILE, visit->path);
    add_if_given(link, PARAMETER_OLD, revision_of(field_value(visit->fields, "r1")));
    add_if_given(link, PARAMETER_NEW, revision_of(field_value(visit->fields, "r2")));
    return redirect(visit, link);
}

bool link_to_feed(const Visit *visit, GError **error G_GNUC_UNUSED)
{
    GString *link = g_string_append(arena_new_string(visit->exchange->arena, 0), visit->exchange->base_url);
    g_string_append(link, API_ROOT "history?");
    add_if_given(link, PARAMETER_PROJECT, visit->project);
    add_if_given(link, PARAMETER_FILE, visit->path);
    link_add(link, PARAMETER_FORMAT, "atom");
    return redirect(visit, link);
}

bool link_to_search(const Visit *visit, GError **error)
{
    const char *q = visit_query(visit, error);
    if (!q)
        return false;
    GString *link = page_link(visit, NULL);
    add_if_given(link, PARAMETER_Q, q);
    const GPtrArray *projects = visit_projects(visit);
    for (guint i = 0; i < projects->len && !visit->project; i++)
        link_add(link, PARAMETER_PROJECT, projects->pdata[i]);
    bool is_like_a_pattern = *visit->path == ':' || strpbrk(visit->path, "*?[\\");
    add_if_given(link, PARAMETER_PATH,
                 arena_printf(visit->exchange->arena, "%s%s", is_like_a_pattern ? ":(literal)" : "", visit->path));
    /* /more/PROJECT/PATH is the page of all that file's lines. */
    add_if_given(link, PARAMETER_LINES, *visit->path ? "all" : NULL);
    add_if_given(link, PARAMETER_SORT, visit_sort(visit));
    return redirect(visit, link);
}
