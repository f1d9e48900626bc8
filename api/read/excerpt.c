#include "api/read/excerpt.h"

#include "api/support/helpers.h"
#include "common/bisect.h"
#include "common/encoding.h"
#include "common/packing.h"

/* A thread fetches and unpacks this many parts at a time. */
#define PARTS_A_TASK 32

typedef enum { DETAIL_NONE, DETAIL_FUNCTIONS, DETAIL_FACTS } Detail;

/* An unpacked chunk, in one allocation. */
typedef struct {
    const char *text;
    uint32_t starts[]; /* the offset of each line, and then the size */
} Passage;

typedef struct {
    Facts facts;
    GBytes *storage;
} Unpacked;

typedef struct {
    bool is_wanted;
    const Passage *passage; /* NULL until it is fetched */
} Piece;

struct Excerpt {
    const Manifest *manifest;
    const Document *document;
    const Chunk *chunks;
    Detail wanted, fetched;
    const Facts *facts;
    Piece pieces[]; /* one for each chunk */
};

Excerpt *excerpt_new(Arena *arena, const Manifest *manifest, uint32_t number)
{
    static const Facts none = {.strings = ""};
    const Document *document = &manifest->documents[number];
    Excerpt *excerpt = arena_allocate_zeroed(arena, sizeof(Excerpt) + document->chunk_count * sizeof(Piece));
    excerpt->manifest = manifest;
    excerpt->document = document;
    excerpt->chunks = manifest->chunks + document->first_chunk;
    excerpt->facts = &none;
    return excerpt;
}

static uint32_t chunk_of_line(const Excerpt *excerpt, uint32_t line)
{
    uint32_t begun = BISECT(i, excerpt->document->chunk_count, excerpt->chunks[i].first_line <= line);
    return MAX(begun, 1) - 1;
}

void excerpt_want_lines(Excerpt *excerpt, uint32_t first, uint32_t last)
{
    if (MAX(first, 1) > MIN(last, excerpt->document->lines))
        return;
    for (uint32_t i = chunk_of_line(excerpt, first);
         i < excerpt->document->chunk_count && excerpt->chunks[i].first_line <= last; i++)
        excerpt->pieces[i].is_wanted = true;
}

static void want_detail(Excerpt *excerpt, Detail detail)
{
    if (excerpt->document->has_facts)
        excerpt->wanted = MAX(excerpt->wanted, detail);
}

void excerpt_want_functions(Excerpt *excerpt)
{
    want_detail(excerpt, DETAIL_FUNCTIONS);
}

void excerpt_want_facts(Excerpt *excerpt)
{
    want_detail(excerpt, DETAIL_FACTS);
}

typedef struct {
    Excerpt *excerpt;
    int32_t number; /* that of a chunk, or a Detail negated */
    void *value;    /* a Passage or an Unpacked, once it has been read */
    size_t bytes;
} Part;

static CacheKey key_of(Part part, KeyName *name)
{
    const Manifest *manifest = part.excerpt->manifest;
    const Document *document = part.excerpt->document;
    if (part.number >= 0)
        return (CacheKey){CACHED_PASSAGE, manifest->project, manifest->snapshot,
                          key_name_of(document->first_chunk + part.number, name)};
    return (CacheKey){part.number == -DETAIL_FACTS ? CACHED_FACTS : CACHED_FUNCTIONS, manifest->project,
                      manifest->snapshot, key_name_of(document - manifest->documents, name)};
}

