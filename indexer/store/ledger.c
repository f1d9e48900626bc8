#include "indexer/store/ledger.h"

#include "common/encoding.h"
#include "common/packing.h"
#include "indexer/merge.h"
#include "indexer/store/spill.h"
#include "indexer/store/units.h"

/* What a stored contribution is taken to weigh. */
#define USUAL_FACTS_BYTES 4096

/* One distinct set of new facts, compressed. */
typedef struct {
    Digest digest;
    uint64_t offset;
    uint32_t size, full_size;
} Spilled;

/* How good a parse is. */
typedef struct {
    uint32_t parsed; /* a Parsed */
    uint32_t errors;
} Grade;

/* It has no padding, so its bytes can be compared and hashed. */
typedef struct {
    Digest facts, text;
    Grade grade;
} Source;

struct Ledger {
    Store *store;
    Spill *spill;
    GPtrArray *units;
    GHashTable *spilled; /* a set of Spilled, by digest */
    GHashTable *sources; /* from path to a GArray of Source */
    GByteArray *unit_keys;
};

Ledger *ledger_new(Store *store, const char *scratch, GError **error)
{
    Spill *spill = spill_new(scratch, error);
    if (!spill)
        return NULL;
    Ledger *ledger = g_new(Ledger, 1);
    *ledger = (Ledger){
        .store = store,
        .spill = spill,
        .units = g_ptr_array_new_with_free_func((GDestroyNotify)unit_free),
        .spilled = g_hash_table_new_full(digest_hash, digest_equal, g_free, NULL),
        .sources = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_array_unref),
    };
    return ledger;
}

void ledger_free(Ledger *ledger)
{
    g_clear_pointer(&ledger->unit_keys, g_byte_array_unref);
    g_hash_table_unref(ledger->sources);
    g_hash_table_unref(ledger->spilled);
    g_ptr_array_unref(ledger->units);
    spill_free(ledger->spill);
    g_free(ledger);
}

static bool spill_facts(Ledger *ledger, Contribution *contribution, GError **error)
{
    g_autoptr(GBytes) facts = g_steal_pointer(&contribution->facts);
    if (g_hash_table_contains(ledger->spilled, &contribution->digest))
        return true;

    Facts opened;
    if (!facts_open(&opened, g_bytes_get_data(facts, NULL), g_bytes_get_size(facts)))
        return raise_error(error, ERROR_FAILED, "the parser's facts for %s are malformed", contribution->path);
    g_autoptr(GBytes) frame = facts_compress(&opened);
    Spilled *spilled = g_new(Spilled, 1);
    *spilled = (Spilled){contribution->digest, 0, g_bytes_get_size(frame), g_bytes_get_size(facts)};
    g_hash_table_add(ledger->spilled, spilled);
    return spill_write(ledger->spill, g_bytes_get_data(frame, NULL), spilled->size, &spilled->offset, error);
}

bool ledger_add(Ledger *ledger, Unit *unit, GError **error)
{
    g_ptr_array_add(ledger->units, unit);
    unit->key = unit_key(unit);
    unit->is_new = true;
    for (guint i = 0; i < unit->contributions->len; i++)
        if (!spill_facts(ledger, &g_array_index(unit->contributions, Contribution, i), error))
            return false;
    return true;
}

void ledger_add_stored(Ledger *ledger, Unit *unit)
{
    g_ptr_array_add(ledger->units, unit);
}

static Grade better_grade(Grade a, Grade b)
{
    return a.parsed < b.parsed || (a.parsed == b.parsed && a.errors < b.errors) ? a : b;
}

/* From each Unit that counts to the best Grade of itself and the units that stand on it. */
static GHashTable *grade_units(const GPtrArray *units)
{
    GHashTable *grades = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    for (guint i = 0; i < units->len; i++) {
        const Unit *unit = units->pdata[i];
        Grade own = {unit->parsed, unit->errors};
        for (const Unit *part = unit->is_shared || unit->failure ? NULL : unit; part; part = part->base) {
            Grade *grade = g_hash_table_lookup(grades, part);
            if (grade)
                *grade = better_grade(*grade, own);
            else
                g_hash_table_insert(grades, (void *)part, g_memdup2(&own, sizeof own));
        }
    }
    return grades;
}

