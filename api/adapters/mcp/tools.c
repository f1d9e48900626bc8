#include "api/adapters/mcp/tools.h"

#include "api/adapters/call.h"
#include "api/adapters/mcp/describe.h"
#include "api/render/values.h"
#include "common/error.h"

#define READ_LINES 250

typedef struct {
    const char *name, *type, *description;
    const char *parameter;      /* if it has another name */
    const char *const *choices; /* up to a NULL */
} Argument;

static const char *const relations[] = {"callers",    "callees", "bases",   "derived",         "overrides",
                                        "overridden", "targets", "members", "specializations", NULL};

static const Argument arguments[] = {
    {"name", "string",
     .description = "A symbol's name, case-sensitive, qualified as far as needed: tcp_push, sk_buff::next, "
                    "Queue::push, struct stat. Give either name or at."},
    {"at", "string",
     .description = "PATH:LINE:COLUMN, from 1: just the symbol written there, such as one overload or one local."},
    {"query", "string", .description = "What to look for.", .parameter = "q"},
    {"relation", "string",
     .description =
         "callers and callees also follow virtual and function-pointer calls. overrides: methods that override this "
         "one. overridden: those that it overrides. targets: functions stored in this function pointer.",
     .choices = relations},
    {"depth", "integer", .description = "How many steps to follow. Default 1."},
    {"file", "string", .description = "A path from the project's root."},
    {"path", "string", .description = "Only this file, directory or glob, from the project's root."},
    {"directory", "string", .description = "A path from the project's root. Default: the root.", .parameter = "path"},
    {"kind", "string",
     .description = "Only these kinds, comma-separated: function, method, constructor, class, struct, union, enum, "
                    "enumerator, typedef, field, variable, local, macro, namespace."},
    {"role", "string",
     .description =
         "Only these roles, comma-separated: definition, declaration, reference, read, write, call, address."},
    {"precise", "boolean",
     .description = "true: only what the compiler resolved. false: also the same spelling in inactive or unparsed "
                    "code. Default: false for an unqualified name."},
    {"body", "boolean", .description = "Show the whole source of each definition. Default true."},
    {"context", "integer", .description = "Lines to show before and after each hit. Default 0."},
    {"lines", "integer", .description = "Most lines to show of one file. Default 10."},
    {"offset", "integer", .description = "Where to go on, as the last answer said."},
    {"first_line", "integer", .description = "Default 1."},
    {"last_line", "integer", .description = "Default: " G_STRINGIFY(READ_LINES) " lines in all."},
    {"project", "string", .description = "Default: every project."},
    {"version", "string", .description = "Default: the project's default version."},
};

#define SCOPE "project", "version"

static const Tool tools[] = {
    {"find_definition", "Find a definition",
     "Shows where a function, type, field, variable or macro is defined, with its source. Use it first when you know "
     "the name.",
     "definitions", .arguments = {"name", "at", "kind", "path", "body", "offset", SCOPE}, .defaults = {"body", "true"}},
    {"find_references", "Find references",
     "Lists the lines where a symbol occurs, each with its enclosing function. Unlike a text search it tells apart "
     "symbols of the same name, and reads from writes: name=sk_buff::len role=write.",
     "references", .arguments = {"name", "at", "role", "kind", "path", "precise", "context", "lines", "offset", SCOPE}},
    {"find_related", "Follow calls and inheritance",
     "Lists a symbol's callers or callees (as call sites), base or derived classes, overrides, members or "
     "specializations. With depth over 1 it also gives the edges.",
     NULL, .arguments = {"relation", "name", "at", "depth", "path", "lines", "offset", SCOPE}, .required = 1},
    {"find_symbols", "Find symbols by name",
     "Finds symbols when you do not know the exact name: by prefix, substring, initials or with a typo, best first. "
     "Gives the kind, place and signature of each.",
     "symbols", .arguments = {"query", "kind", "path", "offset", SCOPE}, .required = 1},
    {"describe_symbol", "Describe a symbol",
     "Gives the signature, doc comment, type, size, use counts and direct relations of each symbol of a name.",
     "symbol", .arguments = {"name", "at", "kind", "path", "offset", SCOPE}, .defaults = {"limit", "10"},
     .describe = describe_symbols},
    {"search_code", "Search all text",
     "Searches the text of all files, comments and other languages too. Words are substrings that a file must all "
     "have, case-sensitive only if they hold a capital. Also \"a phrase\", /regex/, -word, OR, full:WORD, "
     "defs:NAME*, type:python, role:comment. path:NAME alone finds files by name.",
     "search", .arguments = {"query", "path", "context", "lines", "offset", SCOPE}, .required = 1},
    {"read_file", "Read a file", "Gives numbered lines of a file as it was indexed.", "file",
     .arguments = {"file", "first_line", "last_line", SCOPE}, .required = 1, .defaults = {"precise", "true"},
     .describe = describe_file},
    {"outline_file", "Outline a file",
     "Lists a file's definitions, nested, with their lines. Use it before reading a long file.", "outline",
     .arguments = {"file", SCOPE}, .required = 1, .describe = describe_outline},
    {"list_files", "List a directory", "Lists the files and directories in one directory of a project.", "tree",
     .arguments = {"directory", SCOPE}, .describe = describe_tree},
    {"list_projects", "List the projects", "Lists the indexed projects with their versions, commits and times.",
     "projects", .describe = describe_projects},
};