static bool unpack_chunk(Part *part, const char *data, size_t stored_size)
{
    const Document *document = part->excerpt->document;
    const Chunk *chunk = &part->excerpt->chunks[part->number];
    size_t size = chunk_size(document, part->excerpt->chunks, part->number);
    bool is_last = (uint32_t)part->number + 1 == document->chunk_count;
    uint32_t lines = (is_last ? document->lines + 1 : chunk[1].first_line) - chunk->first_line;
    if (lines > size)
        return false;
    part->bytes = sizeof(Passage) + (lines + 1) * sizeof(uint32_t) + size;
    Passage *passage = part->value = g_malloc(part->bytes);
    char *text = (char *)&passage->starts[lines + 1];
    passage->text = text;
    if (!chunk_decompress(data, stored_size, text, size))
        return false;
    passage->starts[0] = part->number == 0 ? byte_order_mark_size(text, size) : 0;
    for (uint32_t *start = passage->starts; start < passage->starts + lines; start++) {
        const char *end = memchr(text + *start, document->line_end, size - *start);
        start[1] = end ? (size_t)(end + 1 - text) : size;
    }
    return true;
}

static bool unpack_facts(Part *part, const char *data, size_t size)
{
    Unpacked *unpacked = part->value = g_new0(Unpacked, 1);
    if (!(unpacked->storage = facts_unpack(data, size, NULL)))
        return false;
    data = g_bytes_get_data(unpacked->storage, &size);
    part->bytes = sizeof *unpacked + size;
    return facts_open(&unpacked->facts, data, size);
}

static void free_unpacked(void *unpacked)
{
    g_bytes_unref(((Unpacked *)unpacked)->storage);
    g_free(unpacked);
}

static const Statement fetch_parts = {
    "fetch_parts",
    "SELECT CASE WHEN w.part >= 0 "
    "  THEN (SELECT data FROM refdex.chunks WHERE project = w.project AND text = w.key AND number = w.part) "
    "  ELSE (SELECT CASE WHEN w.part = -1 THEN functions ELSE facts END FROM refdex.documents "
    "        WHERE project = w.project AND key = w.key) END "
    "FROM unnest($1::integer[], $2::uuid[], $3::integer[]) WITH ORDINALITY AS w (project, key, part, place) "
    "ORDER BY w.place"};

static bool read_parts(void *all, size_t first, size_t end, Database *database, GError **error)
{
    Part *parts = (Part *)all + first;
    size_t count = end - first;
    g_autoptr(GByteArray) projects = array_new(ELEMENT_INT32);
    g_autoptr(GByteArray) keys = array_new(ELEMENT_UUID);
    g_autoptr(GByteArray) numbers = array_new(ELEMENT_INT32);
    for (const Part *part = parts; part < parts + count; part++) {
        const Document *document = part->excerpt->document;
        array_add(projects, value_int32(part->excerpt->manifest->project));
        array_add(keys, value_digest(part->number >= 0 ? document->text : document->key));
        array_add(numbers, value_int32(part->number));
    }
    g_autoptr(Rows) rows = database_query(
        database, &fetch_parts, VALUES(value_array(projects), value_array(keys), value_array(numbers)), error);
    for (int i = 0; rows && i < (int)count; i++) {
        if (rows_is_null(rows, i, 0))
            return raise_gone(error);
        if (!(parts[i].number >= 0 ? unpack_chunk : unpack_facts)(&parts[i], rows_string(rows, i, 0),
                                                                  rows_size(rows, i, 0)))
            return raise_damaged(error);
    }
    return rows != NULL;
}

static void attach(Part part, const void *value)
{
    if (part.number >= 0) {
        part.excerpt->pieces[part.number].passage = value;
    } else {
        part.excerpt->facts = &((const Unpacked *)value)->facts;
        part.excerpt->fetched = -part.number;
    }
}

static void find_part(Cache *cache, Arena *arena, Part part, GArray *missing)
{
    const void *cached = cache_get(cache, arena, key_of(part, &(KeyName){0}));
    if (cached)
        attach(part, cached);
    else
        g_array_append_val(missing, part);
}