static void add_sources(Ledger *ledger, const Unit *unit, Grade grade)
{
    for (guint i = 0; i < unit->contributions->len; i++) {
        const Contribution *contribution = &g_array_index(unit->contributions, Contribution, i);
        GArray *sources = g_hash_table_lookup(ledger->sources, contribution->path);
        if (!sources)
            g_hash_table_insert(ledger->sources, contribution->path,
                                sources = g_array_new(false, false, sizeof(Source)));
        g_array_append_vals(sources, &((Source){contribution->digest, contribution->text, grade}), 1);
    }
}

static int compare_sources(const void *a, const void *b)
{
    return memcmp(a, b, offsetof(Source, grade));
}

static void remove_repeats(void *path G_GNUC_UNUSED, void *array, void *context G_GNUC_UNUSED)
{
    GArray *sources = array;
    g_array_sort(sources, compare_sources);
    Source *all = (Source *)sources->data, *last = all;
    for (guint i = 1; i < sources->len; i++) {
        if (compare_sources(last, &all[i]) == 0)
            last->grade = better_grade(last->grade, all[i].grade);
        else
            *++last = all[i];
    }
    g_array_set_size(sources, last + 1 - all);
}

static int compare_digests(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(Digest));
}

bool ledger_close(Ledger *ledger, GError **error)
{
    g_autoptr(GHashTable) grades = grade_units(ledger->units);
    g_autoptr(GArray) keys = g_array_new(false, false, sizeof(Digest));
    for (guint i = 0; i < ledger->units->len; i++) {
        Unit *unit = ledger->units->pdata[i];
        const Grade *grade = g_hash_table_lookup(grades, unit);
        if (grade)
            add_sources(ledger, unit, *grade);
        else if (unit->is_shared && !(unit->loners && *unit->loners))
            continue;
        g_array_append_val(keys, unit->key);
        if (unit->is_new && !unit_store(ledger->store, unit, error))
            return false;
    }
    g_hash_table_foreach(ledger->sources, remove_repeats, NULL);
    g_array_sort(keys, compare_digests);
    ledger->unit_keys = array_of_digests((const Digest *)keys->data, keys->len);
    return true;
}

const GPtrArray *ledger_units(const Ledger *ledger)
{
    return ledger->units;
}

const GByteArray *ledger_unit_keys(const Ledger *ledger)
{
    return ledger->unit_keys;
}

GPtrArray *ledger_paths(const Ledger *ledger)
{
    GPtrArray *paths = g_ptr_array_new();
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, ledger->sources);
    for (void *path; g_hash_table_iter_next(&iterator, &path, NULL);)
        g_ptr_array_add(paths, path);
    return paths;
}

uint64_t ledger_weight(const Ledger *ledger, const char *path)
{
    const GArray *sources = g_hash_table_lookup(ledger->sources, path);
    uint64_t weight = 0;
    for (guint i = 0; sources && i < sources->len; i++) {
        const Spilled *spilled = g_hash_table_lookup(ledger->spilled, &g_array_index(sources, Source, i).facts);
        weight += spilled ? spilled->full_size + 1 : USUAL_FACTS_BYTES;
    }
    return weight;
}

uint64_t ledger_recipe(const Ledger *ledger, const char *path)
{
    const GArray *sources = g_hash_table_lookup(ledger->sources, path);
    return sources ? hash_bytes(0, sources->data, sources->len * sizeof(Source)) | 1 : 0;
}

static const Statement find_contributions = {
    "find_contributions",
    "SELECT coalesce(c.facts, (SELECT facts FROM refdex.documents WHERE project = $1 AND key = c.document)) "
    "FROM unnest($2::uuid[]) WITH ORDINALITY AS wanted (key, number) LEFT JOIN LATERAL "
    "(SELECT * FROM refdex.contributions WHERE project = $1::integer AND key = wanted.key LIMIT 1) c ON true "
    "ORDER BY number"};

