#include "api/page/links.h"

#define VIEW_ROOT "/?view="

/* "&project=P&version=V&file=PATH". */
static GString *place_arguments(Arena *arena, const char *project, const char *version, Parameter parameter,
                                const char *path)
{
    GString *arguments = arena_new_string(arena, 127);
    link_add(arguments, PARAMETER_PROJECT, project);
    if (version)
        link_add(arguments, PARAMETER_VERSION, version);
    link_add(arguments, parameter, path);
    return arguments;
}

/* Every file of every answer has four of these, so it does without printf. */
static const char *join(const Request *request, Arena *arena, const char *start, const GString *arguments)
{
    const char *rest = arguments->str + g_str_has_suffix(start, "?");
    char *link = arena_allocate(arena, strlen(request->public_url) + strlen(start) + arguments->len + 1);
    g_stpcpy(g_stpcpy(g_stpcpy(link, request->public_url), start), rest);
    return link;
}

const char *view_link(const Request *request, Arena *arena, const char *project, const char *version, const char *path)
{
    return join(request, arena, VIEW_ROOT "file", place_arguments(arena, project, version, PARAMETER_FILE, path));
}

AnswerLinks file_links(const Query *query, const Repository *repositories, File file)
{
    const Request *request = query->request;
    Arena *arena = query->scratch;
    const GString *place =
        place_arguments(arena, file.snapshot->name, file.snapshot->version, PARAMETER_FILE, file_path(file));
    AnswerLinks links = {join(request, arena, VIEW_ROOT "file", place),
                         .download = join(request, arena, API_ROOT "raw?", place)};
    if (repository_holding(repositories, file_path(file)))
        links.history = join(request, arena, API_ROOT "history?", place);
    if (links.history && file_document(file)->content == CONTENT_TEXT)
        links.annotate = join(request, arena, API_ROOT "annotate?", place);
    return links;
}

AnswerLinks directory_links(const Query *query, const Repository *repositories, const Snapshot *snapshot,
                            const char *prefix)
{
    Arena *arena = query->scratch;
    const char *path = *prefix ? arena_copy(arena, prefix, strlen(prefix) - 1) : ".";
    AnswerLinks links = {.view = join(query->request, arena, VIEW_ROOT "tree",
                                      place_arguments(arena, snapshot->name, snapshot->version, PARAMETER_PATH, path))};
    if (repository_holding(repositories, prefix))
        links.history = join(query->request, arena, API_ROOT "history?",
                             place_arguments(arena, snapshot->name, snapshot->version, PARAMETER_FILE, path));
    return links;
}

const char *diff_link(const Query *query, File file, const char *commit, bool is_view)
{
    GString *arguments =
        place_arguments(query->scratch, file.snapshot->name, file.snapshot->version, PARAMETER_FILE, file_path(file));
    link_add(arguments, PARAMETER_NEW, commit);
    return join(query->request, query->scratch, is_view ? VIEW_ROOT "diff" : API_ROOT "diff?", arguments);
}

const char *request_view_link(const Request *request)
{
    Parameters layout = TAKES(FORMAT) | TAKES(MAX_CHARS) | TAKES(LIMIT) | TAKES(LINES) | TAKES(CONTEXT) | TAKES(BODY);
    Parameters paging =
        TAKES(SNAPSHOT) | TAKES(OLD_SNAPSHOT) | TAKES(OFFSET) | TAKES(ONLY) | TAKES(START) | TAKES(STOP);
    const char *arguments = strchr(request_link(request, layout | paging)->str, '?') + 1;
    return arena_printf(request->arena, "%s" VIEW_ROOT "%s%s%s", request->public_url, request->endpoint,
                        *arguments ? "&" : "", arguments);
}
