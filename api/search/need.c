/*
 * Reads just enough of PCRE2's syntax to follow the literal parts of a pattern. What it knows but cannot list, such as
 * `\w`, ends a literal. What it does not know ends the reading, and nothing is needed at all.
 */
#include "api/search/need.h"

#include "common/grams.h"

/* A part of a pattern is kept as the list of all that it matches while that is no longer than this. */
#define MAX_STRINGS 16
#define MAX_CLASS_MEMBERS 10
#define MAX_REPEATS 8
#define MAX_CLUES 64

typedef struct {
    GPtrArray *strings;   /* all that it matches, or NULL */
    const TextNeed *need; /* if there are no strings */
} Part;

typedef struct {
    Arena *arena;
    const char *next;
    bool is_utf, ignores_case, is_lost;
} Planner;

static const Part unknown = {0};

static Part get_lost(Planner *planner)
{
    planner->is_lost = true;
    planner->next = "";
    return unknown;
}

static const TextNeed *new_need(Arena *arena, TextNeed value)
{
    TextNeed *need = arena_allocate(arena, sizeof *need);
    *need = value;
    return need;
}

static const TextNeed *join(Arena *arena, TextNeedType type, const TextNeed *a, const TextNeed *b)
{
    if (!a || !b)
        return type == NEED_ANY ? NULL : a ? a : b;
    if (a->type != type) {
        GPtrArray *parts = arena_new_pointers(arena);
        g_ptr_array_add(parts, (void *)a);
        a = new_need(arena, (TextNeed){type, .parts = parts});
    }
    g_ptr_array_add(a->parts, (void *)b);
    return a;
}

static const TextNeed *need_of(Arena *arena, Part part)
{
    for (guint i = 0; part.strings && i < part.strings->len; i++) {
        const char *string = part.strings->pdata[i];
        if (!*string)
            return NULL;
        const TextNeed *need = new_need(arena, (TextNeed){NEED_STRING, .string = string});
        part.need = i == 0 ? need : join(arena, NEED_ANY, part.need, need);
    }
    return part.need;
}

static Part exactly(Arena *arena, const char *bytes, size_t size)
{
    Part part = {.strings = arena_new_pointers(arena)};
    g_ptr_array_add(part.strings, arena_copy(arena, bytes, size));
    return part;
}

static Part either(Arena *arena, Part a, Part b)
{
    if (!a.strings || !b.strings || a.strings->len + b.strings->len > MAX_STRINGS)
        return (Part){.need = join(arena, NEED_ANY, need_of(arena, a), need_of(arena, b))};
    g_ptr_array_extend(a.strings, b.strings, NULL, NULL);
    return a;
}

static Part take_character(Planner *planner)
{
    const char *start = planner->next;
    if ((uint8_t)*start < 128 || !planner->is_utf)
        return exactly(planner->arena, planner->next++, 1);
    planner->next = g_utf8_next_char(start);
    gunichar character = g_utf8_get_char(start);
    if (!planner->ignores_case || g_unichar_type(character) == G_UNICODE_OTHER_LETTER)
        return exactly(planner->arena, start, planner->next - start);
    if (g_str_has_prefix(start, KELVIN_SIGN) || g_str_has_prefix(start, LONG_S))
        return unknown;
    return (Part){.need = new_need(planner->arena, (TextNeed){.type = NEED_NON_ASCII})};
}

static Part take_escape(Planner *planner)
{
    char letter = *++planner->next;
    if (!g_ascii_isalnum(letter))
        return letter ? take_character(planner) : get_lost(planner);
    const char *rest = ++planner->next;
    if (strchr("dDwWsShHvVRXnrfea", letter))
        return unknown;
    if (strchr("bBAZzGK", letter))
        return exactly(planner->arena, "", 0);
    if (letter == 't')
        return exactly(planner->arena, "\t", 1);
    if (strchr("pPx", letter) && *rest == '{' && strchr(rest, '}')) {
        planner->next = strchr(rest, '}') + 1;
        return unknown;
    }
    if (letter != 'x' || !g_ascii_isxdigit(rest[0]) || !g_ascii_isxdigit(rest[1]))
        return get_lost(planner);
    planner->next += 2;
    uint8_t byte = g_ascii_xdigit_value(rest[0]) * 16 + g_ascii_xdigit_value(rest[1]);
    return byte == 0 || (byte >= 128 && planner->is_utf) ? unknown : exactly(planner->arena, (char *)&byte, 1);
}

