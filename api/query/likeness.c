#include "api/query/likeness.h"

#include "common/grams.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#define BATCH_NAMES 32

/* A shorter word is within a typo of too much. */
#define LEAST_FOR_ONE_TYPO 4
#define LEAST_FOR_TWO_TYPOS 8

/* What a pattern may spend on one name, and on all of them. */
#define MAX_PATTERN_STEPS 1000000
#define MAX_PATTERN_SECONDS 5

static inline Span after(Span text, size_t count)
{
    return (Span){text.bytes + count, text.size - count};
}

static inline size_t shared_start(Span a, Span b)
{
    size_t count = 0;
    while (count < a.size && count < b.size && fold_case(a.bytes[count]) == fold_case(b.bytes[count]))
        count++;
    return count;
}

static Likeness likeness_of_initials(Span sought, Span name)
{
    size_t count = 0;
    for (size_t i = 0; i < name.size; i++) {
        if (!starts_word(name, i))
            continue;
        if (count == sought.size)
            return LIKE_FIRST_INITIALS;
        if (fold_case(name.bytes[i]) != fold_case(sought.bytes[count++]))
            return LIKE_NOTHING;
    }
    return count == sought.size ? LIKE_INITIALS : LIKE_NOTHING;
}

Likeness likeness_of_start(Span sought, Span name)
{
    if (shared_start(sought, name) < sought.size)
        return sought.size > 1 ? likeness_of_initials(sought, name) : LIKE_NOTHING;
    bool is_same_case = memcmp(sought.bytes, name.bytes, sought.size) == 0;
    if (sought.size == name.size)
        return is_same_case ? LIKE_EXACT : LIKE_OTHER_CASE;
    return is_same_case ? LIKE_PREFIX : LIKE_PREFIX_IN_OTHER_CASE;
}

/* A typo is a letter wrong, missing or extra, or two neighbours swapped. */
static bool is_within(Span a, Span b, size_t typos)
{
    if (MAX(a.size, b.size) - MIN(a.size, b.size) > typos)
        return false;
    size_t same = shared_start(a, b);
    a = after(a, same);
    b = after(b, same);
    if (a.size == 0 || b.size == 0 || typos == 0)
        return a.size + b.size <= typos;
    bool is_swap = a.size > 1 && b.size > 1 && fold_case(a.bytes[0]) == fold_case(b.bytes[1]) &&
                   fold_case(a.bytes[1]) == fold_case(b.bytes[0]);
    return is_within(after(a, 1), after(b, 1), typos - 1) || is_within(after(a, 1), b, typos - 1) ||
           is_within(a, after(b, 1), typos - 1) || (is_swap && is_within(after(a, 2), after(b, 2), typos - 1));
}

static unsigned typos_allowed(Span sought)
{
    return (sought.size >= LEAST_FOR_ONE_TYPO) + (sought.size >= LEAST_FOR_TWO_TYPOS);
}

Likeness likeness_by_typos(Span sought, Span name)
{
    if (!typos_allowed(sought) || !is_within(sought, name, typos_allowed(sought)))
        return LIKE_NOTHING;
    return is_within(sought, name, 1) ? LIKE_ONE_TYPO : LIKE_TWO_TYPOS;
}

struct Seeker {
    Span text;
    MatchMode mode;
    pcre2_code *code;
    pcre2_match_data *match;
    pcre2_match_context *limits;
    int64_t deadline;
};

Seeker *seeker_new(Arena *arena, const char *text, MatchMode mode, GError **error)
{
    Seeker *seeker = arena_array(arena, Seeker, 1);
    seeker->text = span_of(text);
    seeker->mode = mode;
    if (mode != MATCH_REGEX)
        return seeker;

    int problem;
    size_t offset;
    seeker->code = pcre2_compile((PCRE2_SPTR)text, seeker->text.size, PCRE2_UTF | PCRE2_MATCH_INVALID_UTF, &problem,
                                 &offset, NULL);
    if (!arena_own(arena, seeker->code, (GDestroyNotify)pcre2_code_free)) {
        PCRE2_UCHAR message[128];
        pcre2_get_error_message(problem, message, sizeof message);
        g_set_error(error, REFDEX_ERROR, ERROR_INVALID, "q is not a valid pattern at offset %zu: %s", offset, message);
        return NULL;
    }
    pcre2_jit_compile(seeker->code, PCRE2_JIT_COMPLETE);
    seeker->match = arena_own(arena, pcre2_match_data_create(1, NULL), (GDestroyNotify)pcre2_match_data_free);
    seeker->limits = arena_own(arena, pcre2_match_context_create(NULL), (GDestroyNotify)pcre2_match_context_free);
    pcre2_set_match_limit(seeker->limits, MAX_PATTERN_STEPS);
    seeker->deadline = g_get_monotonic_time() + MAX_PATTERN_SECONDS * G_TIME_SPAN_SECOND;
    return seeker;
}

