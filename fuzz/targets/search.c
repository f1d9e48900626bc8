/*
 * The first line is read as `q` and as a regular expression, and the rest is text to search. What the planner says a
 * line needs must never rule out a line in which PCRE2 alone finds a match.
 */
#include "api/search/pattern.h"
#include "common/grams.h"
#include "fuzz/targets.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

enum { MOST_LINES = 16, MOST_STEPS = 2000 };

typedef uint32_t LineSet;

static bool holds(Span line, const char *string, bool ignores_case)
{
    size_t size = strlen(string);
    for (size_t at = 0; at + size <= line.size; at++)
        if ((ignores_case ? g_ascii_strncasecmp(line.bytes + at, string, size)
                          : memcmp(line.bytes + at, string, size)) == 0)
            return true;
    return false;
}

static bool is_met(const TextNeed *need, Span line, bool ignores_case)
{
    if (!need)
        return true;
    if (need->type == NEED_STRING)
        return holds(line, need->string, ignores_case);
    if (need->type == NEED_NON_ASCII) {
        for (size_t i = 0; i < line.size; i++)
            if (line.bytes[i] & 128)
                return true;
        return false;
    }
    for (guint i = 0; i < need->parts->len; i++)
        if (is_met(need->parts->pdata[i], line, ignores_case) == (need->type == NEED_ANY))
            return need->type == NEED_ANY;
    return need->type == NEED_ALL;
}

/* False if PCRE2 gave up. */
static bool match_plainly(const Clause *clause, const Pattern *pattern, Span text, LineSet *lines)
{
    g_autoptr(Arena) arena = arena_new();
    uint32_t options = PCRE2_UTF | PCRE2_UCP | PCRE2_MATCH_INVALID_UTF | (clause->ignores_case ? PCRE2_CASELESS : 0);
    pcre2_code *code =
        pcre2_compile((PCRE2_SPTR)clause->text, PCRE2_ZERO_TERMINATED, options, &(int){0}, &(size_t){0}, NULL);
    require(arena_own(arena, code, (GDestroyNotify)pcre2_code_free));
    pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);
    pcre2_match_data *match = arena_own(arena, pcre2_match_data_create(1, NULL), (GDestroyNotify)pcre2_match_data_free);
    pcre2_match_context *context =
        arena_own(arena, pcre2_match_context_create(NULL), (GDestroyNotify)pcre2_match_context_free);
    pcre2_set_match_limit(context, MOST_STEPS);

    bool ignores_case = pattern_ignores_case(pattern);
    for (int number = 0; text.size > 0; number++) {
        const char *end = memchr(text.bytes, '\n', text.size);
        Span line = {text.bytes, (size_t)(end - text.bytes) - (end > text.bytes && end[-1] == '\r')};
        text = (Span){end + 1, text.size - (end + 1 - text.bytes)};
        int result = pcre2_match(code, (PCRE2_SPTR)line.bytes, line.size, 0, 0, match, context);
        if (result < PCRE2_ERROR_NOMATCH)
            return false;
        if (result == PCRE2_ERROR_NOMATCH)
            continue;
        *lines |= 1u << number;
        bool has_odd_case = ignores_case && (holds(line, KELVIN_SIGN, false) || holds(line, LONG_S, false));
        require(has_odd_case || is_met(pattern_need(pattern), line, ignores_case));
    }
    return true;
}

static Seek note_line(const Sighting *sighting, void *lines)
{
    require(lies_within(sighting->match, sighting->line));
    *(LineSet *)lines |= 1u << sighting->lines_before;
    return SEEK_MORE;
}

static void check_term(Arena *arena, const Clause *clause, Span text)
{
    GError *error = NULL;
    Pattern *pattern = pattern_new(arena, clause, &error);
    LineSet expected = 0, found = 0;
    if (!settle(pattern, &error) || (clause->type == CLAUSE_REGEX && !match_plainly(clause, pattern, text, &expected)))
        return;
    need_is_narrow(pattern_need(pattern));
    g_auto(Deadline) deadline;
    deadline_init(&deadline);
    g_autoptr(Finder) finder = finder_new(&deadline);
    if (finder_run(finder, pattern, text, '\n', note_line, &found, &(uint32_t){0}) && clause->type == CLAUSE_REGEX)
        require(found == expected);
}

static void check_tree(Arena *arena, const Clause *clause, Span text)
{
    require(clause->type > CLAUSE_NOT || clause->parts);
    if (clause_is_text(clause))
        check_term(arena, clause, text);
    for (const Clause *part = clause->parts; part; part = part->next)
        check_tree(arena, part, text);
}

/* The first lines of the text, each ended. The query less its punctuation comes first, since it often matches. */
static Span subject_of(Arena *arena, const char *query, Span text)
{
    GString *subject = arena_new_string(arena, 0);
    for (; *query; query++)
        if (!g_ascii_ispunct(*query))
            g_string_append_c(subject, *query);
    g_string_append_c(subject, '\n');
    for (size_t i = 0, lines = 0; i < text.size && lines < MOST_LINES; lines += text.bytes[i++] == '\n')
        g_string_append_c(subject, text.bytes[i]);
    g_string_append_c(subject, '\n');
    return copy_exactly(arena, (Span){subject->str, subject->len});
}

void fuzz_search(Span input)
{
    g_autoptr(Arena) arena = arena_new();
    const char *query = take_line(arena, &input);
    Span text = subject_of(arena, query, input);
    GError *error = NULL;
    const Clause *clause = clause_parse(arena, query, CASE_AUTO, &error);
    if (settle(clause, &error))
        check_tree(arena, clause, text);
    if (strlen(query) <= MAX_SEARCH_BYTES)
        check_term(arena, &(Clause){CLAUSE_REGEX, .text = query, .source = "regex"}, text);
}