/* Given what follows `[` and any `^`, the closing bracket; NULL if that is in doubt. */
static const char *class_end(const char *next)
{
    for (next += *next == ']'; *next != ']'; next++) {
        if (!*next || (*next == '\\' && strchr("QEc", next[1])))
            return NULL;
        if (*next == '\\') {
            next++;
        } else if (*next == '[' && next[1] && strchr(":.=", next[1])) {
            next += 2 + strspn(next + 2, G_CSET_a_2_z "^");
            if (!g_str_has_prefix(next++, ":]"))
                return NULL;
        }
    }
    return next;
}

static Part take_class(Planner *planner)
{
    const char *next = planner->next + 1, *end = class_end(next + (*next == '^'));
    if (!end)
        return get_lost(planner);
    planner->next = end + 1;
    if (*next == '^')
        return unknown;
    Part part = {.strings = arena_new_pointers(planner->arena)};
    for (; next < end; next++) {
        bool is_range = next[1] == '-' && next + 2 < end;
        uint8_t first = next[0], last = is_range ? next[2] : first;
        if (last >= 128 || first >= 128 || strchr("\\[", first) || strchr("\\[", last) || last < first ||
            part.strings->len + last - first >= MAX_CLASS_MEMBERS)
            return unknown;
        for (uint8_t member = first; member <= last; member++)
            g_ptr_array_add(part.strings, arena_copy(planner->arena, (char *)&member, 1));
        next += 2 * is_range;
    }
    return part;
}

static Part take_alternatives(Planner *planner);

static bool skip(Planner *planner, const char *text)
{
    bool is_there = g_str_has_prefix(planner->next, text);
    planner->next += is_there ? strlen(text) : 0;
    return is_there;
}

