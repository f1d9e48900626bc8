#include "api/request.h"

#include "common/error.h"
#include "common/git_runner.h"

#include <stddef.h>

#define DEFAULT_LIMIT 25
#define DEFAULT_LINES 10
#define DEFAULT_MARKDOWN_CHARACTERS 4000
#define MIN_MARKDOWN_CHARACTERS 300

typedef struct {
    Parameter parameter;
    const char *value;
} Argument;

typedef struct Rule Rule;

/* Stores a value in a field of the request. Returns NULL, or what the value should have been. */
typedef const char *Reader(const Rule *rule, Arena *arena, const char *value, void *field);

struct Rule {
    const char *name;
    Reader *read;
    size_t field;
    bool is_repeatable;
    uint32_t least, most;     /* of a number */
    const char *const *words; /* of a choice, in the order of its enum */
};

static const char *read_string(const Rule *rule G_GNUC_UNUSED, Arena *arena G_GNUC_UNUSED, const char *value,
                               void *field)
{
    *(const char **)field = value;
    return *value ? NULL : "some text";
}

static const char *read_strings(const Rule *rule G_GNUC_UNUSED, Arena *arena G_GNUC_UNUSED, const char *value,
                                void *field)
{
    g_ptr_array_add(*(GPtrArray **)field, (char *)value);
    return *value ? NULL : "some text";
}

/* The empty path is the root. */
static const char *read_paths(const Rule *rule, Arena *arena, const char *value, void *field)
{
    return read_strings(rule, arena, *value ? value : ".", field);
}

static bool parse_number(const char *text, uint32_t least, uint32_t most, uint32_t *number)
{
    guint64 value = 0;
    bool is_valid = g_ascii_string_to_unsigned(text, 10, least, most, &value, NULL);
    *number = (uint32_t)value;
    return is_valid;
}

static const char *read_number(const Rule *rule, Arena *arena, const char *value, void *field)
{
    if (parse_number(value, rule->least, rule->most, field))
        return NULL;
    return arena_printf(arena, "a whole number from %u to %u", rule->least, rule->most);
}

static const char *read_limit(const Rule *rule G_GNUC_UNUSED, Arena *arena G_GNUC_UNUSED, const char *value,
                              void *field)
{
    if (g_str_equal(value, "all"))
        *(uint32_t *)field = UNLIMITED;
    else if (!parse_number(value, 1, UNLIMITED, field))
        return "a whole number from 1, or all";
    return NULL;
}

static const char *read_boolean(const Rule *rule G_GNUC_UNUSED, Arena *arena G_GNUC_UNUSED, const char *value,
                                void *field)
{
    *(bool *)field = g_str_equal(value, "true");
    return *(bool *)field || g_str_equal(value, "false") ? NULL : "true or false";
}

static const char *read_choice(const Rule *rule, Arena *arena, const char *value, void *field)
{
    for (unsigned i = 0; rule->words[i]; i++)
        if (g_str_equal(value, rule->words[i])) {
            *(unsigned *)field = i;
            return NULL;
        }
    g_autofree char *words = g_strjoinv(", ", (char **)rule->words);
    return arena_printf(arena, "one of %s", words);
}

/* Reads a comma-separated set, in which `word_of` names each bit. */
static const char *read_set(Arena *arena, const char *value, uint32_t *set, const char *(*word_of)(unsigned bit))
{
    g_auto(GStrv) words = g_strsplit(value, ",", -1);
    bool is_valid = words[0] != NULL;
    for (char **word = words; *word && is_valid; word++) {
        unsigned bit = 0;
        g_strstrip(*word);
        while (bit < 32 && g_strcmp0(word_of(bit), *word) != 0)
            bit++;
        is_valid = bit < 32;
        *set |= is_valid ? UINT32_C(1) << bit : 0;
    }
    if (is_valid)
        return NULL;
    g_autoptr(GString) known = g_string_new(NULL);
    for (unsigned bit = 0; bit < 32; bit++)
        if (word_of(bit))
            g_string_append_printf(known, "%s%s", known->len ? ", " : "", word_of(bit));
    return arena_printf(arena, "a comma-separated list of %s", known->str);
}

static const char *kind_of_bit(unsigned bit)
{
    return kind_name(bit);
}

static const char *role_of_bit(unsigned bit)
{
    return role_name(UINT32_C(1) << bit);
}

static const char *read_kinds(const Rule *rule G_GNUC_UNUSED, Arena *arena, const char *value, void *field)
{
    return read_set(arena, value, field, kind_of_bit);
}

static const char *read_roles(const Rule *rule G_GNUC_UNUSED, Arena *arena, const char *value, void *field)
{
    return read_set(arena, value, field, role_of_bit);
}

const char *change_name(Change change)
{
    static const char *const names[CHANGE_COUNT] = {"added", "removed", "changed"};
    return change < CHANGE_COUNT ? names[change] : NULL;
}

static const char *change_of_bit(unsigned bit)
{
    return change_name(bit);
}

static const char *read_changes(const Rule *rule G_GNUC_UNUSED, Arena *arena, const char *value, void *field)
{
    return read_set(arena, value, field, change_of_bit);
}