static void scan_prefix(const Seeker *seeker, const Dictionary *dictionary, NameVisitor *visit, void *data)
{
    for (uint32_t i = dictionary_lower_bound(dictionary, seeker->text.bytes); i < dictionary->count.names; i++) {
        Span name = name_at(dictionary, i);
        if (strncmp(name.bytes, seeker->text.bytes, seeker->text.size) != 0 ||
            (seeker->mode == MATCH_EXACT && name.size != seeker->text.size))
            break;
        visit(i, name.size == seeker->text.size ? LIKE_EXACT : LIKE_PREFIX, data);
    }
}

static bool scan_pattern(Seeker *seeker, const Dictionary *dictionary, NameVisitor *visit, void *data, GError **error)
{
    for (uint32_t i = 0; i < dictionary->count.names; i++) {
        Span name = name_at(dictionary, i);
        int found = pcre2_match(seeker->code, (PCRE2_SPTR)name.bytes, name.size, 0, 0, seeker->match, seeker->limits);
        if (found < PCRE2_ERROR_NOMATCH || (i % 64 == 0 && g_get_monotonic_time() > seeker->deadline))
            return raise_error(error, ERROR_INVALID, "the pattern in q backtracks too much; make it simpler");
        const size_t *range = pcre2_get_ovector_pointer(seeker->match);
        if (found >= 0)
            visit(i, range[0] > 0 ? LIKE_SUBSTRING : range[1] < name.size ? LIKE_PREFIX : LIKE_EXACT, data);
    }
    return true;
}

static Likeness likeness_of_substring(Span sought, Span name)
{
    if (!memmem(name.bytes, name.size, sought.bytes, sought.size))
        return LIKE_NOTHING;
    Likeness likeness = likeness_of_start(sought, name);
    return likeness < LIKE_INITIALS ? likeness : LIKE_SUBSTRING;
}

Likeness likeness_of(Span sought, Span name)
{
    bool may_start = !sought.size || fold_case(name.bytes[0]) == fold_case(sought.bytes[0]) || name.bytes[0] == '_';
    Likeness likeness = may_start ? likeness_of_start(sought, name) : LIKE_NOTHING;
    for (size_t i = 1; likeness == LIKE_NOTHING && i + sought.size <= name.size; i++)
        if (shared_start(sought, after(name, i)) == sought.size)
            likeness = LIKE_SUBSTRING;
    return likeness == LIKE_NOTHING ? likeness_by_typos(sought, name) : likeness;
}

static void scan_sketched(const Seeker *seeker, const Dictionary *dictionary, const Sketch *sketch, NameVisitor *visit,
                          void *data)
{
    uint32_t count = dictionary->count.names;
    g_autofree uint64_t *names = g_new0(uint64_t, bits_words(count));
    sketch_add_holding(sketch, seeker->text, names);
    if (seeker->mode == MATCH_BEST)
        sketch_add_initialed(sketch, seeker->text, names);
    if (seeker->mode == MATCH_BEST && typos_allowed(seeker->text))
        sketch_add_near(sketch, seeker->text, typos_allowed(seeker->text), names);
    Likeness (*judge)(Span, Span) = seeker->mode == MATCH_BEST ? likeness_of : likeness_of_substring;
    for (uint32_t next = bits_next(names, 0, count); next < count;) {
        /* The names lie far apart, so a batch waits for memory once instead of twice for each. */
        uint32_t batch[BATCH_NAMES], size = 0;
        for (; next < count && size < BATCH_NAMES; next = bits_next(names, next + 1, count))
            __builtin_prefetch(&dictionary->names[batch[size++] = next]);
        for (uint32_t i = 0; i < size; i++)
            __builtin_prefetch(dictionary_name(dictionary, batch[i]));
        for (uint32_t i = 0; i < size; i++) {
            Likeness likeness = judge(seeker->text, name_at(dictionary, batch[i]));
            if (likeness != LIKE_NOTHING)
                visit(batch[i], likeness, data);
        }
    }
}

bool seeker_scan(Seeker *seeker, const Dictionary *dictionary, const Sketch *sketch, NameVisitor *visit, void *data,
                 GError **error)
{
    if (seeker->mode == MATCH_REGEX)
        return scan_pattern(seeker, dictionary, visit, data, error);
    if (seeker->mode == MATCH_BEST || seeker->mode == MATCH_SUBSTRING)
        scan_sketched(seeker, dictionary, sketch, visit, data);
    else
        scan_prefix(seeker, dictionary, visit, data);
    return true;
}