static Part take_group(Planner *planner)
{
    bool is_assertion = skip(planner, "(?=") || skip(planner, "(?!") || skip(planner, "(?<=") || skip(planner, "(?<!");
    if (is_assertion || skip(planner, "(?>")) {
        /* The group's content follows. */
    } else if (skip(planner, "(?P<") || skip(planner, "(?<")) {
        planner->next += strspn(planner->next, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_");
        if (!skip(planner, ">"))
            return get_lost(planner);
    } else if (skip(planner, "(?")) {
        size_t flags = strspn(planner->next, "ims-");
        planner->ignores_case |= memchr(planner->next, 'i', flags) != NULL;
        planner->next += flags;
        if (skip(planner, ")"))
            return exactly(planner->arena, "", 0);
        if (!skip(planner, ":"))
            return get_lost(planner);
    } else if (*++planner->next == '*') {
        return get_lost(planner);
    }
    Part part = take_alternatives(planner);
    if (!skip(planner, ")"))
        return get_lost(planner);
    return is_assertion ? exactly(planner->arena, "", 0) : part;
}

static Part take_atom(Planner *planner)
{
    switch (*planner->next) {
    case '\\':
        return take_escape(planner);
    case '[':
        return take_class(planner);
    case '(':
        return take_group(planner);
    case '.':
        planner->next++;
        return unknown;
    case '^':
    case '$':
        return exactly(planner->arena, planner->next++, 0);
    case '*':
    case '+':
    case '?':
        return get_lost(planner);
    case '{': /* versions of PCRE2 disagree on whether `{,2}` and `{ 2}` count */
        if (planner->next[1 + strspn(planner->next + 1, G_CSET_DIGITS ", \t")] == '}' && planner->next[1] != '}')
            return get_lost(planner);
        return take_character(planner);
    default:
        return take_character(planner);
    }
}

typedef struct {
    unsigned long least, most;
} Repeat;

static Repeat take_repeat(Planner *planner)
{
    Repeat repeat = {1, 1};
    char *end = (char *)planner->next;
    if (*end == '{' && g_ascii_isdigit(end[1])) {
        repeat.least = repeat.most = strtoul(end + 1, &end, 10);
        if (*end == ',') {
            repeat.most = ULONG_MAX;
            end += 1 + strspn(end + 1, G_CSET_DIGITS);
        }
        if (*end != '}')
            return (Repeat){1, 1};
    } else if (*end && strchr("*+?", *end)) {
        repeat = (Repeat){*end == '+', *end == '?' ? 1 : ULONG_MAX};
    } else {
        return repeat;
    }
    planner->next = end + 1 + (end[1] == '?' || end[1] == '+');
    return repeat;
}

/* What has been read of a sequence: a need, and the strings that it may end in. */
typedef struct {
    Arena *arena;
    const TextNeed *need;
    GPtrArray *tails; /* of GString */
    bool is_whole;    /* the tails are all of it */
} Sequence;

static Part tails_of(const Sequence *sequence)
{
    Part part = {.strings = arena_new_pointers(sequence->arena)};
    for (guint i = 0; i < sequence->tails->len; i++)
        g_ptr_array_add(part.strings, ((GString *)sequence->tails->pdata[i])->str);
    return part;
}

static void start_tails(Sequence *sequence)
{
    g_ptr_array_set_size(sequence->tails, 0);
    g_ptr_array_add(sequence->tails, arena_new_string(sequence->arena, 0));
}

static void end_tails(Sequence *sequence)
{
    sequence->need = join(sequence->arena, NEED_ALL, sequence->need, need_of(sequence->arena, tails_of(sequence)));
    sequence->is_whole = false;
    start_tails(sequence);
}

static void append_part(Sequence *sequence, Part part)
{
    GPtrArray *tails = sequence->tails;
    if (!part.strings || tails->len * part.strings->len > MAX_STRINGS)
        end_tails(sequence);
    if (!part.strings) {
        sequence->need = join(sequence->arena, NEED_ALL, sequence->need, part.need);
        return;
    }
    for (guint i = 0, count = tails->len; i < count; i++) {
        GString *tail = tails->pdata[i];
        for (guint k = 1; k < part.strings->len; k++)
            g_ptr_array_add(tails, g_string_append(g_string_append(arena_new_string(sequence->arena, 0), tail->str),
                                                   part.strings->pdata[k]));
        g_string_append(tail, part.strings->pdata[0]);
    }
}

static size_t longest_string(Part part)
{
    size_t longest = 0;
    for (guint i = 0; part.strings && i < part.strings->len; i++)
        longest = MAX(longest, strlen(part.strings->pdata[i]));
    return longest;
}

static void append_repeated(Sequence *sequence, Part part, Repeat repeat)
{
    if (repeat.least == 0) {
        bool is_optional = repeat.most == 1 && part.strings;
        append_part(sequence, is_optional ? either(sequence->arena, part, exactly(sequence->arena, "", 0)) : unknown);
        return;
    }
    /* Only single bytes are written out, or nested repeats would multiply. */
    unsigned long times = longest_string(part) == 1 ? MIN(repeat.least, MAX_REPEATS) : 1;
    for (unsigned long i = 0; i < times; i++)
        append_part(sequence, part);
    if (repeat.most > times && part.strings) {
        end_tails(sequence);
        append_part(sequence, part);
    }
}

static Part take_sequence(Planner *planner)
{
    Sequence sequence = {planner->arena, NULL, arena_new_pointers(planner->arena), true};
    start_tails(&sequence);
    while (!strchr("|)", *planner->next)) {
        Part part = take_atom(planner);
        append_repeated(&sequence, part, take_repeat(planner));
    }
    if (sequence.is_whole)
        return tails_of(&sequence);
    end_tails(&sequence);
    return (Part){.need = sequence.need};
}

static Part take_alternatives(Planner *planner)
{
    Part part = take_sequence(planner);
    while (skip(planner, "|"))
        part = either(planner->arena, part, take_sequence(planner));
    return part;
}

const TextNeed *need_of_pattern(Arena *arena, const char *pattern, bool is_utf, bool *ignores_case)
{
    Planner planner = {arena, pattern, is_utf, *ignores_case, false};
    Part part = take_alternatives(&planner);
    *ignores_case = planner.ignores_case;
    return planner.is_lost || *planner.next ? NULL : need_of(arena, part);
}

/* A guess: long strings are rare, up to a point, and more so if they are not plain words. Few are quick to seek. */
static double worth(const GPtrArray *clues)
{
    size_t least = 24;
    for (guint i = 0; clues && i < clues->len; i++) {
        size_t rarity = 0;
        for (const char *byte = clues->pdata[i]; *byte; byte++)
            rarity += g_ascii_isspace(*byte) ? 1 : g_ascii_islower(*byte) ? 2 : 3;
        least = MIN(least, rarity);
    }
    return clues ? (double)least + 1.0 / clues->len : 0;
}

GPtrArray *need_clues(Arena *arena, const TextNeed *need)
{
    if (!need || need->type == NEED_NON_ASCII)
        return NULL;
    if (need->type == NEED_STRING)
        return exactly(arena, need->string, strlen(need->string)).strings;
    GPtrArray *best = NULL;
    for (guint i = 0; i < need->parts->len; i++) {
        GPtrArray *clues = need_clues(arena, need->parts->pdata[i]);
        if (need->type == NEED_ALL || i == 0)
            best = worth(clues) >= worth(best) ? clues : best;
        else if (best && clues && best->len + clues->len <= MAX_CLUES)
            g_ptr_array_extend(best, clues, NULL, NULL);
        else
            return NULL;
    }
    return best;
}

bool need_is_narrow(const TextNeed *need)
{
    if (!need || !need->parts)
        return need && need->string && strlen(need->string) >= 3;
    for (guint i = 0; i < need->parts->len; i++)
        if (need_is_narrow(need->parts->pdata[i]) == (need->type == NEED_ALL))
            return need->type == NEED_ALL;
    return need->type == NEED_ANY;
}
