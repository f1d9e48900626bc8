/*
 *     command = VERB { word | `code` | FIELD:VALUE }
 *
 * Chat clients and phones improve on what is typed, which is undone here. Between backticks they leave it alone.
 */
#include "api/adapters/chat/command.h"

#include "api/adapters/call.h"
#include "api/search/clause.h"
#include "common/error.h"

#define BLANKS " \t\r\n"
#define NAME_FIELDS                                                                                                    \
    (TAKES(PROJECT) | TAKES(VERSION) | TAKES(PATH) | TAKES(EXCLUDE) | TAKES(KIND) | TAKES(ROLE) | TAKES(IN))
/* The rest are fields of `q` itself. */
#define SEARCH_FIELDS (TAKES(PROJECT) | TAKES(VERSION) | TAKES(EXCLUDE))

typedef struct {
    const char *words; /* each between spaces */
    const char *endpoint;
    const char *lines; /* of a file */
    bool is_search, has_bodies;
} Verb;

static const Verb verbs[] = {
    {" def defs definition definitions ", "definitions", "5", .has_bodies = true},
    {" refs ref references ", "references", .lines = "5"},
    {" callers caller ", "callers", .lines = "5"},
    {" find search grep ", "search", "3", .is_search = true},
};

const char *const command_help[] = {
    "def NAME        its definition: tcp_push, sk_buff.next, Queue::push",
    "refs NAME       where it occurs",
    "callers NAME    the calls of a function",
    "find QUERY      any text: words, \"a phrase\", /regex/, -word, path:net/",
    "refs NAME role:write path:net    also project: version: kind: in: exclude:",
    "help",
    NULL,
};

static const char *const blanks[][2] = {
    {"\u00A0", " "}, {"\u202F", " "}, {"\u3000", " "}, {"\u200B", ""}, {"\uFEFF", ""},
};
static const char *const improvements[][2] = {
    {"“", "\""}, {"”", "\""}, {"„", "\""}, {"«", "\""},  {"»", "\""}, {"‘", "'"},
    {"’", "'"},  {"—", "--"}, {"–", "-"},  {"…", "..."}, {"→", "->"},
};

/* If the text starts with the first of a pair, moves past that and appends the second. */
static bool replace_start(const char **text, const char *const (*pairs)[2], size_t count, GString *out)
{
    for (size_t i = 0; i < count; i++)
        if (g_str_has_prefix(*text, pairs[i][0])) {
            *text += strlen(pairs[i][0]);
            g_string_append(out, pairs[i][1]);
            return true;
        }
    return false;
}

static const char *undo_improvements(Arena *arena, const char *text)
{
    GString *typed = arena_new_string(arena, strlen(text));
    for (bool is_code = false; *text;) {
        is_code ^= *text == '`' && text[1] != '`';
        if (g_ascii_isprint(*text) ||
            (!replace_start(&text, blanks, G_N_ELEMENTS(blanks), typed) &&
             (is_code || !replace_start(&text, improvements, G_N_ELEMENTS(improvements), typed))))
            g_string_append_c(typed, *text++);
    }
    return typed->str;
}

/* Up to a blank outside quotes and backticks, and without the backticks. */
static char *take_word(Arena *arena, const char **text, bool *is_code)
{
    GString *word = arena_new_string(arena, 0);
    const char *next = *text;
    *is_code = *next == '`';
    while (!strchr(BLANKS, *next)) {
        size_t ticks = strspn(next, "`");
        const char *end = ticks ? strchr(next + ticks, '`') : *next == '"' ? strchr(next + 1, '"') : NULL;
        if (ticks && end) {
            g_string_append(word, g_strstrip(arena_copy(arena, next + ticks, end - next - ticks)));
            next = end + strspn(end, "`");
        } else {
            end = end ? end + 1 : next + MAX(ticks, 1);
            g_string_append_len(word, next, end - next);
            next = end;
        }
    }
    *text = next + strspn(next, BLANKS);
    return word->str;
}

/* Quotes or emphasis. */
static char *unwrap(char *text)
{
    for (size_t size; (size = strlen(text)) > 2 && strchr("\"'*", *text) && text[size - 1] == *text; text++)
        text[size - 1] = '\0';
    return text;
}

/* NULL unless the word is FIELD:VALUE; `path::iterator` is a name. */
static const char *field_of(const char *word, Parameters fields)
{
    for (Parameter parameter = 0; parameter < PARAMETER_COUNT; parameter++) {
        const char *name = parameter_name(parameter);
        const char *rest = fields & PARAMETER_BIT(parameter) && g_str_has_prefix(word, name) ? word + strlen(name) : "";
        if (rest[0] == ':' && rest[1] && rest[1] != ':')
            return name;
    }
    return NULL;
}

/* Code with blanks in it is meant as it stands, unless it is a phrase or a regex already. */
static void append_search_word(GString *q, const char *word, bool is_code)
{
    bool is_delimited = *word && strchr("\"/", *word) && word[strlen(word) - 1] == *word;
    if (!is_code || is_delimited || !strpbrk(word, BLANKS))
        g_string_append(q, word);
    else
        clause_append_phrase(q, word);
}

/* Without the mark that ends the sentence or the statement. */
static const char *tidy_name(char *name)
{
    for (size_t size = strlen(name); size > 1 && strchr("?.;", name[size - 1]); size--)
        name[size - 1] = '\0';
    return unwrap(name);
}

static bool read_arguments(const Verb *verb, const char *text, Request *request, GError **error)
{
    GString *subject = arena_new_string(request->arena, 0);
    while (*text) {
        bool is_code;
        char *word = take_word(request->arena, &text, &is_code);
        const char *field = is_code ? NULL : field_of(word, verb->is_search ? SEARCH_FIELDS : NAME_FIELDS);
        if (field && !request_set(request, field, unwrap(word + strlen(field) + 1), error))
            return false;
        if (!field && *word)
            append_search_word(subject->len ? g_string_append_c(subject, ' ') : subject, word,
                               is_code && verb->is_search);
    }
    if (subject->len == 0)
        return raise_error(error, ERROR_INVALID, verb->is_search ? "say what to find" : "a name is missing");
    const char *value = verb->is_search ? subject->str : tidy_name(subject->str);
    bool is_place = g_regex_match_simple(":[0-9]+:[0-9]+$", value, G_REGEX_RAW, 0);
    const char *parameter = verb->is_search ? "q" : is_place ? "at" : "name";
    return call_set(request, error, parameter, value, "lines", verb->lines, "body", verb->has_bodies ? "true" : NULL,
                    NULL);
}

bool command_parse(Arena *arena, const char *text, Request **request, GError **error)
{
    text = undo_improvements(arena, text);
    text += strspn(text, BLANKS);
    bool is_code;
    const char *word = take_word(arena, &text, &is_code);
    *request = NULL;
    if (!*word || !g_ascii_strcasecmp(word, "help") || g_str_equal(word, "--help") || g_str_equal(word, "?"))
        return true;
    for (const Verb *verb = verbs; verb < verbs + G_N_ELEMENTS(verbs); verb++)
        if (!strchr(word, ' ') && strcasestr(verb->words, arena_printf(arena, " %s ", word))) {
            *request = call_new(arena, verb->endpoint);
            return read_arguments(verb, text, *request, error);
        }
    return raise_error(error, ERROR_INVALID, "there is no command '%s'", word);
}