bool symbol_id_parse(const char *text, uint64_t *id)
{
    if (strlen(text) != 16 || strspn(text, "0123456789abcdefABCDEF") != 16)
        return false;
    *id = g_ascii_strtoull(text, NULL, 16);
    return true;
}

static const char *read_id(const Rule *rule G_GNUC_UNUSED, Arena *arena G_GNUC_UNUSED, const char *value, void *field)
{
    uint64_t id;
    if (!symbol_id_parse(value, &id))
        return "16 hex digits";
    g_array_append_val(*(GArray **)field, id);
    return NULL;
}

static const char *read_revision(const Rule *rule G_GNUC_UNUSED, Arena *arena G_GNUC_UNUSED, const char *value,
                                 void *field)
{
    *(const char **)field = value;
    return git_is_plain_revision(value) ? NULL : REVISION_FORMS;
}

/* From the right, since a path may hold colons. */
static const char *read_place(const Rule *rule G_GNUC_UNUSED, Arena *arena, const char *value, void *field)
{
    Place *place = field;
    char *path = arena_copy(arena, value, strlen(value));
    uint32_t *numbers[] = {&place->column, &place->line};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        char *colon = strrchr(path, ':');
        if (!colon || colon == path || !parse_number(colon + 1, 1, INT32_MAX, numbers[i]))
            return "PATH:LINE:COLUMN, counting from 1";
        *colon = '\0';
    }
    place->path = path;
    return NULL;
}

#define FIELD(member) .field = offsetof(Request, member)
#define WORDS(...) .words = ((const char *const[]){__VA_ARGS__, NULL})

static const Rule rules[PARAMETER_COUNT] = {
    [PARAMETER_NAME] = {"name", read_string, FIELD(name)},
    [PARAMETER_ID] = {"id", read_id, FIELD(ids), .is_repeatable = true},
    [PARAMETER_AT] = {"at", read_place, FIELD(at)},
    [PARAMETER_Q] = {"q", read_string, FIELD(q)},
    [PARAMETER_TEXT] = {"text", read_string, FIELD(text)},
    [PARAMETER_REGEX] = {"regex", read_string, FIELD(regex)},
    [PARAMETER_CASE] = {"case", read_choice, FIELD(letter_case), WORDS("yes", "no", "auto")},
    [PARAMETER_MATCH] = {"match", read_choice, FIELD(match), WORDS("exact", "prefix", "substring", "regex")},
    [PARAMETER_FROM] = {"from", read_string, FIELD(from)},
    [PARAMETER_TO] = {"to", read_string, FIELD(to)},
    [PARAMETER_FILE] = {"file", read_string, FIELD(file)},
    [PARAMETER_OLD] = {"old", read_string, FIELD(old)},
    [PARAMETER_NEW] = {"new", read_string, FIELD(new)},
    [PARAMETER_CHANGE] = {"change", read_changes, FIELD(changes), .is_repeatable = true},
    [PARAMETER_REVISION] = {"revision", read_revision, FIELD(revision)},
    [PARAMETER_PROJECT] = {"project", read_strings, FIELD(projects), .is_repeatable = true},
    [PARAMETER_VERSION] = {"version", read_string, FIELD(version)},
    [PARAMETER_PATH] = {"path", read_paths, FIELD(paths), .is_repeatable = true},
    [PARAMETER_EXCLUDE] = {"exclude", read_strings, FIELD(excludes), .is_repeatable = true},
    [PARAMETER_KIND] = {"kind", read_kinds, FIELD(kinds), .is_repeatable = true},
    [PARAMETER_ROLE] = {"role", read_roles, FIELD(roles), .is_repeatable = true},
    [PARAMETER_IN] = {"in", read_string, FIELD(in)},
    [PARAMETER_PRECISE] = {"precise", read_boolean, FIELD(precise)},
    [PARAMETER_DEPTH] = {"depth", read_number, FIELD(depth), .least = 1, .most = MAX_DEPTH},
    [PARAMETER_BODY] = {"body", read_boolean, FIELD(body)},
    [PARAMETER_FIRST_LINE] = {"first_line", read_number, FIELD(first_line), .least = 1, .most = INT32_MAX},
    [PARAMETER_LAST_LINE] = {"last_line", read_number, FIELD(last_line), .least = 1, .most = INT32_MAX},
    [PARAMETER_TOKENS] = {"tokens", read_boolean, FIELD(tokens)},
    [PARAMETER_LIMIT] = {"limit", read_limit, FIELD(limit)},
    [PARAMETER_LINES] = {"lines", read_limit, FIELD(lines)},
    [PARAMETER_CONTEXT] = {"context", read_number, FIELD(context), .most = MAX_CONTEXT},
    [PARAMETER_SORT] = {"sort", read_choice, FIELD(sort), WORDS("path", "relevance", "modified")},
    [PARAMETER_FORMAT] = {"format", read_choice, FIELD(format),
                          WORDS("json", "text", "grep", "dot", "markdown", "atom")},
    [PARAMETER_MAX_CHARS] = {"max_chars", read_number, FIELD(max_chars), .least = MIN_MARKDOWN_CHARACTERS,
                             .most = MAX_MARKDOWN_CHARACTERS},
    [PARAMETER_SNAPSHOT] = {"snapshot", read_string, FIELD(snapshot)},
    [PARAMETER_OLD_SNAPSHOT] = {"old_snapshot", read_string, FIELD(old_snapshot)},
    [PARAMETER_OFFSET] = {"offset", read_number, FIELD(offset), .most = INT32_MAX},
    [PARAMETER_ONLY] = {"only", read_string, FIELD(only)},
    [PARAMETER_START] = {"start", read_number, FIELD(start), .most = INT32_MAX},
    [PARAMETER_STOP] = {"stop", read_number, FIELD(stop), .least = 1, .most = INT32_MAX},
};

