#include "api/query/suggestions.h"

#include "api/query/choice.h"
#include "api/query/likeness.h"
#include "api/read/names.h"

#define MAX_SUGGESTIONS 8

typedef struct {
    const char *name;
    uint32_t distance, uses;
    uint32_t index; /* among those gathered */
    bool is_unsure; /* it may have fewer uses, or be gone */
} Near;

typedef struct {
    Near best[MAX_SUGGESTIONS + 1];
    uint32_t count;
} Ranking;

/* Whoever gives a whole name has more likely mistyped it than left a part out. */
static const uint8_t distances[] = {
    [LIKE_OTHER_CASE] = 1,           [LIKE_ONE_TYPO] = 2, [LIKE_TWO_TYPOS] = 3, [LIKE_PREFIX] = 4,
    [LIKE_PREFIX_IN_OTHER_CASE] = 5, [LIKE_INITIALS] = 6, [LIKE_SUBSTRING] = 7, [LIKE_FIRST_INITIALS] = 8,
};

static bool is_nearer(Near a, Near b)
{
    if (a.distance != b.distance)
        return a.distance < b.distance;
    return a.uses != b.uses ? a.uses > b.uses : strcmp(a.name, b.name) < 0;
}

static void rank(Ranking *ranking, Near near)
{
    if (ranking->count == MAX_SUGGESTIONS && !is_nearer(near, ranking->best[MAX_SUGGESTIONS - 1]))
        return;
    for (uint32_t i = 0; i < ranking->count; i++)
        if (g_str_equal(ranking->best[i].name, near.name))
            return;
    uint32_t place = ranking->count;
    for (; place > 0 && is_nearer(near, ranking->best[place - 1]); place--)
        ranking->best[place] = ranking->best[place - 1];
    ranking->best[place] = near;
    ranking->count = MIN(ranking->count + 1, MAX_SUGGESTIONS);
}

typedef struct {
    const Names *names;
    Span sought;
    uint32_t kinds;
    GArray *all;         /* of Near */
    GHashTable *places;  /* from a name to 1 + its index there */
    bool may_come_again; /* in a later dictionary */
} Gathering;

static void consider_name(uint32_t name, Likeness likeness, void *data)
{
    const Gathering *gathering = data;
    const Names *names = gathering->names;
    const DictionaryName *record = &names->dictionary->names[name];
    Near near = {dictionary_name(names->dictionary, name), distances[likeness], .index = gathering->all->len};
    /* A name that lacks its last letter is a prefix too. */
    Likeness typos = likeness_by_typos(gathering->sought, span_of(near.name));
    if (typos != LIKE_NOTHING)
        near.distance = MIN(near.distance, distances[typos]);
    bool is_there = false;
    for (uint32_t i = record->first_symbol; i < record[1].first_symbol; i++) {
        const DictionarySymbol *symbol = &names->dictionary->symbols[i];
        if (kind_is(symbol->kind, gathering->kinds) && names_standing(names, symbol) != STANDING_ABSENT) {
            is_there = true;
            near.uses += symbol->uses;
            near.is_unsure |= names_may_overcount(names, symbol);
        }
    }
    guint place = is_there ? GPOINTER_TO_UINT(g_hash_table_lookup(gathering->places, near.name)) : 0;
    if (place) {
        g_array_index(gathering->all, Near, place - 1).uses += near.uses;
        g_array_index(gathering->all, Near, place - 1).is_unsure |= near.is_unsure;
    } else if (is_there) {
        g_array_append_val(gathering->all, near);
        if (gathering->may_come_again)
            g_hash_table_insert(gathering->places, (char *)near.name, GUINT_TO_POINTER(gathering->all->len));
    }
}

/* From its terms. A name that is gone becomes NULL. */
static void settle(const Term *const *terms, uint32_t kinds, Near *near)
{
    Near settled = {.distance = near->distance, .index = near->index};
    for (; *terms; terms++)
        for (const Entry *entry = (*terms)->entries; entry < (*terms)->entries + (*terms)->entry_count; entry++)
            if (kind_is(entry->symbol.kind, kinds)) {
                settled.name = near->name;
                settled.uses += entry->uses;
            }
    *near = settled;
}

