/*
 * Stored form, in a zstd frame; counts are varints and texts end in NUL:
 *
 *     limits (8 bytes)
 *     count, then for each loner: its path
 *     for each contribution: 1 if it is whole or else 0, its path
 *     to the end, for each look: its LookKind, its name
 *
 * A unit's state is the digest of the texts that it contributed to, and then of the states of its looks.
 */
#include "indexer/fresh/inputs.h"

#include "common/encoding.h"

/* The distinct Sightings of a log, in order. Clears *agrees if the worker found any to be otherwise. */
static GPtrArray *read_log(GBytes *log, Disk *disk, const char *scratch, bool *agrees)
{
    GPtrArray *sightings = g_ptr_array_new();
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    Reader reader = reader_of(g_bytes_get_data(log, NULL), g_bytes_get_size(log));
    while (reader_left(&reader) > 0) {
        Stamp stamp = read_id(&reader);
        LookKind kind = read_varint(&reader);
        const char *path = read_string(&reader);
        if (path_below(scratch, path) || path_below("/proc", path) || path_below("/sys", path))
            continue;
        const Sighting *sighting = disk_look_at_path(disk, kind, path);
        *agrees &= sighting->stamp == stamp && !reader.is_overrun;
        if (g_hash_table_add(known, (void *)sighting))
            g_ptr_array_add(sightings, (void *)sighting);
    }
    g_ptr_array_sort(sightings, sighting_compare);
    return sightings;
}

void inputs_record(Unit *unit, Disk *disk, const char *scratch)
{
    g_autoptr(GBytes) log = g_steal_pointer(&unit->log);
    bool agrees = log != NULL;
    g_autoptr(GPtrArray) sightings = log ? read_log(log, disk, scratch, &agrees) : g_ptr_array_new();
    /* Clang always looks for something, so this libclang does not call what the worker stands in for. */
    agrees &= sightings->len > 1 || unit->failure;

    g_autoptr(GByteArray) bytes = g_byte_array_new();
    g_autoptr(GByteArray) states = g_byte_array_new();
    append_bytes(bytes, &unit->limits, sizeof unit->limits);
    APPEND_VARINTS(bytes, unit->loners ? g_strv_length(unit->loners) : 0);
    for (GStrv loner = unit->loners; loner && *loner; loner++)
        append_string(bytes, *loner);
    for (guint i = 0; i < unit->contributions->len; i++) {
        const Contribution *contribution = &g_array_index(unit->contributions, Contribution, i);
        APPEND_VARINTS(bytes, contribution->is_whole);
        append_string(bytes, contribution->path);
        const Digest *text = &disk_look(disk, LOOK_READ, contribution->path)->text;
        append_bytes(states, text, sizeof *text);
        agrees &= digest_equal(text, &contribution->text);
    }
    for (guint i = 0; i < sightings->len; i++) {
        const Sighting *sighting = sightings->pdata[i];
        APPEND_VARINTS(bytes, sighting->kind);
        append_string(bytes, sighting->name);
        append_bytes(states, &sighting->state, sizeof sighting->state);
    }
    unit->inputs = compress_frame(bytes->data, bytes->len);
    unit->state = agrees ? digest_of(states->data, states->len) : (Digest){0};
    if (!agrees)
        disk_doubt(disk);
}

bool inputs_check(Unit *unit, Disk *disk, bool *holds, GError **error)
{
    g_autoptr(GBytes) frame = g_steal_pointer(&unit->inputs);
    g_autoptr(GBytes) bytes = decompress_frame(g_bytes_get_data(frame, NULL), g_bytes_get_size(frame), error);
    if (!bytes)
        return false;
    Reader reader = reader_of(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
    g_autoptr(GByteArray) states = g_byte_array_new();
    unit->limits = read_id(&reader);
    g_autoptr(GStrvBuilder) loners = g_strv_builder_new();
    for (uint32_t count = read_varint(&reader); count > 0 && !reader.is_overrun; count--)
        g_strv_builder_add(loners, read_string(&reader));
    unit->loners = g_strv_builder_end(loners);
    for (guint i = 0; i < unit->contributions->len; i++) {
        Contribution *contribution = &g_array_index(unit->contributions, Contribution, i);
        contribution->is_whole = read_varint(&reader) != 0;
        contribution->path = g_strdup(read_string(&reader));
        contribution->text = disk_look(disk, LOOK_READ, contribution->path)->text;
        append_bytes(states, &contribution->text, sizeof contribution->text);
    }
    while (reader_left(&reader) > 0) {
        LookKind kind = read_varint(&reader);
        append_bytes(states, &disk_look(disk, kind, read_string(&reader))->state, sizeof(Digest));
    }
    Digest state = digest_of(states->data, states->len);
    *holds = digest_equal(&state, &unit->state);
    return !reader.is_overrun || raise_damaged(error);
}
