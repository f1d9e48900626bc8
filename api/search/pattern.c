/*
 * A line is the whole subject of a match, so no pattern can reach beyond one. Lines are worth trying only where a clue
 * is, and clues are sought in the whole chunk at once.
 *
 * PCRE2's own limit starts afresh at each place in a line, so it does not bound the time. It is set low here, and a
 * line that is long or exceeds it goes to a slower copy of the pattern, whose callouts count every step.
 */
#include "api/search/pattern.h"

#include "api/query/name.h"
#include "common/grams.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#define QUICK_LINE_BYTES 1024
#define QUICK_STEPS 10000
#define WATCHED_STACK_BYTES (64 << 20)
/* Moving over this many bytes costs as much as a step. */
#define BYTES_A_STEP 16
#define CALLOUTS_A_CLOCK_READING 256
#define CLUE_MAX_BYTES 64

struct Pattern {
    const char *source;
    uint32_t options;
    bool ignores_case; /* in any part */
    const TextNeed *need;
    pcre2_code *quick, *clues; /* the second may be NULL */

    gsize has_watched;
    pcre2_code *watched;
};

static pcre2_code *compile(const char *source, uint32_t options, int *problem, size_t *offset)
{
    pcre2_code *code = pcre2_compile((PCRE2_SPTR)source, PCRE2_ZERO_TERMINATED, options, problem, offset, NULL);
    if (code)
        pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);
    return code;
}

static void append_literal(GString *source, const char *text, size_t size)
{
    for (size_t i = 0; i < size; i++)
        g_string_append_c(g_ascii_ispunct(text[i]) ? g_string_append_c(source, '\\') : source, text[i]);
}

static const char *source_of(Arena *arena, const Clause *clause)
{
    if (clause->type == CLAUSE_REGEX)
        return clause->text;
    size_t size = strlen(clause->text);
    GString *source = arena_new_string(arena, 2 * size);
    if (clause->type == CLAUSE_WORD && name_has_byte(clause->text[0]))
        g_string_append(source, "(?<!\\w)");
    append_literal(source, clause->text, size);
    if (clause->type == CLAUSE_WORD && name_has_byte(clause->text[size - 1]))
        g_string_append(source, "(?!\\w)");
    return source->str;
}

static pcre2_code *compile_clues(Arena *arena, const Pattern *pattern)
{
    const GPtrArray *clues = need_clues(arena, pattern->need);
    if (!clues)
        return NULL;
    g_autoptr(GString) source = g_string_new(NULL);
    for (guint i = 0; i < clues->len; i++)
        append_literal(i > 0 ? g_string_append_c(source, '|') : source, clues->pdata[i],
                       strnlen(clues->pdata[i], CLUE_MAX_BYTES));
    return compile(source->str, pattern->ignores_case ? PCRE2_CASELESS : 0, &(int){0}, &(size_t){0});
}

static void pattern_release(void *data)
{
    Pattern *pattern = data;
    pcre2_code_free(pattern->quick);
    pcre2_code_free(pattern->clues);
    pcre2_code_free(pattern->watched);
}

Pattern *pattern_new(Arena *arena, const Clause *clause, GError **error)
{
    const char *line_end = strchr(clause->text, '\n');
    if (line_end && clause->type != CLAUSE_REGEX) {
        clause_refuse(clause, line_end - clause->text, error, "a search cannot span lines");
        return NULL;
    }
    /* A literal that is not UTF-8 stands for its bytes. */
    bool is_utf = clause->type == CLAUSE_REGEX ||
                  ((clause->ignores_case || clause->type == CLAUSE_WORD) && g_utf8_validate(clause->text, -1, NULL));
    Pattern *pattern = arena_own(arena, arena_array(arena, Pattern, 1), pattern_release);
    pattern->source = source_of(arena, clause);
    pattern->ignores_case = clause->ignores_case;
    pattern->options = PCRE2_NEVER_BACKSLASH_C | (clause->ignores_case ? PCRE2_CASELESS : 0) |
                       (is_utf ? PCRE2_UTF | PCRE2_UCP | PCRE2_MATCH_INVALID_UTF : 0);
    int problem;
    size_t offset;
    pattern->quick = compile(pattern->source, pattern->options, &problem, &offset);
    if (!pattern->quick) {
        PCRE2_UCHAR message[128];
        pcre2_get_error_message(problem, message, sizeof message);
        clause_refuse(clause, MIN(offset, strlen(clause->text)), error, (const char *)message);
        return NULL;
    }
    pattern->need = need_of_pattern(arena, pattern->source, is_utf, &pattern->ignores_case);
    pattern->clues = compile_clues(arena, pattern);
    return pattern;
}

const TextNeed *pattern_need(const Pattern *pattern)
{
    return pattern->need;
}

bool pattern_ignores_case(const Pattern *pattern)
{
    return pattern->ignores_case;
}

static const pcre2_code *watched_code(Pattern *pattern)
{
    if (g_once_init_enter(&pattern->has_watched)) {
        pattern->watched = compile(pattern->source, pattern->options | PCRE2_AUTO_CALLOUT, &(int){0}, &(size_t){0});
        g_once_init_leave(&pattern->has_watched, true);
    }
    return pattern->watched;
}

struct Finder {
    Deadline *deadline;
    pcre2_match_data *match;
    pcre2_match_context *quick, *watched; /* the second is made when it is needed */
    pcre2_jit_stack *stack;
    int64_t steps_left;
    size_t position, callouts;
};

Finder *finder_new(Deadline *deadline)
{
    Finder *finder = g_new(Finder, 1);
    *finder = (Finder){deadline, pcre2_match_data_create(1, NULL), .quick = pcre2_match_context_create(NULL)};
    pcre2_set_match_limit(finder->quick, QUICK_STEPS);
    return finder;
}

