/*
 *     any   = all { OR all }
 *     all   = part { part }
 *     part  = [-] ( "(" any ")" | FIELD:VALUE | "phrase" | /regex/ | word )
 *
 * Pasted code must mean itself, so a mark is an operator only where code would seldom have it.
 */
#include "api/search/clause.h"

#include "api/search/traits.h"
#include "common/error.h"

#define BLANKS " \t\r\n"

typedef struct {
    Arena *arena;
    const char *q, *next;
    LetterCase letter_case;
    GError **error;
} Parser;

bool clause_refuse(const Clause *clause, size_t offset, GError **error, const char *complaint)
{
    return raise_error(error, ERROR_INVALID, "%s is wrong at character %zu: %s", clause->source,
                       clause->place + unicode_count((Span){clause->text, offset}) + 1, complaint);
}

static Clause *new_clause(Arena *arena, Clause value)
{
    Clause *clause = arena_allocate(arena, sizeof *clause);
    *clause = value;
    return clause;
}

static Clause *new_at(const Parser *parser, ClauseType type, const char *start, const char *end)
{
    return new_clause(parser->arena,
                      (Clause){type, .text = arena_copy(parser->arena, start, end - start), .source = "q",
                               .place = unicode_count((Span){parser->q, start - parser->q})});
}

static Clause *refuse(const Parser *parser, const char *at, const char *complaint)
{
    clause_refuse(new_at(parser, CLAUSE_TEXT, at, at), 0, parser->error, complaint);
    return NULL;
}

static bool ends_word(char byte)
{
    return strchr(BLANKS, byte) != NULL;
}

static bool is_word(const char *text, const char *word)
{
    return g_str_has_prefix(text, word) && ends_word(text[strlen(word)]);
}

static Clause *take_until_blank(Parser *parser, ClauseType type, const char *from)
{
    const char *start = parser->next;
    parser->next = from + strcspn(from, BLANKS);
    return new_at(parser, type, start, parser->next);
}

/* A word, or a phrase. Quotes that more text touches, as in `"a b");`, are part of a word. */
static Clause *take_value(Parser *parser, ClauseType type)
{
    const char *start = parser->next, *end = start + 1;
    if (*start != '"')
        return take_until_blank(parser, type, start);
    g_autoptr(GString) text = g_string_new(NULL);
    for (; *end && *end != '"'; end++) {
        end += *end == '\\' && (end[1] == '"' || end[1] == '\\');
        g_string_append_c(text, *end);
    }
    if (!*end)
        return refuse(parser, start, "this quote is not closed");
    if (!ends_word(end[1]))
        return take_until_blank(parser, type, end);
    if (text->len == 0)
        return refuse(parser, start, "the phrase is empty");
    parser->next = end + 1;
    Clause *clause = new_at(parser, type, start + 1, start + 1);
    clause->text = arena_copy(parser->arena, text->str, text->len);
    return clause;
}

/* A path such as /usr/include is a word. */
static Clause *take_regex(Parser *parser)
{
    const char *start = parser->next, *end = start + 1;
    for (const char *class_end; *end && *end != '/'; end++)
        if (*end == '\\' && end[1])
            end++;
        else if (*end == '[' && (class_end = strchr(end, ']')))
            end = class_end;
    if (*end && ends_word(end[1])) {
        parser->next = end + 1;
        return new_at(parser, CLAUSE_REGEX, start + 1, end);
    }
    if (!*end && strcspn(start, "\\[(*+?|^$") < strcspn(start, BLANKS))
        return refuse(parser, start, "this regular expression has no closing slash");
    return take_until_blank(parser, CLAUSE_TEXT, start);
}

static bool opens_regex(const char *text)
{
    return *text == '/' && !strchr(BLANKS "/*=", text[1]);
}

static bool has_regex(const Parser *parser, const char *text)
{
    Parser ahead = {parser->arena, parser->q, text, parser->letter_case, NULL};
    const Clause *clause = opens_regex(text) ? take_regex(&ahead) : NULL;
    return clause && clause->type == CLAUSE_REGEX;
}

static Clause *read_case(Parser *parser, Clause *clause)
{
    Request *request = request_new(parser->arena, "", TAKES(CASE));
    g_autoptr(GError) problem = NULL;
    if (!request_set(request, "case", clause->text, &problem))
        return clause_refuse(clause, 0, parser->error, problem->message) ? clause : NULL;
    parser->letter_case = request->letter_case;
    return clause;
}