/* Ranks again until the best are sure. */
static bool rank_gathered(const Query *query, const Gathering *gathering, Ranking *ranking, GError **error)
{
    Near *all = (Near *)gathering->all->data;
    Terms *terms = terms_new(query, query->arena);
    for (bool is_sure = false; !is_sure;) {
        ranking->count = 0;
        for (guint i = 0; i < gathering->all->len; i++)
            if (all[i].name)
                rank(ranking, all[i]);
        is_sure = true;
        for (uint32_t i = 0; i < ranking->count; i++)
            if (ranking->best[i].is_unsure) {
                terms_want(terms, ranking->best[i].name);
                is_sure = false;
            }
        if (!terms_fetch(terms, error))
            return false;
        for (uint32_t i = 0; i < ranking->count; i++)
            if (ranking->best[i].is_unsure)
                settle(terms_of(terms, ranking->best[i].name), gathering->kinds, &all[ranking->best[i].index]);
    }
    return true;
}

static bool rank_dictionaries(const Query *query, const char *plain, uint32_t kinds, Ranking *ranking, GError **error)
{
    Seeker *seeker = seeker_new(query->arena, plain, MATCH_BEST, error);
    const GArray *all = seeker ? names_load(query, kinds, error) : NULL;
    Gathering gathering = {NULL, span_of(plain), kinds, arena_new_array(query->arena, sizeof(Near)),
                           .places = arena_new_table(query->arena, g_str_hash, g_str_equal)};
    for (guint i = 0; all && i < all->len; i++) {
        gathering.names = &g_array_index(all, Names, i);
        gathering.may_come_again = i + 1 < all->len;
        if (!seeker_scan(seeker, gathering.names->dictionary, gathering.names->sketch, consider_name, &gathering,
                         error))
            return false;
    }
    return all && rank_gathered(query, &gathering, ranking, error);
}

/* The name is right, and its scope or form is not. */
static void rank_other_scopes(const Term *const *terms, Ranking *ranking)
{
    for (; *terms; terms++)
        for (const Entry *entry = (*terms)->entries; entry < (*terms)->entries + (*terms)->entry_count; entry++)
            rank(ranking,
                 (Near){entry->qualified_name, kind_is(entry->symbol.kind, KINDS_LOCAL), .uses = entry->references});
}

static bool is_known(const Term *const *terms)
{
    for (; *terms; terms++)
        if ((*terms)->entry_count || (*terms)->spelled_definitions || (*terms)->spelled_references)
            return true;
    return false;
}

GPtrArray *suggestions_for(const Query *query, const char *text, GError **error)
{
    GPtrArray *suggestions = arena_new_pointers(query->arena);
    const Choice *choice = choice_of_name(query, text, error);
    if (!choice)
        return NULL;
    if (choice->symbols->list->len || !*choice->name || g_str_has_prefix(choice->name, INCLUDE_PREFIX))
        return suggestions;

    Ranking ranking = {0};
    const Term *const *terms = terms_of(choice->terms, choice->name);
    if (is_known(terms))
        rank_other_scopes(terms, &ranking);
    else if (!rank_dictionaries(query, choice->name, ~KINDS_IN_LOCAL_DICTIONARY, &ranking, error) ||
             (ranking.count == 0 &&
              !rank_dictionaries(query, choice->name, KINDS_IN_LOCAL_DICTIONARY, &ranking, error)))
        return NULL;
    for (uint32_t i = 0; i < ranking.count; i++)
        g_ptr_array_add(suggestions, (char *)ranking.best[i].name);
    return suggestions;
}

GPtrArray *suggestions_for_request(const Query *query, const char *word, GError **error)
{
    const Request *request = query->request;
    const char *texts[] = {request->name, request->from, request->to, word};
    GPtrArray *all = arena_new_pointers(query->arena);
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        if (!texts[i])
            continue;
        GPtrArray *some = suggestions_for(query, texts[i], error);
        if (!some)
            return NULL;
        for (guint k = 0; k < some->len; k++)
            if (!g_ptr_array_find_with_equal_func(all, some->pdata[k], g_str_equal, NULL))
                g_ptr_array_add(all, some->pdata[k]);
    }
    return all;
}
