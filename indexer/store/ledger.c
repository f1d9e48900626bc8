#include "indexer/store/ledger.h"

#include "common/encoding.h"
#include "common/packing.h"
#include "indexer/merge.h"
#include "indexer/store/spill.h"

/* One distinct set of facts, compressed. */
typedef struct {
    Digest digest;
    uint64_t offset;
    uint32_t size, full_size;
} Spilled;

/* How good a parse is. */
typedef struct {
    Parsed parsed;
    uint32_t errors;
} Grade;

typedef struct {
    Digest key;
    Grade grade; /* the best of itself and the units that stand on it; PARSED_SPELLED while it does not count */
} UnitRecord;

typedef struct {
    const Spilled *facts;
    Digest text;
    Grade grade;
} Source;

struct Ledger {
    Store *store;
    Spill *spill;
    GPtrArray *units;
    GHashTable *records; /* from Unit to UnitRecord */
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
        .records = g_hash_table_new_full(NULL, NULL, NULL, g_free),
        .spilled = g_hash_table_new_full(digest_hash, digest_equal, g_free, NULL),
        .sources = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_array_unref),
        .unit_keys = array_new(ELEMENT_UUID),
    };
    return ledger;
}

void ledger_free(Ledger *ledger)
{
    g_byte_array_unref(ledger->unit_keys);
    g_hash_table_unref(ledger->sources);
    g_hash_table_unref(ledger->spilled);
    g_hash_table_unref(ledger->records);
    g_ptr_array_unref(ledger->units);
    spill_free(ledger->spill);
    g_free(ledger);
}