static Clause *read_set(const Parser *parser, Clause *clause, const char *field)
{
    Request *request = request_new(parser->arena, "", TAKES(KIND) | TAKES(ROLE));
    g_autoptr(GError) problem = NULL;
    if (!request_set(request, field, clause->text, &problem))
        return clause_refuse(clause, 0, parser->error, problem->message) ? clause : NULL;
    clause->set = request->kinds | request->roles;
    return clause;
}

/* `case:` leaves an empty CLAUSE_ALL, which is always true. */
static const struct {
    const char *name;
    ClauseType type;
} fields[] = {
    {"defs", CLAUSE_DEFINITIONS}, {"refs", CLAUSE_REFERENCES}, {"full", CLAUSE_WORD}, {"path", CLAUSE_PATH},
    {"type", CLAUSE_TYPE},        {"kind", CLAUSE_KIND},       {"role", CLAUSE_ROLE}, {"in", CLAUSE_IN},
    {"case", CLAUSE_ALL},         {"hist", CLAUSE_HISTORY},
};

static Clause *take_field(Parser *parser, const char *name, ClauseType type)
{
    const char *start = parser->next;
    parser->next += strlen(name) + 1;
    if (ends_word(*parser->next))
        return refuse(parser, start,
                      arena_printf(parser->arena, "%s: needs a value; quote it to find that text", name));
    if ((type == CLAUSE_DEFINITIONS || type == CLAUSE_REFERENCES || type == CLAUSE_FILE) &&
        has_regex(parser, parser->next)) {
        Clause *regex = take_regex(parser);
        regex->type = type;
        regex->is_regex = true;
        return regex;
    }
    Clause *clause = take_value(parser, type);
    if (clause && type == CLAUSE_ALL)
        return read_case(parser, clause);
    if (clause && (type == CLAUSE_KIND || type == CLAUSE_ROLE))
        return read_set(parser, clause, name);
    if (clause && type == CLAUSE_TYPE && !type_find(clause->text, &(FileType){0}))
        return refuse(parser, start, arena_printf(parser->arena, "there is no language '%s'", clause->text));
    return clause;
}

/* `path::iterator` is code, but `defs:::open` anchors a name. */
static bool starts_field(const char *text, const char *name)
{
    const char *rest = g_str_has_prefix(text, name) ? text + strlen(name) : "";
    return rest[0] == ':' && (rest[1] != ':' || rest[2] == ':');
}

static Clause *take_any(Parser *parser, unsigned depth);

static Clause *take_group(Parser *parser, unsigned depth)
{
    const char *start = parser->next++;
    if (depth == MAX_SEARCH_DEPTH)
        return refuse(parser, start, "groups may nest " G_STRINGIFY(MAX_SEARCH_DEPTH) " deep");
    Clause *group = take_any(parser, depth + 1);
    if (group && !*parser->next)
        return refuse(parser, start, "this ( is not closed by a ) between spaces");
    parser->next += group != NULL;
    return group;
}

static Clause *take_part(Parser *parser, unsigned depth)
{
    const char *start = parser->next;
    if (*start == '-' && !strchr(BLANKS ">-=" G_CSET_DIGITS, start[1])) {
        Clause *negation = new_at(parser, CLAUSE_NOT, start, ++parser->next);
        negation->parts = take_part(parser, depth);
        if (negation->parts && starts_field(start + 1, "case"))
            return refuse(parser, start, "case: cannot be negated");
        return negation->parts ? negation : NULL;
    }
    if (is_word(start, "("))
        return take_group(parser, depth);
    if (opens_regex(start))
        return take_regex(parser);
    if (g_str_has_prefix(start, "file:") && has_regex(parser, start + strlen("file:")))
        return take_field(parser, "file", CLAUSE_FILE);
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
        if (starts_field(start, fields[i].name))
            return take_field(parser, fields[i].name, fields[i].type);
    return take_value(parser, CLAUSE_TEXT);
}

static Clause *take_all(Parser *parser, unsigned depth)
{
    Clause *all = new_at(parser, CLAUSE_ALL, parser->next, parser->next), **end = &all->parts;
    bool has_parts = false;
    for (;; has_parts = true) {
        parser->next += strspn(parser->next, BLANKS);
        if (!*parser->next || is_word(parser->next, "OR") || is_word(parser->next, ")"))
            return has_parts ? all : refuse(parser, parser->next, "a term is missing here");
        bool is_case = starts_field(parser->next, "case");
        Clause *part = take_part(parser, depth);
        if (!part)
            return NULL;
        if (!is_case) {
            *end = part;
            end = &part->next;
        }
    }
}