Request *request_new(Arena *arena, const char *endpoint, Parameters accepted)
{
    Request *request = arena_allocate(arena, sizeof *request);
    *request = (Request){
        .arena = arena,
        .endpoint = endpoint,
        .base_url = "",
        .public_url = "",
        .accepted = accepted,
        .arguments = arena_new_array(arena, sizeof(Argument)),
        .ids = arena_new_array(arena, sizeof(uint64_t)),
        .projects = arena_new_pointers(arena),
        .paths = arena_new_pointers(arena),
        .excludes = arena_new_pointers(arena),
        .depth = 1,
        .first_line = 1,
        .last_line = INT32_MAX,
        .limit = DEFAULT_LIMIT,
        .lines = DEFAULT_LINES,
        .stop = UINT32_MAX,
        .max_chars = DEFAULT_MARKDOWN_CHARACTERS,
        .match = MATCH_BEST,
    };
    return request;
}

bool request_set(Request *request, const char *name, const char *value, GError **error)
{
    Parameter parameter = 0;
    while (parameter < PARAMETER_COUNT && !g_str_equal(name, rules[parameter].name))
        parameter++;
    if (!(request->accepted & PARAMETER_BIT(parameter)))
        return raise_error(error, ERROR_INVALID, "unknown parameter '%s': %s takes %s", name, request->endpoint,
                           request->accepted ? parameter_list(request->arena, request->accepted, "and") : "none");

    const Rule *rule = &rules[parameter];
    if (request_has(request, PARAMETER_BIT(parameter)) && !rule->is_repeatable)
        return raise_error(error, ERROR_INVALID, "%s is given more than once", name);
    if (request->arguments->len == MAX_PARAMETERS)
        return raise_error(error, ERROR_INVALID, "a request takes at most %d parameters", MAX_PARAMETERS);
    const char *wanted = rule->read(rule, request->arena, value, (char *)request + rule->field);
    if (wanted)
        return raise_error(error, ERROR_INVALID, "%s must be %s, not '%s'", name, wanted, value);

    request->given |= PARAMETER_BIT(parameter);
    g_array_append_val(request->arguments, ((Argument){parameter, value}));
    return true;
}

Request *request_copy(const Request *request, const char *endpoint, Parameters more)
{
    Request *copy = request_new(request->arena, endpoint, request->accepted | more);
    copy->caller = request->caller;
    copy->base_url = request->base_url;
    copy->public_url = request->public_url;
    for (guint i = 0; i < request->arguments->len; i++) {
        Argument argument = g_array_index(request->arguments, Argument, i);
        request_set(copy, rules[argument.parameter].name, argument.value, NULL);
    }
    return copy;
}

const char *parameter_name(Parameter parameter)
{
    return rules[parameter].name;
}

const char *format_name(Format format)
{
    return rules[PARAMETER_FORMAT].words[format];
}

const char *parameter_list(Arena *arena, Parameters parameters, const char *conjunction)
{
    g_autoptr(GString) list = g_string_new(NULL);
    for (Parameter parameter = 0; parameter < PARAMETER_COUNT; parameter++) {
        if (!(parameters & PARAMETER_BIT(parameter)))
            continue;
        parameters &= ~PARAMETER_BIT(parameter);
        if (list->len && parameters)
            g_string_append(list, ", ");
        else if (list->len)
            g_string_append_printf(list, " %s ", conjunction);
        g_string_append(list, rules[parameter].name);
    }
    return arena_copy(arena, list->str, list->len);
}

void link_add(GString *link, Parameter parameter, const char *value)
{
    if (link->len == 0 || link->str[link->len - 1] != '?')
        g_string_append_c(link, '&');
    g_string_append_c(g_string_append(link, rules[parameter].name), '=');
    g_string_append_uri_escaped(link, value, "/:,", false);
}

GString *request_link(const Request *request, Parameters without)
{
    GString *link = g_string_append(arena_new_string(request->arena, 255), request->public_url);
    g_string_append_c(g_string_append(g_string_append(link, API_ROOT), request->endpoint), '?');
    for (guint i = 0; i < request->arguments->len; i++) {
        Argument argument = g_array_index(request->arguments, Argument, i);
        if (!(without & PARAMETER_BIT(argument.parameter)))
            link_add(link, argument.parameter, argument.value);
    }
    return link;
}
