#include "api/query/likeness.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

/* A shorter word is within a typo of too much. */
#define LEAST_FOR_ONE_TYPO 4
#define LEAST_FOR_TWO_TYPOS 8

/* What a pattern may spend on one name, and on all of them. */
#define MAX_PATTERN_STEPS 1000000
#define MAX_PATTERN_SECONDS 5

static inline char fold(char byte)
{
    return byte >= 'A' && byte <= 'Z' ? (char)(byte + 'a' - 'A') : byte;
}

static inline Span after(Span text, size_t count)
{
    return (Span){text.bytes + count, text.size - count};
}

static inline size_t shared_start(Span a, Span b)
{
    size_t count = 0;
    while (count < a.size && count < b.size && fold(a.bytes[count]) == fold(b.bytes[count]))
        count++;
    return count;
}

/* Words part at `_`, at a capital after anything else, and at the last capital of a run: Schedule DAG Instrs. */
static bool starts_word(Span name, size_t index)
{
    const char *byte = name.bytes + index;
    if (!g_ascii_isalnum(*byte))
        return false;
    if (index == 0 || !g_ascii_isalnum(byte[-1]))
        return true;
    return g_ascii_isupper(*byte) &&
           (!g_ascii_isupper(byte[-1]) || (index + 1 < name.size && g_ascii_islower(byte[1])));
}

static Likeness likeness_of_initials(Span sought, Span name)
{
    size_t count = 0;
    for (size_t i = 0; i < name.size; i++) {
        if (!starts_word(name, i))
            continue;
        if (count == sought.size)
            return LIKE_FIRST_INITIALS;
        if (fold(name.bytes[i]) != fold(sought.bytes[count++]))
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
    bool is_swap =
        a.size > 1 && b.size > 1 && fold(a.bytes[0]) == fold(b.bytes[1]) && fold(a.bytes[1]) == fold(b.bytes[0]);
    return is_within(after(a, 1), after(b, 1), typos - 1) || is_within(after(a, 1), b, typos - 1) ||
           is_within(a, after(b, 1), typos - 1) || (is_swap && is_within(after(a, 2), after(b, 2), typos - 1));
}

Likeness likeness_by_typos(Span sought, Span name)
{
    if (sought.size < LEAST_FOR_ONE_TYPO || !is_within(sought, name, sought.size < LEAST_FOR_TWO_TYPOS ? 1 : 2))
        return LIKE_NOTHING;
    return is_within(sought, name, 1) ? LIKE_ONE_TYPO : LIKE_TWO_TYPOS;
}

struct Seeker {
    Span text;
    MatchMode mode;
    pcre2_code *code; /* the pattern; or the text as a literal, to find substrings */
    pcre2_match_data *match;
    pcre2_match_context *limits;
    int64_t deadline;
    bool has_byte[256]; /* the text, in either case */
};

Seeker *seeker_new(Arena *arena, const char *text, MatchMode mode, GError **error)
{
    Seeker *seeker = arena_array(arena, Seeker, 1);
    seeker->text = span_of(text);
    seeker->mode = mode;
    if (mode == MATCH_EXACT || mode == MATCH_PREFIX)
        return seeker;
    for (const char *byte = text; *byte; byte++)
        seeker->has_byte[(uint8_t)g_ascii_tolower(*byte)] = seeker->has_byte[(uint8_t)g_ascii_toupper(*byte)] = true;

    static const uint32_t options[] = {
        [MATCH_SUBSTRING] = PCRE2_LITERAL,
        [MATCH_REGEX] = PCRE2_UTF | PCRE2_MATCH_INVALID_UTF,
        [MATCH_BEST] = PCRE2_LITERAL | PCRE2_CASELESS,
    };
    int problem;
    size_t offset;
    seeker->code = pcre2_compile((PCRE2_SPTR)text, seeker->text.size, options[mode], &problem, &offset, NULL);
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

static inline Span name_at(const Dictionary *dictionary, uint32_t name)
{
    const DictionaryName *record = &dictionary->names[name];
    return (Span){dictionary->text + record->text, record[1].text - record->text - 1};
}

/* The offset of the first substring from a name on, found in one pass over all their text; or the size of that. */
static size_t find_substring(Seeker *seeker, const Dictionary *dictionary, uint32_t name)
{
    int found = pcre2_match(seeker->code, (PCRE2_SPTR)dictionary->text, dictionary->count.text_bytes,
                            dictionary->names[name].text, 0, seeker->match, NULL);
    return found >= 0 ? pcre2_get_ovector_pointer(seeker->match)[0] : dictionary->count.text_bytes;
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

static void scan_substring(Seeker *seeker, const Dictionary *dictionary, NameVisitor *visit, void *data)
{
    for (uint32_t name = 0; name < dictionary->count.names; name++) {
        size_t offset = find_substring(seeker, dictionary, name);
        if (offset == dictionary->count.text_bytes)
            break;
        name = dictionary_name_at(dictionary, offset);
        Likeness likeness = likeness_of_start(seeker->text, name_at(dictionary, name));
        visit(name, likeness < LIKE_INITIALS ? likeness : LIKE_SUBSTRING, data);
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

/* Each byte of a name that the text lacks takes a typo, which rules most names out quickly. */
static inline bool may_be_mistyped(const Seeker *seeker, Span name)
{
    if (name.size + 2 < seeker->text.size || name.size > seeker->text.size + 2)
        return false;
    size_t foreign = 0;
    for (size_t i = 0; i < name.size; i++)
        foreign += !seeker->has_byte[(uint8_t)name.bytes[i]];
    return foreign <= 2;
}

static void scan_every_way(Seeker *seeker, const Dictionary *dictionary, NameVisitor *visit, void *data)
{
    size_t substring = find_substring(seeker, dictionary, 0);
    char first = fold(seeker->text.bytes[0]);
    for (uint32_t i = 0; i < dictionary->count.names; i++) {
        Span name = name_at(dictionary, i);
        bool may_start = !first || fold(name.bytes[0]) == first || name.bytes[0] == '_';
        Likeness likeness = may_start ? likeness_of_start(seeker->text, name) : LIKE_NOTHING;
        if (substring < dictionary->names[i + 1].text) {
            likeness = MIN(likeness, LIKE_SUBSTRING);
            substring = find_substring(seeker, dictionary, i + 1);
        }
        if (likeness == LIKE_NOTHING && may_be_mistyped(seeker, name))
            likeness = likeness_by_typos(seeker->text, name);
        if (likeness != LIKE_NOTHING)
            visit(i, likeness, data);
    }
}

bool seeker_scan(Seeker *seeker, const Dictionary *dictionary, NameVisitor *visit, void *data, GError **error)
{
    if (seeker->mode == MATCH_REGEX)
        return scan_pattern(seeker, dictionary, visit, data, error);
    if (seeker->mode == MATCH_BEST)
        scan_every_way(seeker, dictionary, visit, data);
    else if (seeker->mode == MATCH_SUBSTRING)
        scan_substring(seeker, dictionary, visit, data);
    else
        scan_prefix(seeker, dictionary, visit, data);
    return true;
}