/* Stops at the end, or at a `)`. */
static Clause *take_any(Parser *parser, unsigned depth)
{
    Clause *first = take_all(parser, depth), *last = first;
    while (last && is_word(parser->next, "OR")) {
        parser->next += strlen("OR");
        last = last->next = take_all(parser, depth);
    }
    if (!last || last == first)
        return last;
    return new_clause(parser->arena, (Clause){CLAUSE_ANY, first, .text = "", .source = "q", .place = first->place});
}

/* The W of `\W` and the L of `\p{L}` are not letters to be found. */
static bool has_capital(Arena *arena, const Clause *clause)
{
    Span text = unicode_repair(arena, span_of(clause->text));
    for (const char *next = text.bytes, *end = next + text.size; next < end; next = g_utf8_next_char(next)) {
        if ((clause->type == CLAUSE_REGEX || clause->is_regex) && *next == '\\' && next + 1 < end) {
            next++;
            const char *brace =
                next + 1 < end && next[1] == '{' && g_ascii_isalpha(*next) ? memchr(next, '}', end - next) : NULL;
            next = brace ? brace : next;
        } else if (g_unichar_isupper(g_utf8_get_char(next))) {
            return true;
        }
    }
    return false;
}

static void settle_case(Arena *arena, Clause *clause, LetterCase letter_case)
{
    bool is_name = clause->type == CLAUSE_DEFINITIONS || clause->type == CLAUSE_REFERENCES;
    clause->ignores_case =
        letter_case == CASE_NO || (letter_case == CASE_AUTO && !is_name && !has_capital(arena, clause));
    for (Clause *part = clause->parts; part; part = part->next)
        settle_case(arena, part, letter_case);
}

Clause *clause_parse(Arena *arena, const char *q, LetterCase letter_case, GError **error)
{
    Parser parser = {arena, q, q, letter_case, error};
    Clause *clause = take_any(&parser, 0);
    if (clause && *parser.next)
        return refuse(&parser, parser.next, "this ) closes no ( between spaces");
    if (clause && !clause->parts)
        return refuse(&parser, parser.next, "a term is missing here");
    if (clause)
        settle_case(arena, clause, parser.letter_case);
    return clause;
}

Clause *clause_of_request(const Request *request, GError **error)
{
    Arena *arena = request->arena;
    const char *source = request->q ? "q" : request->text ? "text" : "regex";
    const char *text = request->q ? request->q : request->text ? request->text : request->regex;
    if (strlen(text) > MAX_SEARCH_BYTES) {
        g_set_error(error, REFDEX_ERROR, ERROR_INVALID, "%s may have %d bytes at most", source, MAX_SEARCH_BYTES);
        return NULL;
    }
    LetterCase usual = request->q ? CASE_AUTO : CASE_YES;
    LetterCase letter_case = request_has(request, TAKES(CASE)) ? request->letter_case : usual;
    Clause *parts =
        request->q
            ? clause_parse(arena, text, letter_case, error)
            : new_clause(arena, (Clause){request->text ? CLAUSE_TEXT : CLAUSE_REGEX, .text = text, .source = source});
    if (!parts)
        return NULL;
    if (!request->q)
        settle_case(arena, parts, letter_case);
    if (request->kinds)
        parts = new_clause(arena, (Clause){CLAUSE_KIND, .next = parts, "", request->kinds, .source = "kind"});
    if (request->roles)
        parts = new_clause(arena, (Clause){CLAUSE_ROLE, .next = parts, "", request->roles, .source = "role"});
    if (request->in)
        parts = new_clause(arena, (Clause){CLAUSE_IN, .next = parts, request->in, .source = "in"});
    return new_clause(arena, (Clause){CLAUSE_ALL, parts, .text = "", .source = source});
}

void clause_append_phrase(GString *q, const char *text)
{
    g_string_append_c(q, '"');
    for (; *text; text++)
        g_string_append_c(*text == '"' || *text == '\\' ? g_string_append_c(q, '\\') : q, *text);
    g_string_append_c(q, '"');
}
