/*
 *     query  = { [ AND | OR ] [ + | - | NOT ] clause }
 *     clause = [ FIELD: ] ( "(" query ")" | "phrase" | /regex/ | word ) [ ^BOOST ]
 *
 * Lucene has no precedence: a clause is required, unless it is negated or an OR stands beside it, which makes it
 * optional. One of the optional clauses must hold only where none is required.
 */
#include "api/adapters/opengrok/lucene.h"

#include "api/adapters/opengrok/terms.h"
#include "api/search/clause.h"
#include "common/error.h"

#define BLANKS " \t\r\n\v\f"
/* A group may become two of `q`, as may a term. */
#define MAX_DEPTH_OF_GROUPS (MAX_SEARCH_DEPTH / 2 - 2)
#define EVERY_FILE "path:/"

static const struct {
    const char *name;
    LuceneField field;
} names[] = {
    {"full", LUCENE_FULL}, {"defs", LUCENE_DEFS}, {"refs", LUCENE_REFS},   {"path", LUCENE_PATH}, {"hist", LUCENE_HIST},
    {"type", LUCENE_TYPE}, {"def", LUCENE_DEFS},  {"symbol", LUCENE_REFS}, {"q", LUCENE_FULL},
};

typedef struct {
    Arena *arena;
    LuceneField field; /* whose value this is */
    const char *text, *next;
    GError **error;
} Parser;

typedef enum { REQUIRED, OPTIONAL, PROHIBITED } Need;

typedef struct {
    const char *q;
    Need need;
} Part;

LuceneField lucene_field(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (g_str_equal(name, names[i].name))
            return names[i].field;
    return LUCENE_FIELDS;
}

static const char *refuse(const Parser *parser, const char *at, const char *complaint)
{
    g_set_error(parser->error, REFDEX_ERROR, ERROR_INVALID, "%s is wrong at character %ld: %s",
                names[parser->field].name, g_utf8_strlen(parser->text, at - parser->text) + 1, complaint);
    return NULL;
}

static void skip_blanks(Parser *parser)
{
    parser->next += strspn(parser->next, BLANKS);
}

/* A word must stand alone; a mark need not. */
static bool take_operator(Parser *parser, const char *word, const char *mark)
{
    skip_blanks(parser);
    size_t size = 0;
    if (word && g_str_has_prefix(parser->next, word) && strchr(BLANKS "(\"", parser->next[strlen(word)]))
        size = strlen(word);
    else if (g_str_has_prefix(parser->next, mark))
        size = strlen(mark);
    parser->next += size;
    return size > 0;
}

/* Up to any of `ends`. */
static const char *take_text(Parser *parser, const char *ends, bool has_wildcards)
{
    GString *text = arena_new_string(parser->arena, 0);
    for (; !strchr(ends, *parser->next); parser->next++) {
        char byte = *parser->next;
        if (byte == '\\' && parser->next[1])
            byte = *++parser->next;
        else if (has_wildcards && (byte == '*' || byte == '?'))
            byte = byte == '*' ? WILD_ANY : WILD_ONE;
        else if (has_wildcards && byte == '~' && text->len && !strchr(":.", text->str[text->len - 1]))
            break;
        g_string_append_c(text, byte);
    }
    return text->str;
}

/* The closing slash of a regex that starts here, or NULL: `/usr/include` is a word. */
static const char *find_regex_end(const char *start)
{
    if (*start != '/')
        return NULL;
    const char *end = start + 1;
    for (; *end && *end != '/'; end++)
        end += *end == '\\' && end[1];
    return *end && end > start + 1 && strchr(BLANKS ")^", end[1]) ? end : NULL;
}

static const char *take_term(Parser *parser, LuceneField field)
{
    const char *start = parser->next, *regex_end = find_regex_end(start);
    GString *q = arena_new_string(parser->arena, 0);
    if (regex_end) {
        parser->next = regex_end + 1;
        const char *complaint =
            term_append_regex(q, field, arena_copy(parser->arena, start + 1, regex_end - start - 1));
        return complaint ? refuse(parser, start, complaint) : q->str;
    }
    if ((*start == '[' || *start == '{') && strstr(start, " TO "))
        return refuse(parser, start, "ranges are not supported");

    bool is_phrase = *start == '"';
    parser->next += is_phrase;
    const char *text = take_text(parser, is_phrase ? "\"" : BLANKS "()\"^", !is_phrase);
    if (is_phrase && !*parser->next)
        return refuse(parser, start, "this quote is not closed");
    parser->next += is_phrase;
    if (!text[strspn(text, BLANKS)])
        return refuse(parser, start, "a term is missing here");
    if (*parser->next == '~')
        return refuse(parser, parser->next, "fuzzy and proximity searches are not supported");
    term_append_words(q, field, text);
    return q->str;
}