static const Argument *argument_find(const char *name)
{
    const Argument *argument = arguments;
    while (!g_str_equal(argument->name, name))
        argument++;
    return argument;
}

static json_t *schema_value(const Tool *tool)
{
    json_t *properties = json_object(), *required = json_array();
    for (unsigned i = 0; tool->arguments[i]; i++) {
        const Argument *argument = argument_find(tool->arguments[i]);
        json_t *choices = argument->choices ? json_array() : NULL;
        for (const char *const *choice = argument->choices; choice && *choice; choice++)
            json_array_append_new(choices, json_string(*choice));
        json_object_set_new(
            properties, argument->name,
            json_pack("{ss ss so*}", "type", argument->type, "description", argument->description, "enum", choices));
        if (i < tool->required)
            json_array_append_new(required, json_string(argument->name));
    }
    return json_pack("{ss so so sb}", "type", "object", "properties", properties, "required", required,
                     "additionalProperties", false);
}

json_t *tools_list(void)
{
    json_t *list = json_array();
    for (const Tool *tool = tools; tool < tools + G_N_ELEMENTS(tools); tool++)
        json_array_append_new(list, json_pack("{ss ss ss so s{sb sb}}", "name", tool->name, "title", tool->title,
                                              "description", tool->description, "inputSchema", schema_value(tool),
                                              "annotations", "readOnlyHint", true, "openWorldHint", false));
    return json_pack("{so}", "tools", list);
}

const Tool *tool_find(const char *name)
{
    for (const Tool *tool = tools; tool < tools + G_N_ELEMENTS(tools); tool++)
        if (g_str_equal(name, tool->name))
            return tool;
    return NULL;
}

/* Models fill in what they do not need with null or "". */
static bool is_given(const json_t *value)
{
    return value && !json_is_null(value) && !(json_is_string(value) && json_string_length(value) == 0);
}

/* The parameter's own check decides, so "3" is as good as 3, and a list repeats it. */
static bool set_argument(Request *request, const Argument *argument, json_t *value, GError **error)
{
    for (size_t i = 0; i < (json_is_array(value) ? json_array_size(value) : 1); i++) {
        json_t *each = json_is_array(value) ? json_array_get(value, i) : value;
        if (json_is_array(each) || json_is_object(each))
            return raise_error(error, ERROR_INVALID, "%s must be of the type %s", argument->name, argument->type);
        const char *text = json_is_string(each)   ? json_string_value(each)
                           : json_is_number(each) ? arena_printf(request->arena, "%.17g", json_number_value(each))
                           : json_is_true(each)   ? "true"
                                                  : "false";
        if (is_given(each) &&
            !request_set(request, argument->parameter ? argument->parameter : argument->name, text, error))
            return false;
    }
    return true;
}

static bool check_arguments(const Tool *tool, json_t *given, GError **error)
{
    for (void *member = json_object_iter(given); member; member = json_object_iter_next(given, member))
        if (!g_strv_contains(tool->arguments, json_object_iter_key(member))) {
            g_autofree char *known = g_strjoinv(", ", (char **)tool->arguments);
            return raise_error(error, ERROR_INVALID, "unknown argument '%.100s': %s takes %s",
                               json_object_iter_key(member), tool->name, *known ? known : "none");
        }
    for (unsigned i = 0; i < tool->required; i++)
        if (!is_given(json_object_get(given, tool->arguments[i])))
            return raise_error(error, ERROR_INVALID, "%s needs %s", tool->name, tool->arguments[i]);
    if (g_strv_contains(tool->arguments, "at") &&
        is_given(json_object_get(given, "name")) == is_given(json_object_get(given, "at")))
        return raise_error(error, ERROR_INVALID, "%s needs either name or at", tool->name);
    const char *relation = string_at(given, "relation");
    if (!tool->endpoint && !(relation && g_strv_contains(relations, relation))) {
        g_autofree char *known = g_strjoinv(", ", (char **)relations);
        return raise_error(error, ERROR_INVALID, "relation must be one of %s", known);
    }
    return true;
}

Request *tool_request(const Tool *tool, Arena *arena, json_t *given, GError **error)
{
    if (!check_arguments(tool, given, error))
        return NULL;
    Request *request = call_new(arena, tool->endpoint ? tool->endpoint : string_at(given, "relation"));
    for (const char *const *name = tool->arguments; *name; name++) {
        const Argument *argument = argument_find(*name);
        json_t *value = json_object_get(given, *name);
        if (value && argument->choices != relations && !set_argument(request, argument, value, error))
            return NULL;
    }
    for (const char *const *pair = tool->defaults; *pair; pair += 2)
        if (!is_given(json_object_get(given, pair[0])) && !request_set(request, pair[0], pair[1], error))
            return NULL;
    if (request->accepted & TAKES(LAST_LINE) && !request_has(request, TAKES(LAST_LINE)))
        request->last_line = request->first_line + READ_LINES - 1;
    return request;
}
