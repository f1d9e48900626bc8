#include "indexer/fresh/stock.h"

#include "indexer/fresh/inputs.h"
#include "indexer/store/units.h"

/* Each may have a unit from every version, so this bounds what is loaded at once. */
#define COMMANDS_A_QUERY 64

typedef enum { UNTRIED, STALE, FRESH, TAKEN } Verdict;

typedef struct {
    Digest key; /* first, for digest_hash */
    Unit *unit; /* the ledger's once it is taken; NULL once it is stale */
    Verdict verdict;
} Item;

struct Stock {
    Store *store;
    Disk *disk;
    Ledger *ledger;
    uint64_t limits;
    bool is_closed;
    GHashTable *items;      /* a set of Item */
    GHashTable *by_command; /* from a Digest to a GPtrArray of Item */
};

static void item_free(void *element)
{
    Item *item = element;
    if (item->unit && item->verdict != TAKEN)
        unit_free(item->unit);
    g_free(item);
}

Stock *stock_new(Store *store, Disk *disk, Ledger *ledger, uint64_t limits)
{
    Stock *stock = g_new(Stock, 1);
    *stock = (Stock){store,
                     disk,
                     ledger,
                     limits,
                     .items = g_hash_table_new_full(digest_hash, digest_equal, item_free, NULL),
                     .by_command =
                         g_hash_table_new_full(digest_hash, digest_equal, g_free, (GDestroyNotify)g_ptr_array_unref)};
    return stock;
}

void stock_free(Stock *stock)
{
    g_hash_table_unref(stock->by_command);
    g_hash_table_unref(stock->items);
    g_free(stock);
}

static void add_item(Stock *stock, Unit *unit)
{
    Item *item = g_new(Item, 1);
    *item = (Item){unit->key, unit, UNTRIED};
    g_hash_table_add(stock->items, item);
    GPtrArray *alike = g_hash_table_lookup(stock->by_command, &unit->command);
    if (!alike)
        g_hash_table_insert(stock->by_command, g_memdup2(&unit->command, sizeof(Digest)), alike = g_ptr_array_new());
    g_ptr_array_add(alike, item);
}

static bool load(Stock *stock, UnitField field, const Digest *values, size_t count, GError **error)
{
    g_autoptr(GPtrArray) units = units_load(stock->store, field, values, count, error);
    for (guint i = 0; units && i < units->len; i++)
        if (g_hash_table_contains(stock->items, &((Unit *)units->pdata[i])->key))
            unit_free(units->pdata[i]);
        else
            add_item(stock, units->pdata[i]);
    return units != NULL;
}

bool stock_prefer(Stock *stock, const GArray *keys, GError **error)
{
    return load(stock, UNITS_BY_KEY, (const Digest *)keys->data, keys->len, error);
}

void stock_close(Stock *stock)
{
    stock->is_closed = true;
}

/* Those of a file that changed under its run, or that is left out, were never stored. */
static bool has_contributions(const Stock *stock, const Unit *unit)
{
    for (guint i = 0; i < unit->contributions->len; i++)
        if (!store_has(stock->store, TABLE_CONTRIBUTIONS, g_array_index(unit->contributions, Contribution, i).digest))
            return false;
    return true;
}

static bool judge(Stock *stock, Item *item, GError **error)
{
    if (item->verdict != UNTRIED)
        return true;
    item->verdict = STALE;
    Unit *unit = item->unit;
    bool holds = true;
    if (!digest_is_zero(unit->base_key)) {
        if (!g_hash_table_contains(stock->items, &unit->base_key) &&
            !load(stock, UNITS_BY_KEY, &unit->base_key, 1, error))
            return false;
        Item *base = g_hash_table_lookup(stock->items, &unit->base_key);
        if (base && !judge(stock, base, error))
            return false;
        holds = base && base->verdict != STALE;
        unit->base = holds ? base->unit : NULL;
    }
    if (holds && !inputs_check(unit, stock->disk, &holds, error))
        return false;
    if (holds && (!unit->limits || unit->limits == stock->limits) && has_contributions(stock, unit))
        item->verdict = FRESH;
    else
        g_clear_pointer(&item->unit, unit_free);
    return true;
}

static void take(Stock *stock, Item *item)
{
    if (item->verdict == TAKEN)
        return;
    if (item->unit->base)
        take(stock, g_hash_table_lookup(stock->items, &item->unit->base_key));
    item->verdict = TAKEN;
    ledger_add_stored(stock->ledger, item->unit);
}

/* Tries what is loaded. */
static bool find(Stock *stock, Digest command, const Unit **found, GError **error)
{
    const GPtrArray *alike = g_hash_table_lookup(stock->by_command, &command);
    for (guint i = 0; alike && !*found && i < alike->len; i++) {
        Item *item = alike->pdata[i];
        if (!judge(stock, item, error))
            return false;
        if (item->verdict != STALE) {
            take(stock, item);
            *found = item->unit;
        }
    }
    return true;
}

bool stock_recall(Stock *stock, const Digest *commands, size_t count, const Unit **found, GError **error)
{
    for (size_t first = 0, end = 0; first < count; first = end) {
        Digest wanted[COMMANDS_A_QUERY];
        size_t lacking = 0;
        for (; end < count && lacking < COMMANDS_A_QUERY; end++) {
            found[end] = NULL;
            if (!find(stock, commands[end], &found[end], error))
                return false;
            if (!found[end] && !stock->is_closed)
                wanted[lacking++] = commands[end];
        }
        if (lacking > 0 && !load(stock, UNITS_BY_COMMAND, wanted, lacking, error))
            return false;
        for (size_t i = first; lacking > 0 && i < end; i++)
            if (!find(stock, commands[i], &found[i], error))
                return false;
    }
    return true;
}