/* Only `full` may name other fields, and `path::iterator` names none. */
static LuceneField take_field(Parser *parser, LuceneField field)
{
    size_t size = strspn(parser->next, G_CSET_a_2_z);
    if (parser->field != LUCENE_FULL || size < 2 || parser->next[size] != ':' || parser->next[size + 1] == ':')
        return field;
    LuceneField named = lucene_field(arena_copy(parser->arena, parser->next, size));
    if (named == LUCENE_FIELDS)
        return field;
    parser->next += size + 1;
    skip_blanks(parser);
    return named;
}

static const char *take_query(Parser *parser, LuceneField field, unsigned depth);

static const char *take_group(Parser *parser, LuceneField field, unsigned depth)
{
    const char *start = parser->next++;
    if (depth == MAX_DEPTH_OF_GROUPS)
        return refuse(parser, start, arena_printf(parser->arena, "groups may nest %d deep", MAX_DEPTH_OF_GROUPS));
    const char *q = take_query(parser, field, depth + 1);
    if (!q)
        return NULL;
    if (!*parser->next)
        return refuse(parser, start, "this ( is not closed");
    parser->next++;
    return arena_printf(parser->arena, "( %s )", q);
}

/* A boost only weighs the order, and is dropped. */
static const char *take_clause(Parser *parser, LuceneField field, unsigned depth)
{
    skip_blanks(parser);
    field = take_field(parser, field);
    const char *q = *parser->next == '(' ? take_group(parser, field, depth) : take_term(parser, field);
    if (q && *parser->next == '^')
        parser->next += 1 + strspn(parser->next + 1, G_CSET_DIGITS ".");
    return q;
}

static const char *join_parts(Arena *arena, const GArray *parts)
{
    GString *q = arena_new_string(arena, 0);
    g_autoptr(GString) optional = g_string_new(NULL);
    bool has_required = false;
    for (guint i = 0; i < parts->len; i++) {
        Part part = g_array_index(parts, Part, i);
        has_required |= part.need == REQUIRED;
        if (part.need == OPTIONAL)
            g_string_append_printf(optional, "%s%s", optional->len ? " OR " : "", part.q);
        else
            g_string_append_printf(q, "%s%s%s", q->len ? " " : "", part.need == PROHIBITED ? "-" : "", part.q);
    }
    /* Beside a required clause the optional ones decide nothing, but their lines are shown. */
    if (optional->len)
        g_string_append_printf(q, "%s( %s%s )", q->len ? " " : "", optional->str,
                               has_required ? " OR " EVERY_FILE : "");
    return q->str;
}

/* Stops at the end, or at a `)`. */
static const char *take_query(Parser *parser, LuceneField field, unsigned depth)
{
    g_autoptr(GArray) parts = g_array_new(false, false, sizeof(Part));
    do {
        const char *start = parser->next;
        bool is_and = take_operator(parser, "AND", "&&"), is_or = !is_and && take_operator(parser, "OR", "||");
        if ((is_and || is_or) && parts->len == 0)
            return refuse(parser, start, "a term is missing here");
        Part *last = parts->len ? &g_array_index(parts, Part, parts->len - 1) : NULL;
        if (last && last->need != PROHIBITED && (is_and || is_or))
            last->need = is_and ? REQUIRED : OPTIONAL;

        Part part = {.need = is_or ? OPTIONAL : REQUIRED};
        if (take_operator(parser, "NOT", "!") || take_operator(parser, NULL, "-"))
            part.need = PROHIBITED;
        else
            take_operator(parser, NULL, "+");
        if (!(part.q = take_clause(parser, field, depth)))
            return NULL;
        g_array_append_val(parts, part);
        skip_blanks(parser);
    } while (*parser->next && *parser->next != ')');
    return join_parts(parser->arena, parts);
}

static const char *translate_field(Parser parser)
{
    const char *end;
    if (!g_utf8_validate(parser.text, -1, &end))
        return refuse(&parser, end, "this is not UTF-8");
    if (end - parser.text > MAX_SEARCH_BYTES)
        return refuse(&parser, parser.text, "a value may have " G_STRINGIFY(MAX_SEARCH_BYTES) " bytes");
    const char *q = take_query(&parser, parser.field, 0);
    return q && *parser.next ? refuse(&parser, parser.next, "this ) closes no (") : q;
}

const char *lucene_translate(Arena *arena, const char *const values[LUCENE_FIELDS], GError **error)
{
    GString *q = arena_new_string(arena, 0);
    for (LuceneField field = 0; field < LUCENE_FIELDS; field++) {
        const char *value = values[field];
        if (!value || !value[strspn(value, BLANKS)])
            continue;
        const char *part = translate_field((Parser){arena, field, value, value, error});
        if (!part)
            return NULL;
        g_string_append(q->len ? g_string_append_c(q, ' ') : q, part);
    }
    return q->str;
}
