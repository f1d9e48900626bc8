/*
 * OpenGrok cuts text into words and single marks, and a path at slashes, dots and blanks. A term matches whole tokens,
 * and one of several tokens matches them in a row. In `q`, a term without a capital ignores case.
 */
#include "api/adapters/opengrok/terms.h"

#include "api/search/clause.h"

#define PATH_TOKEN_START "(?<![^/. ])"
#define PATH_TOKEN_END "(?![^/. ])"
#define PATH_GAPS "/ \t\r\n"

static const char wildcards[] = {WILD_ANY, WILD_ONE, '\0'};

static const char *next_character(const char *text)
{
    return *text == WILD_ANY || *text == WILD_ONE ? text + 1 : g_utf8_next_char(text);
}

static bool is_in_word(const char *text)
{
    return *text == WILD_ANY || *text == WILD_ONE || *text == '_' || g_unichar_isalnum(g_utf8_get_char(text));
}

static char *to_lower_case(const char *text)
{
    GString *lower = g_string_new(NULL);
    for (; *text; text = next_character(text))
        if (*text == WILD_ANY || *text == WILD_ONE)
            g_string_append_c(lower, *text);
        else
            g_string_append_unichar(lower, g_unichar_tolower(g_utf8_get_char(text)));
    return g_strstrip(g_string_free(lower, false));
}

static void append_value(GString *q, const char *field, const char *value)
{
    g_string_append_c(g_string_append(q, field), ':');
    if (!strpbrk(value, "\"/: \t\r\n\v\f"))
        g_string_append(q, value);
    else
        clause_append_phrase(q, value);
}

/* `any` is the class that a wildcard stands for. */
static void append_pattern_character(GString *q, const char *text, const char *any)
{
    if (*text == WILD_ANY || *text == WILD_ONE)
        g_string_append(g_string_append(q, any), *text == WILD_ANY ? "*" : "");
    else
        g_string_append_len(g_ascii_ispunct(*text) && *text != '_' ? g_string_append_c(q, '\\') : q, text,
                            next_character(text) - text);
}

static void append_full(GString *q, const char *text)
{
    const char *end = text;
    while (*end && is_in_word(end))
        end = next_character(end);
    if (!*end && !strpbrk(text, wildcards)) {
        append_value(q, "full", text);
        return;
    }
    if (strspn(text, (const char[]){WILD_ANY, '\0'}) == strlen(text)) {
        g_string_append(q, "/\\w+/");
        return;
    }
    g_string_append(q, is_in_word(text) ? "/\\b" : "/");
    bool follows_word = false, follows_blank = false;
    for (const char *next = text; *next; next = next_character(next)) {
        if (g_ascii_isspace(*next)) {
            follows_blank = true;
            continue;
        }
        bool joins_words = follows_word && is_in_word(next);
        if (next > text && (follows_blank || !joins_words))
            g_string_append(q, joins_words ? "\\s+" : "\\s*");
        append_pattern_character(q, next, "\\w");
        follows_word = is_in_word(next);
        follows_blank = false;
    }
    g_string_append(q, follows_word ? "\\b/" : "/");
}

static void append_path(GString *q, const char *text)
{
    text += strspn(text, PATH_GAPS);
    g_string_append(q, !*text ? "file:/." : *text == '.' ? "file:/" : "file:/" PATH_TOKEN_START);
    while (*text) {
        append_pattern_character(q, text, "[^/]");
        bool is_dot = *text == '.';
        text = next_character(text);
        size_t gap = strspn(text, PATH_GAPS);
        text += gap;
        g_string_append(q, !*text && !is_dot ? PATH_TOKEN_END : *text && gap ? "[/ ]" : "");
    }
    g_string_append_c(q, '/');
}

/* Messages are searched for substrings, so each stretch between wildcards is one. */
static void append_history(GString *q, const char *text)
{
    g_auto(GStrv) parts = g_strsplit_set(text, wildcards, -1);
    g_string_append(q, "( ");
    for (char **part = parts; *part; part++)
        if (**part) {
            append_value(q, "hist", *part);
            g_string_append_c(q, ' ');
        }
    g_string_append_c(q, ')');
}

/* In a name, `q` reads every `*` as a wildcard, so `operator\*` needs a regex. */
static void append_exact_name(GString *q, const char *field, const char *text)
{
    g_string_append_printf(q, "%s:/", field);
    for (; *text; text = next_character(text))
        append_pattern_character(q, text, ".");
    g_string_append_c(q, '/');
}

void term_append_words(GString *q, LuceneField field, const char *text)
{
    g_autofree char *lower = to_lower_case(text);
    g_autofree char *name = g_strstrip(g_strdup(field == LUCENE_TYPE ? lower : text));
    g_strdelimit(g_strdelimit(name, (const char[]){WILD_ANY, '\0'}, '*'), wildcards, '?');
    if (field == LUCENE_FULL)
        append_full(q, lower);
    else if (field == LUCENE_PATH)
        append_path(q, lower);
    else if (field == LUCENE_HIST)
        append_history(q, lower);
    else if (field != LUCENE_TYPE && strchr(text, '*') && !strchr(text, ':'))
        append_exact_name(q, field == LUCENE_DEFS ? "defs" : "refs", text);
    else
        append_value(q, field == LUCENE_TYPE ? "type" : field == LUCENE_DEFS ? "defs" : "refs", name);
}

/* Nothing in the result matches a character outside the class `any`, so a match stays inside its token. */
static void append_confined(GString *q, const char *regex, const char *any)
{
    for (const char *next = regex; *next; next++) {
        const char *end = next + (*next == '\\' && next[1]);
        if (*next == '[')
            for (end = next + 1; *end != ']' && end[1]; end++)
                end += *end == '\\' && end[2];
        if (*next == '.')
            g_string_append(q, any);
        else if (*next == '[' && next[1] == '^')
            g_string_append_printf(q, "(?:(?=%s)%.*s)", any, (int)(end + 1 - next), next);
        else if (!(*next == '^' && next == regex) && !(*next == '$' && !next[1]))
            g_string_append_len(q, next, end + 1 - next);
        next = end;
    }
}

const char *term_append_regex(GString *q, LuceneField field, const char *regex)
{
    g_autoptr(GRegex) compiled = g_regex_new(regex, 0, 0, NULL);
    if (!compiled || !*regex || strstr(regex, "\\Q") || strstr(regex, "(?#"))
        return "this is not a regular expression";
    if (field == LUCENE_HIST || field == LUCENE_TYPE)
        return "this field takes no regular expression";
    if (field == LUCENE_FULL) {
        append_confined(g_string_append(q, "/(?i)\\b(?:"), regex, "\\w");
        g_string_append(q, ")\\b/");
    } else if (field == LUCENE_PATH) {
        append_confined(g_string_append(q, "file:/(?i)" PATH_TOKEN_START "(?:"), regex, "[^/]");
        g_string_append(q, ")" PATH_TOKEN_END "/");
    } else {
        g_string_append_printf(q, "%s:/(?:%s)/", field == LUCENE_DEFS ? "defs" : "refs", regex);
    }
    return NULL;
}
