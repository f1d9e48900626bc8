#include "api/page/links.h"

#define VIEW_ROOT "/?view="

const char *view_link(const Request *request, Arena *arena, const char *project, const char *version, const char *path)
{
    GString *link =
        g_string_append(g_string_append(arena_new_string(arena, 255), request->public_url), VIEW_ROOT "file");
    link_add(link, PARAMETER_PROJECT, project);
    link_add(link, PARAMETER_VERSION, version);
    link_add(link, PARAMETER_FILE, path);
    return link->str;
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
