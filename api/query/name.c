#include "api/query/name.h"

static const char *skip_spaces(const char *text)
{
    while (g_ascii_isspace(*text))
        text++;
    return text;
}

/* What follows the word and its spaces, or NULL if the text does not start with that whole word. */
static const char *after_word(const char *text, const char *word)
{
    size_t size = strlen(word);
    return strncmp(text, word, size) == 0 && !name_has_byte(text[size]) ? skip_spaces(text + size) : NULL;
}

static const char *after_separator(const char *text)
{
    if (g_str_has_prefix(text, "::") || g_str_has_prefix(text, "->"))
        return skip_spaces(text + 2);
    return *text == '.' ? skip_spaces(text + 1) : NULL;
}

static const char *skip_brackets(const char *text, char open, char close)
{
    for (int depth = 0; *text; text++) {
        depth += (*text == open) - (*text == close);
        if (depth == 0)
            return skip_spaces(text + 1);
    }
    return text;
}

/* Spells the type of a conversion, or `new[]`, as clang does: a space between words and before the first star. */
static const char *read_operator_words(const char *text, GString *part)
{
    for (bool after_space = true; *text && *text != '('; text++) {
        if (g_ascii_isspace(*text)) {
            after_space = true;
            continue;
        }
        if (*text == '<') {
            const char *end = skip_brackets(text, '<', '>');
            g_string_append_len(part, text, end - text);
            g_string_truncate(part, strlen(g_strchomp(part->str)));
            text = end - 1;
            continue;
        }
        char last = part->str[part->len - 1];
        bool is_declarator = *text == '*' || *text == '&';
        if (last == ',' || (name_has_byte(last) && after_space && name_has_byte(*text)) ||
            (is_declarator && (name_has_byte(last) || last == '>')))
            g_string_append_c(part, ' ');
        g_string_append_c(part, *text);
        after_space = false;
    }
    return text;
}

static const char *read_operator(const char *text, GString *part)
{
    g_string_assign(part, "operator");
    if (name_has_byte(*text))
        return read_operator_words(text, part);
    for (bool is_first = true; *text && *text != ':' && (is_first || *text != '('); is_first = false) {
        g_string_append_c(part, *text);
        text = skip_spaces(text + 1);
    }
    return text;
}

/* Reads one part of a name, and passes over its template arguments. */
static const char *read_part(const char *text, GString *part)
{
    const char *symbol = after_word(text, "operator");
    if (symbol && *symbol && *symbol != '.' && *symbol != ':')
        return read_operator(symbol, part);
    g_string_truncate(part, 0);
    if (*text == '~') {
        g_string_append_c(part, '~');
        text = skip_spaces(text + 1);
    }
    while (name_has_byte(*text))
        g_string_append_c(part, *text++);
    text = skip_spaces(text);
    return *text == '<' ? skip_brackets(text, '<', '>') : text;
}

static const char *skip_type_keywords(const char *text, Name *name)
{
    static const char *const keywords[] = {"enum", "struct", "union", "class"};
    for (size_t i = 0; i < G_N_ELEMENTS(keywords); i++) {
        const char *rest = after_word(text, keywords[i]);
        /* In C, `class` is a name like any other: `class.name` is a field. */
        if (rest && g_ascii_isspace(rest[-1]) && (name_has_byte(*rest) || *rest == ':')) {
            name->wants = WANTS_TYPE;
            text = rest;
        }
    }
    return text;
}

Name name_parse(Arena *arena, const char *text)
{
    Name name = {0};
    const char *rest = skip_type_keywords(skip_spaces(text), &name);
    if (g_str_has_prefix(rest, "::")) {
        name.is_anchored = true;
        rest = skip_spaces(rest + 2);
    }

    g_autoptr(GString) part = g_string_new(NULL);
    g_autoptr(GString) qualified = g_string_new(NULL);
    bool has_parentheses;
    while (true) {
        rest = read_part(rest, part);
        g_string_append(qualified, part->str);
        has_parentheses = *rest == '(';
        if (has_parentheses)
            rest = skip_brackets(rest, '(', ')');
        const char *next = after_separator(rest);
        if (!next)
            break;
        g_string_append(qualified, "::");
        rest = next;
    }

    /* Other languages have other names, which are sought as they are written. */
    if (*rest && !has_parentheses)
        return (Name){.plain = text, .qualified = text};
    if (has_parentheses)
        name.wants = WANTS_CALLABLE;
    name.plain = arena_copy(arena, part->str, part->len);
    name.qualified = arena_copy(arena, qualified->str, qualified->len);
    return name;
}

bool name_matches(const Name *name, const char *qualified_name)
{
    size_t size = strlen(qualified_name), tail_size = strlen(name->qualified);
    if (size < tail_size || strcmp(qualified_name + size - tail_size, name->qualified) != 0)
        return false;
    size_t head_size = size - tail_size;
    return head_size == 0 ||
           (!name->is_anchored && head_size >= 2 && strncmp(qualified_name + head_size - 2, "::", 2) == 0);
}
