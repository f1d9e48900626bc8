#include "indexer/fresh/disk.h"

#include "common/decoding.h"
#include "common/text.h"

struct Disk {
    const Scope *scope;
    GHashTable *seen, *earlier; /* sets of Sighting */
    GStringChunk *names;
    bool is_doubted;
};

static guint sighting_hash(const void *element)
{
    const Sighting *sighting = element;
    return (guint)hash_string(sighting->kind, sighting->name);
}

int sighting_compare(const void *left, const void *right)
{
    const Sighting *a = *(const Sighting *const *)left, *b = *(const Sighting *const *)right;
    return a->kind != b->kind ? (int)a->kind - (int)b->kind : strcmp(a->name, b->name);
}

static gboolean sighting_equal(const void *a, const void *b)
{
    return sighting_compare(&a, &b) == 0;
}

Disk *disk_new(const Scope *scope, const GArray *earlier)
{
    Disk *disk = g_new(Disk, 1);
    *disk = (Disk){.scope = scope,
                   .seen = g_hash_table_new_full(sighting_hash, sighting_equal, g_free, NULL),
                   .earlier = g_hash_table_new(sighting_hash, sighting_equal),
                   .names = g_string_chunk_new(1 << 16)};
    for (guint i = 0; earlier && i < earlier->len; i++)
        g_hash_table_add(disk->earlier, &g_array_index(earlier, Sighting, i));
    return disk;
}

void disk_free(Disk *disk)
{
    g_hash_table_unref(disk->seen);
    g_hash_table_unref(disk->earlier);
    g_string_chunk_free(disk->names);
    g_free(disk);
}

char *sighting_path(const Sighting *sighting, const Scope *scope)
{
    return g_path_is_absolute(sighting->name) ? g_strdup(sighting->name) : scope_real_path(scope, sighting->name);
}

bool sighting_holds(const Sighting *sighting, const Scope *scope)
{
    g_autofree char *path = sighting_path(sighting, scope);
    struct stat status;
    return sighting->is_settled &&
           sighting->stamp == stamp_of_look(sighting->kind, stat(path, &status) == 0 ? &status : NULL);
}

static Digest digest_of_file(const char *path, const struct stat *status, const char *encoding)
{
    if (status->st_size > TEXT_MAX_BYTES)
        return digest_of((int64_t[]){status->st_size, modified_time(status)}, 2 * sizeof(int64_t));
    size_t size;
    g_autoptr(GBytes) original = NULL;
    g_autofree char *text = read_text(path, encoding, &size, &original);
    return text ? digest_of_text(text, size, original) : (Digest){0};
}

/* Facts go to the file that the path leads to, so where that lies in the project counts as much as its text. */
static void see_file(const Disk *disk, Sighting *sighting, const char *path, const struct stat *status)
{
    g_autofree char *real_path = realpath(path, NULL);
    g_autofree char *place = real_path ? scope_project_path(disk->scope, real_path) : NULL;
    const char *encoding = place ? disk->scope->encoding : NULL;
    const Sighting *earlier = g_hash_table_lookup(disk->earlier, sighting);
    bool is_known = earlier && earlier->is_settled && earlier->stamp == sighting->stamp && !disk->scope->encoding;
    sighting->text = is_known ? earlier->text : digest_of_file(path, status, encoding);
    const Digest both[] = {sighting->text, digest_of(place, place ? strlen(place) : 0)};
    sighting->state = digest_of(both, sizeof both);
}

static Digest digest_of_listing(const char *path)
{
    uint64_t sum = 0; /* in which the order cannot show */
    g_autoptr(GDir) directory = g_dir_open(path, 0, NULL);
    for (const char *name; directory && (name = g_dir_read_name(directory));)
        sum += hash_string(0, name);
    return digest_of(&sum, sizeof sum);
}

const Sighting *disk_look(Disk *disk, LookKind kind, const char *name)
{
    Sighting *sighting = g_hash_table_lookup(disk->seen, &(Sighting){.kind = kind, .name = name});
    if (sighting)
        return sighting;
    sighting = g_new(Sighting, 1);
    *sighting = (Sighting){kind, g_string_chunk_insert(disk->names, name), STAMP_MISSING, .is_settled = true};
    g_hash_table_add(disk->seen, sighting);

    g_autofree char *path = sighting_path(sighting, disk->scope);
    struct stat status;
    if (stat(path, &status) != 0)
        return sighting;
    sighting->stamp = stamp_of_look(kind, &status);
    sighting->is_settled = sighting->stamp != stamp_of(&status) || stamp_is_settled(&status);
    if (kind == LOOK_READ && S_ISREG(status.st_mode))
        see_file(disk, sighting, path, &status);
    else if (kind == LOOK_LIST)
        sighting->state = digest_of_listing(path);
    else
        sighting->state = digest_of(&(uint32_t){status.st_mode & S_IFMT}, sizeof(uint32_t));
    return sighting;
}

const Sighting *disk_look_at_path(Disk *disk, LookKind kind, const char *path)
{
    const Scope *scope = disk->scope;
    const char *rest = path_below(scope->root, path);
    if (rest && *rest != '/' && !g_str_has_prefix(rest, BUILD_PREFIX))
        return disk_look(disk, kind, rest);
    rest = scope->build ? path_below(scope->build, path) : NULL;
    g_autofree char *in_build = rest ? g_strconcat(BUILD_PREFIX, rest, NULL) : NULL;
    return disk_look(disk, kind, in_build ? in_build : path);
}

void disk_doubt(Disk *disk)
{
    disk->is_doubted = true;
}

bool disk_is_doubted(const Disk *disk)
{
    return disk->is_doubted;
}

GArray *disk_sightings(const Disk *disk)
{
    guint count;
    g_autofree void **all = g_hash_table_get_keys_as_array(disk->seen, &count);
    qsort(all, count, sizeof *all, sighting_compare);
    GArray *sightings = g_array_sized_new(false, false, sizeof(Sighting), count);
    for (guint i = 0; i < count; i++)
        g_array_append_vals(sightings, all[i], 1);
    return sightings;
}