bool excerpts_fetch(Database *database, Cache *cache, Arena *arena, Excerpt *const *excerpts, size_t count,
                    GError **error)
{
    g_autoptr(GArray) missing = g_array_new(false, false, sizeof(Part));
    for (size_t i = 0; i < count; i++) {
        Excerpt *excerpt = excerpts[i];
        if (excerpt->wanted > excerpt->fetched)
            find_part(cache, arena, (Part){excerpt, .number = -(int32_t)excerpt->wanted}, missing);
        for (uint32_t chunk = 0; chunk < excerpt->document->chunk_count; chunk++)
            if (excerpt->pieces[chunk].is_wanted && !excerpt->pieces[chunk].passage)
                find_part(cache, arena, (Part){excerpt, .number = (int32_t)chunk}, missing);
    }
    bool is_read = helpers_divide(read_parts, missing->data, missing->len, PARTS_A_TASK, database, error);
    for (guint i = 0; i < missing->len; i++) {
        Part part = g_array_index(missing, Part, i);
        GDestroyNotify destroy = part.number >= 0 ? g_free : free_unpacked;
        if (is_read)
            attach(part, cache_put(cache, arena, key_of(part, &(KeyName){0}), part.value, part.bytes, destroy));
        else if (part.value)
            destroy(part.value);
    }
    return is_read;
}

const char *excerpt_line(const Excerpt *excerpt, uint32_t line, size_t *size)
{
    *size = 0;
    if (line < 1 || line > excerpt->document->lines)
        return NULL;
    uint32_t chunk = chunk_of_line(excerpt, line);
    const Passage *passage = excerpt->pieces[chunk].passage;
    if (!passage)
        return NULL;
    const uint32_t *starts = &passage->starts[line - excerpt->chunks[chunk].first_line];
    const char *start = passage->text + starts[0], *end = passage->text + starts[1];
    if (end > start && end[-1] == excerpt->document->line_end) {
        end--;
        end -= end > start && end[-1] == '\r';
    }
    *size = end - start;
    return start;
}

const Facts *excerpt_facts(const Excerpt *excerpt)
{
    return excerpt->facts;
}

GBytes *document_read_text(Database *database, Cache *cache, const Manifest *manifest, uint32_t document,
                           GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    Excerpt *excerpt = excerpt_new(arena, manifest, document);
    for (uint32_t i = 0; i < excerpt->document->chunk_count; i++)
        excerpt->pieces[i].is_wanted = true;
    if (!excerpts_fetch(database, cache, arena, &excerpt, 1, error))
        return NULL;

    GByteArray *text = g_byte_array_sized_new(MIN(excerpt->document->size, TEXT_MAX_BYTES) + 1);
    for (uint32_t i = 0; i < excerpt->document->chunk_count; i++)
        append_bytes(text, excerpt->pieces[i].passage->text, chunk_size(excerpt->document, excerpt->chunks, i));
    return g_byte_array_free_to_bytes(text);
}

static const Statement fetch_chunks = {
    "fetch_chunks",
    "SELECT (SELECT data FROM refdex.chunks WHERE project = w.project AND text = w.text AND number = w.number) "
    "FROM unnest($1::integer[], $2::uuid[], $3::integer[]) WITH ORDINALITY AS w (project, text, number, place) "
    "ORDER BY w.place"};

Rows *chunks_fetch(Database *database, const ChunkPlace *places, size_t count, GError **error)
{
    g_autoptr(GByteArray) projects = array_new(ELEMENT_INT32);
    g_autoptr(GByteArray) texts = array_new(ELEMENT_UUID);
    g_autoptr(GByteArray) numbers = array_new(ELEMENT_INT32);
    for (const ChunkPlace *place = places; place < places + count; place++) {
        array_add(projects, value_int32(place->manifest->project));
        array_add(texts, value_digest(place->manifest->documents[place->document].text));
        array_add(numbers, value_int32(place->chunk));
    }
    g_autoptr(Rows) rows = database_query(
        database, &fetch_chunks, VALUES(value_array(projects), value_array(texts), value_array(numbers)), error);
    for (size_t i = 0; rows && i < count; i++)
        if (rows_is_null(rows, i, 0) && !raise_gone(error))
            return NULL;
    return g_steal_pointer(&rows);
}
