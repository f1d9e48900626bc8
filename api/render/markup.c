/*
 * Fences alone are not enough. Slack and Discord end a block at any three backticks, and a bot may post our markdown
 * where `@here` or `<!channel>` works even inside one. So a zero-width space splits whatever could act.
 */
#include "api/render/markup.h"

#define ZERO_WIDTH_SPACE "\u200B"
/* Inline code has no escape for a backtick that all platforms know. */
#define LIKE_A_BACKTICK "\u02CB"

static void append_character(GString *out, Markup markup, gunichar character)
{
    if (markup == MARKUP_SLACK && character == '&')
        g_string_append(out, "&amp;");
    else if (markup == MARKUP_SLACK && character == '<')
        g_string_append(out, "&lt;");
    else if (markup == MARKUP_SLACK && character == '>')
        g_string_append(out, "&gt;");
    else
        g_string_append_unichar(out, character);
}

void markup_append_words(GString *out, Markup markup, const char *words)
{
    for (; *words; words = g_utf8_next_char(words))
        append_character(out, markup, g_utf8_get_char(words));
}

/* `<!here>`, `<#channel>` or `<https://host|label>`. */
static bool starts_slack_markup(const char *text)
{
    size_t scheme = strspn(text + 1, G_CSET_a_2_z G_CSET_A_2_Z);
    return text[1] == '!' || text[1] == '#' || (scheme && text[scheme + 1] == ':' && text[scheme + 2] != ':');
}

static bool needs_splitting(Markup markup, const char *text)
{
    if (*text == '`')
        return text[1] == '`';
    if (*text == '@')
        return text[1] == '&' || text[1] == '!' || text[1] == '_' || g_unichar_isalnum(g_utf8_get_char(text + 1));
    return *text == '<' && markup == MARKUP_MARKDOWN && starts_slack_markup(text);
}

/* Line separators, and the marks that turn the direction of what follows. */
static bool moves_text(gunichar character)
{
    return (character >= 0x2028 && character <= 0x202E) || (character >= 0x2066 && character <= 0x2069);
}

static void append_inert(GString *out, Markup markup, Span text, bool is_inline)
{
    if (markup == MARKUP_NONE) {
        unicode_append_printable(out, text);
        return;
    }
    g_autoptr(GString) printable = g_string_new(NULL);
    unicode_append_printable(printable, text);
    for (const char *next = printable->str; *next; next = g_utf8_next_char(next)) {
        gunichar character = g_utf8_get_char(next);
        if (is_inline && character == '`') {
            g_string_append(out, LIKE_A_BACKTICK);
            continue;
        }
        append_character(out, markup, moves_text(character) ? 0xFFFD : character);
        if (needs_splitting(markup, next))
            g_string_append(out, ZERO_WIDTH_SPACE);
    }
}

void markup_append_code(GString *out, Markup markup, Span text)
{
    append_inert(out, markup, text, false);
}

void markup_append_name(GString *out, Markup markup, const char *name, size_t most)
{
    const char *quote = markup == MARKUP_NONE ? "" : "`";
    Span text = span_of(*name ? name : " ");
    size_t count = unicode_count(text);
    g_string_append(out, quote);
    if (count > most) {
        append_inert(out, markup, (Span){text.bytes, unicode_skip(text, most / 2)}, true);
        g_string_append(out, "…");
        text = span_of(text.bytes + unicode_skip(text, count - (most - 1) / 2));
    }
    append_inert(out, markup, text, true);
    g_string_append(out, quote);
}

void markup_append_link(GString *out, Markup markup, const char *label, const char *url)
{
    g_autofree char *escaped = g_uri_escape_string(url, ":/?#[]&=%,+", false);
    if (markup == MARKUP_SLACK) {
        markup_append_words(g_string_append_c(out, '<'), markup, escaped);
        g_string_append_printf(out, "|%s>", label);
    } else {
        g_string_append_printf(out, "[%s](%s)", label, escaped);
    }
}

const char *markup_fence(Markup markup)
{
    return markup == MARKUP_NONE ? "" : "```\n";
}

size_t markup_length(const char *text, size_t size)
{
    size_t length = 0;
    for (size_t i = 0; i < size; i++) {
        unsigned char byte = text[i];
        length += ((byte & 0xC0) != 0x80) + (byte >= 0xF0);
    }
    return length;
}