/* The facts of each of the Sources, in a GPtrArray that owns them. */
static GPtrArray *load_facts(const Ledger *ledger, const GArray *sources, GError **error)
{
    g_autoptr(GByteArray) keys = array_new(ELEMENT_UUID);
    guint lacking = 0;
    for (guint i = 0; i < sources->len; i++) {
        Digest key = g_array_index(sources, Source, i).facts;
        if (!g_hash_table_contains(ledger->spilled, &key)) {
            array_add(keys, value_digest(key));
            lacking++;
        }
    }
    g_autoptr(Rows) rows = NULL;
    if (lacking > 0 &&
        !(rows = store_query(ledger->store, &find_contributions,
                             VALUES(value_int32(store_project(ledger->store)), value_array(keys)), error)))
        return NULL;

    g_autoptr(GPtrArray) loaded = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    for (guint i = 0, row = 0; i < sources->len; i++) {
        const Spilled *spilled = g_hash_table_lookup(ledger->spilled, &g_array_index(sources, Source, i).facts);
        g_autoptr(GBytes) frame = NULL;
        if (spilled)
            frame = spill_read(ledger->spill, spilled->offset, spilled->size, error);
        else if (!rows_is_null(rows, row, 0) || raise_damaged(error))
            frame = g_bytes_new_static(rows_string(rows, row, 0), rows_size(rows, row, 0));
        row += !spilled;
        GBytes *facts = frame ? facts_unpack(g_bytes_get_data(frame, NULL), g_bytes_get_size(frame), error) : NULL;
        if (!facts)
            return NULL;
        g_ptr_array_add(loaded, facts);
    }
    return g_steal_pointer(&loaded);
}

/* Of Source: those that were made from this text. Sets *has_others. */
static GArray *sources_of_text(const Ledger *ledger, const char *path, Digest text, bool *has_others)
{
    const GArray *all = g_hash_table_lookup(ledger->sources, path);
    GArray *sources = g_array_new(false, false, sizeof(Source));
    for (guint i = 0; all && i < all->len; i++)
        if (digest_equal(&g_array_index(all, Source, i).text, &text))
            g_array_append_val(sources, g_array_index(all, Source, i));
    *has_others = all && sources->len < all->len;
    return sources;
}

bool ledger_merge(const Ledger *ledger, const char *path, Digest text, MergedFile *merged, GError **error)
{
    *merged = (MergedFile){0};
    g_autoptr(GArray) sources = sources_of_text(ledger, path, text, &merged->is_changed);
    g_autoptr(GPtrArray) loaded = load_facts(ledger, sources, error);
    if (!loaded)
        return false;
    g_autofree MergeInput *inputs = g_new(MergeInput, sources->len);
    Grade best = {PARSED_SPELLED, 0};
    for (guint i = 0; i < sources->len; i++) {
        Grade grade = g_array_index(sources, Source, i).grade;
        GBytes *facts = loaded->pdata[i];
        inputs[i].parsed = grade.parsed;
        if (!facts_open(&inputs[i].facts, g_bytes_get_data(facts, NULL), g_bytes_get_size(facts)))
            return raise_error(error, ERROR_FAILED, "the parser's facts for %s are malformed", path);
        if (inputs[i].facts.count.flags & FACTS_WHOLE)
            best = better_grade(best, grade);
    }
    merged->parsed = best.parsed;
    merged->errors = best.errors;
    merged->facts = sources->len > 0 ? merge_contributions(inputs, sources->len) : g_bytes_new(NULL, 0);
    return true;
}

bool ledger_store(const Ledger *ledger, const char *path, Digest text, const StandIn *stand_in, GError **error)
{
    g_autoptr(GArray) sources = sources_of_text(ledger, path, text, &(bool){false});
    g_autoptr(GByteArray) rows = g_byte_array_new();
    for (guint i = 0; i < sources->len; i++) {
        const Spilled *spilled = g_hash_table_lookup(ledger->spilled, &g_array_index(sources, Source, i).facts);
        if (!spilled || !store_claim(ledger->store, TABLE_CONTRIBUTIONS, spilled->digest))
            continue;
        bool is_stood_for = stand_in && digest_equal(&stand_in->facts, &spilled->digest);
        g_autoptr(GBytes) frame = NULL;
        if (!is_stood_for && !(frame = spill_read(ledger->spill, spilled->offset, spilled->size, error)))
            return false;
        copy_add_row(rows, VALUES(value_int32(store_project(ledger->store)), value_digest(spilled->digest),
                                  is_stood_for ? value_digest(stand_in->document) : value_null(),
                                  frame ? value_blob(frame) : value_null()));
    }
    return store_add_rows(ledger->store, TABLE_CONTRIBUTIONS, rows, error);
}
