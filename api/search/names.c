#include "api/search/names.h"

#include "api/query/hits.h"
#include "api/search/sieve.h"
#include "common/terms.h"

#define WILDCARDS "*?"

typedef struct {
    Arena *arena;
    GPatternSpec *pattern;
    bool ignores_case;
    GHashTable *names;
    Deadline *deadline;
    Sieve *sieve; /* in place of the pattern, for a regular expression */
} Expansion;

static bool matches(GPatternSpec *pattern, bool ignores_case, const char *name)
{
    g_autofree char *lower = ignores_case ? g_ascii_strdown(name, -1) : NULL;
    return g_pattern_spec_match_string(pattern, lower ? lower : name);
}

static GPatternSpec *compile(Arena *arena, const char *text, bool ignores_case)
{
    g_autofree char *lower = ignores_case ? g_ascii_strdown(text, -1) : NULL;
    return arena_own(arena, g_pattern_spec_new(lower ? lower : text), (GDestroyNotify)g_pattern_spec_free);
}

static bool note_name(const char *name, void *data)
{
    const Expansion *expansion = data;
    if (!g_str_has_prefix(name, INCLUDE_PREFIX) && g_utf8_validate(name, -1, NULL) &&
        (expansion->sieve ? sieve_passes(expansion->sieve, name)
                          : matches(expansion->pattern, expansion->ignores_case, name)))
        g_hash_table_add(expansion->names, arena_copy(expansion->arena, name, strlen(name)));
    return g_hash_table_size(expansion->names) <= MAX_SEARCH_NAMES && !deadline_has_passed(expansion->deadline);
}

/* With any case, each spelling of this many first characters is a range of names of its own. */
#define CASED_PREFIX_BYTES 4

static bool expand(const Query *query, const char *plain, Expansion *expansion, GError **error)
{
    size_t size = strcspn(plain, WILDCARDS), cased = expansion->ignores_case ? MIN(size, CASED_PREFIX_BYTES) : 0;
    char *prefix = arena_copy(query->arena, plain, expansion->ignores_case ? cased : size);
    for (unsigned capitals = 0; capitals < 1u << cased; capitals++) {
        for (size_t i = 0; i < cased; i++)
            prefix[i] = capitals >> i & 1 ? g_ascii_toupper(plain[i]) : g_ascii_tolower(plain[i]);
        for (uint32_t i = 0; i < query->snapshot_count; i++)
            if (!terms_visit_names(query->database, query->snapshots[i].manifest, prefix, note_name, expansion, error))
                return false;
    }
    return true;
}

/* `scope` has up to two patterns for the qualified name; with none, any will do. */
static void add_term(Selection *selection, const Snapshot *snapshot, const Term *term, Want want,
                     GPatternSpec *const scope[2], bool ignores_case)
{
    if (!scope[0]) {
        selection_add_term(selection, snapshot, term, want);
        return;
    }
    Want *wants = arena_array(selection->query->arena, Want, term->entry_count + 1);
    for (uint32_t i = 0; i < term->entry_count; i++)
        if (matches(scope[0], ignores_case, term->entries[i].qualified_name) ||
            (scope[1] && matches(scope[1], ignores_case, term->entries[i].qualified_name)))
            wants[i] = want;
    selection_add_hits(selection, snapshot, term, wants);
}

static int compare_strings(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static bool select_by_pattern(Selection *selection, const Clause *clause, Name name, uint32_t roles, Deadline *deadline,
                              GError **error)
{
    const Query *query = selection->query;
    Arena *arena = query->arena;
    Expansion expansion = {arena, compile(arena, name.plain, clause->ignores_case), clause->ignores_case,
                           arena_new_table(arena, g_str_hash, g_str_equal), .deadline = deadline};
    if (clause->is_regex && !(expansion.sieve = sieve_new(arena, clause, true, deadline, error)))
        return false;
    if (!clause->ignores_case && !strpbrk(name.plain, WILDCARDS))
        g_hash_table_add(expansion.names, (char *)name.plain);
    else if (!expand(query, name.plain, &expansion, error) || (expansion.sieve && !sieve_check(expansion.sieve, error)))
        return false;
    if (g_hash_table_size(expansion.names) > MAX_SEARCH_NAMES)
        return clause_refuse(clause, 0, error, "this stands for over " G_STRINGIFY(MAX_SEARCH_NAMES) " names");
    if (deadline_has_passed(deadline))
        return clause_refuse(
            clause, 0, error,
            arena_printf(arena, "listing these names takes over %d seconds", deadline_seconds(deadline)));

    const char **names = arena_own(arena, g_hash_table_get_keys_as_array(expansion.names, NULL), g_free);
    qsort(names, g_hash_table_size(expansion.names), sizeof *names, compare_strings);
    Terms *terms = terms_new(query, arena);
    for (const char **each = names; *each; each++)
        terms_want(terms, *each);
    if (!terms_fetch(terms, error))
        return false;

    GPatternSpec *scope[2] = {0}; /* the whole qualified name, or a tail of it */
    if (name_is_qualified(&name))
        scope[0] = compile(arena, name.qualified, clause->ignores_case);
    if (scope[0] && !name.is_anchored)
        scope[1] = compile(arena, arena_printf(arena, "*::%s", name.qualified), clause->ignores_case);
    for (const char **each = names; *each; each++)
        for (uint32_t i = 0; i < query->snapshot_count; i++)
            add_term(selection, &query->snapshots[i], terms_of(terms, *each)[i], (Want){roles, .form = name.wants},
                     scope, clause->ignores_case);
    return true;
}

/* As a name, which letters that stand in for the wildcards let it be read as. */
static Name parse_pattern(Arena *arena, const char *text)
{
    char *valid = arena_own(arena, g_utf8_make_valid(text, -1), g_free);
    if (g_str_has_prefix(valid, "operator"))
        return name_parse(arena, valid);
    Name name = name_parse(arena, g_strdelimit(g_strdelimit(valid, "*", '\xFE'), "?", '\xFF'));
    g_strdelimit(g_strdelimit((char *)name.plain, "\xFE", '*'), "\xFF", '?');
    g_strdelimit(g_strdelimit((char *)name.qualified, "\xFE", '*'), "\xFF", '?');
    return name;
}

const Selection *names_select(const Query *query, const Clause *clause, Deadline *deadline, GError **error)
{
    uint32_t roles = clause->type == CLAUSE_DEFINITIONS ? ROLE_DEFINITION : ROLES_PRIMARY;
    Selection *selection = selection_new_unfiltered(query, false);
    Name name = parse_pattern(query->arena, clause->is_regex ? "*" : clause->text);
    bool is_done;
    if (clause->ignores_case || strpbrk(name.qualified, WILDCARDS) ||
        (!name_is_qualified(&name) && name.wants == WANTS_ANY)) {
        is_done = select_by_pattern(selection, clause, name, roles, deadline, error);
    } else {
        Choice *choice = choice_of_text(query, clause->text, error);
        is_done = choice && hits_select_choice(selection, choice, roles, error);
    }
    return is_done && selection_finish(selection, error) ? selection : NULL;
}