void finder_free(Finder *finder)
{
    pcre2_match_data_free(finder->match);
    pcre2_match_context_free(finder->quick);
    pcre2_match_context_free(finder->watched);
    pcre2_jit_stack_free(finder->stack);
    g_free(finder);
}

static int count_step(pcre2_callout_block *callout, void *data)
{
    Finder *finder = data;
    size_t position = callout->current_position;
    finder->steps_left -=
        1 + (int64_t)(MAX(position, finder->position) - MIN(position, finder->position)) / BYTES_A_STEP;
    finder->position = position;
    if (finder->steps_left < PATTERN_STEPS) /* what the bytes allow is spent */
        deadline_note_backtracking(finder->deadline);
    bool is_late = ++finder->callouts % CALLOUTS_A_CLOCK_READING == 0 && deadline_has_passed(finder->deadline);
    return finder->steps_left < 0 || is_late ? PCRE2_ERROR_CALLOUT : 0;
}

static int match_watched(Finder *finder, Pattern *pattern, Span line, size_t offset, uint32_t options)
{
    if (!finder->watched) {
        finder->watched = pcre2_match_context_create(NULL);
        finder->stack = pcre2_jit_stack_create(1 << 15, WATCHED_STACK_BYTES, NULL);
        pcre2_jit_stack_assign(finder->watched, NULL, finder->stack);
        pcre2_set_heap_limit(finder->watched, WATCHED_STACK_BYTES >> 10);
        pcre2_set_match_limit(finder->watched, UINT32_MAX);
        pcre2_set_callout(finder->watched, count_step, finder);
    }
    finder->position = offset;
    return pcre2_match(watched_code(pattern), (PCRE2_SPTR)line.bytes, line.size, offset, options, finder->match,
                       finder->watched);
}

/* As pcre2_match(). Once a line is slow it stays with the watched pattern. */
static int match_line(Finder *finder, Pattern *pattern, Span line, size_t offset, uint32_t options, bool *is_slow)
{
    if (!*is_slow) {
        int result = pcre2_match(pattern->quick, (PCRE2_SPTR)line.bytes, line.size, offset, options, finder->match,
                                 finder->quick);
        if (result >= PCRE2_ERROR_NOMATCH)
            return result;
    }
    *is_slow = true;
    return match_watched(finder, pattern, line, offset, options);
}

/* False if it ran out. */
static bool visit_line(Finder *finder, Pattern *pattern, Sighting sighting, SightingVisitor *visit, void *data,
                       Seek *seek)
{
    const size_t *range = pcre2_get_ovector_pointer(finder->match);
    bool has_matched = false, is_slow = sighting.line.size > QUICK_LINE_BYTES;
    *seek = SEEK_MORE;
    for (size_t offset = 0; *seek == SEEK_MORE;) {
        int result = match_line(finder, pattern, sighting.line, offset, has_matched ? PCRE2_NOTEMPTY : 0, &is_slow);
        if (result < PCRE2_ERROR_NOMATCH)
            return false;
        if (result == PCRE2_ERROR_NOMATCH)
            break;
        sighting.match = (Span){sighting.line.bytes + range[0], range[1] - range[0]};
        offset = range[1];
        has_matched = true;
        if (sighting.match.size > 0)
            *seek = visit(&sighting, data);
    }
    if (has_matched && sighting.match.size == 0)
        *seek = visit(&sighting, data);
    return true;
}

/* In blocks of a fixed size, which compilers turn into vector instructions. */
static uint32_t count_bytes(const char *next, const char *end, char byte)
{
    enum { BLOCK_BYTES = 128 };
    uint32_t count = 0;
    for (; end - next >= BLOCK_BYTES; next += BLOCK_BYTES) {
        uint8_t in_block = 0;
        for (int i = 0; i < BLOCK_BYTES; i++)
            in_block += next[i] == byte;
        count += in_block;
    }
    for (; next < end; next++)
        count += *next == byte;
    return count;
}

static bool holds(Span text, const char *character)
{
    return memchr(text.bytes, *character, text.size) && memmem(text.bytes, text.size, character, strlen(character));
}

bool finder_run(Finder *finder, Pattern *pattern, Span text, char line_end, SightingVisitor *visit, void *data,
                uint32_t *lines_before)
{
    bool has_clues = pattern->clues && !(pattern->ignores_case && (holds(text, KELVIN_SIGN) || holds(text, LONG_S)));
    finder->steps_left = PATTERN_STEPS + PATTERN_STEPS_A_BYTE * (int64_t)text.size;
    *lines_before = 0;
    Seek seek = SEEK_MORE;
    for (const char *start = text.bytes, *end = start + text.size; start < end && seek != SEEK_NO_MORE;
         ++*lines_before) {
        const char *clue = start;
        if (has_clues) {
            int result = pcre2_match(pattern->clues, (PCRE2_SPTR)start, end - start, 0, 0, finder->match, NULL);
            if (result == PCRE2_ERROR_NOMATCH)
                break;
            clue += result >= 0 ? pcre2_get_ovector_pointer(finder->match)[0] : 0;
        }
        const char *before = memrchr(start, line_end, clue - start), *stop = memchr(clue, line_end, end - clue);
        if (before) {
            *lines_before += count_bytes(start, before + 1, line_end);
            start = before + 1;
        }
        Span line = {start, stop ? (size_t)(stop - start) - (stop > start && stop[-1] == '\r') : (size_t)(end - start)};
        if (!visit_line(finder, pattern, (Sighting){*lines_before, .line = line}, visit, data, &seek))
            return false;
        start = stop ? stop + 1 : end;
    }
    return true;
}