static bool spill_facts(Ledger *ledger, Contribution *contribution, GError **error)
{
    g_autoptr(GBytes) facts = g_steal_pointer(&contribution->facts);
    if (!facts || g_hash_table_contains(ledger->spilled, &contribution->digest))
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

static void encode_unit(const Ledger *ledger, const Unit *unit, Digest key, GByteArray *row, GByteArray *diagnostics)
{
    g_autoptr(GByteArray) paths = array_new(ELEMENT_BYTEA);
    g_autoptr(GByteArray) texts = array_new(ELEMENT_UUID);
    g_autoptr(GByteArray) facts = array_new(ELEMENT_UUID);
    for (guint i = 0; i < unit->contributions->len; i++) {
        const Contribution *contribution = &g_array_index(unit->contributions, Contribution, i);
        array_add(paths, value_string(contribution->path));
        array_add(texts, value_digest(contribution->text));
        array_add(facts, value_digest(contribution->digest));
    }
    Value project = value_int32(store_project(ledger->store));
    const UnitRecord *base = g_hash_table_lookup(ledger->records, unit->base);
    g_autofree char *failure = unit->failure ? g_utf8_make_valid(unit->failure, -1) : NULL;
    copy_add_row(row, VALUES(project, value_digest(key), value_digest(unit->key), value_string(unit->path),
                             base ? value_digest(base->key) : value_null(), value_boolean(unit->is_shared),
                             value_string(parsed_name(unit->parsed)), value_int32(unit->errors), value_string(failure),
                             value_array(paths), value_array(texts), value_array(facts)));

    for (guint i = 0; i < unit->diagnostics->len; i++) {
        const Diagnostic *diagnostic = &g_array_index(unit->diagnostics, Diagnostic, i);
        copy_add_row(diagnostics, VALUES(project, value_digest(key), value_int32(i), value_string(diagnostic->path),
                                         value_int32(diagnostic->at.line), value_int32(diagnostic->at.column),
                                         value_string(diagnostic->message)));
    }
}

bool ledger_add(Ledger *ledger, Unit *unit, GError **error)
{
    g_ptr_array_add(ledger->units, unit);
    for (guint i = 0; i < unit->contributions->len; i++)
        if (!spill_facts(ledger, &g_array_index(unit->contributions, Contribution, i), error))
            return false;

    /* The key is the digest of the rows with no key in them. */
    g_autoptr(GByteArray) content = g_byte_array_new();
    encode_unit(ledger, unit, (Digest){0}, content, content);
    UnitRecord record = {digest_of(content->data, content->len), {PARSED_SPELLED, 0}};
    g_hash_table_insert(ledger->records, unit, g_memdup2(&record, sizeof record));
    if (!store_claim(ledger->store, TABLE_UNITS, record.key))
        return true;

    g_autoptr(GByteArray) row = g_byte_array_sized_new(content->len);
    g_autoptr(GByteArray) diagnostics = g_byte_array_new();
    encode_unit(ledger, unit, record.key, row, diagnostics);
    return store_add_rows(ledger->store, TABLE_UNITS, row, error) &&
           store_add_rows(ledger->store, TABLE_DIAGNOSTICS, diagnostics, error);
}

static Grade better_grade(Grade a, Grade b)
{
    return a.parsed < b.parsed || (a.parsed == b.parsed && a.errors < b.errors) ? a : b;
}

static bool add_sources(Ledger *ledger, const Unit *unit, Grade grade, GError **error)
{
    for (guint i = 0; i < unit->contributions->len; i++) {
        const Contribution *contribution = &g_array_index(unit->contributions, Contribution, i);
        Source source = {g_hash_table_lookup(ledger->spilled, &contribution->digest), contribution->text, grade};
        if (!source.facts)
            return raise_error(error, ERROR_FAILED, "the parser never sent its facts for %s", contribution->path);
        GArray *sources = g_hash_table_lookup(ledger->sources, contribution->path);
        if (!sources)
            g_hash_table_insert(ledger->sources, contribution->path,
                                sources = g_array_new(false, false, sizeof(Source)));
        g_array_append_val(sources, source);
    }
    return true;
}

static int compare_sources(const void *first, const void *second)
{
    const Source *a = first, *b = second;
    if (a->facts != b->facts)
        return memcmp(&a->facts->digest, &b->facts->digest, sizeof(Digest));
    return memcmp(&a->text, &b->text, sizeof(Digest));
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

bool ledger_close(Ledger *ledger, GError **error)
{
    for (guint i = 0; i < ledger->units->len; i++) {
        const Unit *unit = ledger->units->pdata[i];
        if (unit->is_shared || unit->failure)
            continue;
        for (const Unit *part = unit; part; part = part->base) {
            UnitRecord *record = g_hash_table_lookup(ledger->records, part);
            record->grade = better_grade(record->grade, (Grade){unit->parsed, unit->errors});
        }
    }
    for (guint i = 0; i < ledger->units->len; i++) {
        const Unit *unit = ledger->units->pdata[i];
        const UnitRecord *record = g_hash_table_lookup(ledger->records, unit);
        bool counts = record->grade.parsed != PARSED_SPELLED;
        if (counts || !unit->is_shared)
            array_add(ledger->unit_keys, value_digest(record->key));
        if (counts && !add_sources(ledger, unit, record->grade, error))
            return false;
    }
    g_hash_table_foreach(ledger->sources, remove_repeats, NULL);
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
    for (guint i = 0; sources && i < sources->len; i++)
        weight += g_array_index(sources, Source, i).facts->full_size + 1;
    return weight;
}

static GBytes *load_facts(const Ledger *ledger, const Spilled *spilled, GError **error)
{
    g_autoptr(GBytes) frame = spill_read(ledger->spill, spilled->offset, spilled->size, error);
    return frame ? facts_unpack(g_bytes_get_data(frame, NULL), spilled->size, error) : NULL;
}

static bool store_contribution(const Ledger *ledger, const Spilled *spilled, GError **error)
{
    if (!store_claim(ledger->store, TABLE_CONTRIBUTIONS, spilled->digest))
        return true;
    g_autoptr(GBytes) frame = spill_read(ledger->spill, spilled->offset, spilled->size, error);
    if (!frame)
        return false;
    g_autoptr(GByteArray) row = g_byte_array_new();
    copy_add_row(row,
                 VALUES(value_int32(store_project(ledger->store)), value_digest(spilled->digest), value_blob(frame)));
    return store_add_rows(ledger->store, TABLE_CONTRIBUTIONS, row, error);
}

bool ledger_merge(const Ledger *ledger, const char *path, Digest text, MergedFile *merged, GError **error)
{
    *merged = (MergedFile){0};
    const GArray *sources = g_hash_table_lookup(ledger->sources, path);
    g_autoptr(GPtrArray) loaded = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    g_autoptr(GArray) inputs = g_array_new(false, false, sizeof(MergeInput));
    Grade best = {PARSED_SPELLED, 0};
    for (guint i = 0; sources && i < sources->len; i++) {
        const Source *source = &g_array_index(sources, Source, i);
        if (!digest_equal(&source->text, &text)) {
            merged->is_changed = true;
            continue;
        }
        if (sources->len > 1 && !store_contribution(ledger, source->facts, error))
            return false;
        GBytes *facts = load_facts(ledger, source->facts, error);
        if (!facts)
            return false;
        g_ptr_array_add(loaded, facts);
        MergeInput input = {.parsed = source->grade.parsed};
        if (!facts_open(&input.facts, g_bytes_get_data(facts, NULL), g_bytes_get_size(facts)))
            return raise_error(error, ERROR_FAILED, "the parser's facts for %s are malformed", path);
        g_array_append_val(inputs, input);
        if (input.facts.count.flags & FACTS_WHOLE)
            best = better_grade(best, source->grade);
    }
    merged->parsed = best.parsed;
    merged->errors = best.errors;
    merged->facts =
        inputs->len > 0 ? merge_contributions((MergeInput *)inputs->data, inputs->len) : g_bytes_new(NULL, 0);
    return true;
}
