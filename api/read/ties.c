#include "api/read/ties.h"

static bool is_bond(const Tie *tie, Bond bond)
{
    return tie->kind == bond.kind && tie->is_incoming == bond.is_incoming;
}

static void want_others(Terms *terms, const Symbol *symbol, Bond bond)
{
    for (const Term *const *term = terms_of(terms, symbol->name); *term; term++) {
        const Entry *entry = term_find_symbol(*term, symbol);
        for (uint32_t i = 0; entry && i < entry->tie_count; i++)
            if (is_bond(&entry->ties[i], bond))
                terms_want(terms, entry->ties[i].other_name);
    }
}

/* `*seen` is made when it is first needed, since most symbols have no ties. */
static void add_others(const Terms *terms, const Symbol *symbol, Bond bond, GHashTable **seen, GPtrArray *others)
{
    const Term *const *row = terms_of(terms, symbol->name);
    for (uint32_t snapshot = 0; row[snapshot]; snapshot++) {
        const Entry *entry = term_find_symbol(row[snapshot], symbol);
        for (uint32_t i = 0; entry && i < entry->tie_count; i++) {
            const Tie *tie = &entry->ties[i];
            const Entry *other =
                is_bond(tie, bond) ? term_find(terms_of(terms, tie->other_name)[snapshot], tie->other) : NULL;
            if (other && !*seen)
                *seen = g_hash_table_new(symbol_hash, symbol_equal);
            if (other && g_hash_table_add(*seen, (Symbol *)&other->symbol))
                g_ptr_array_add(others, (Symbol *)&other->symbol);
        }
    }
}

bool ties_fetch(Terms *terms, const GPtrArray *symbols, Bond bond, Reach reach, GError **error)
{
    terms_want_symbols(terms, symbols);
    if (!terms_fetch(terms, error))
        return false;
    g_autoptr(GHashTable) seen = NULL;
    g_autoptr(GPtrArray) queue = g_ptr_array_copy((GPtrArray *)symbols, NULL, NULL);
    for (guint first = 0, end; first < queue->len; first = end) {
        end = queue->len;
        for (guint i = first; i < end; i++)
            want_others(terms, queue->pdata[i], bond);
        if (!terms_fetch(terms, error))
            return false;
        for (guint i = first; i < end && reach == REACH_ALL; i++)
            add_others(terms, queue->pdata[i], bond, &seen, queue);
    }
    return true;
}

GPtrArray *ties_follow(const Terms *terms, const Symbol *symbol, Bond bond, Reach reach)
{
    g_autoptr(GHashTable) seen = NULL;
    GPtrArray *others = g_ptr_array_new();
    add_others(terms, symbol, bond, &seen, others);
    for (guint i = 0; i < others->len && reach == REACH_ALL; i++)
        add_others(terms, others->pdata[i], bond, &seen, others);
    return others;
}
