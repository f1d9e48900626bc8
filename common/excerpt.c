#include "common/excerpt.h"

#include "common/encoding.h"
#include "common/packing.h"

typedef enum { DETAIL_NONE, DETAIL_FUNCTIONS, DETAIL_FACTS } Detail;

typedef struct {
    bool is_wanted;
    char *text; /* NULL until it is fetched */
} Piece;

struct Excerpt {
    int32_t project;
    const Document *document;
    const Chunk *chunks;
    Detail wanted, fetched;
    void *stored[DETAIL_FACTS + 1]; /* the functions stay, since their strings may be in use when the facts arrive */
    Facts facts;
    uint32_t line, line_offset; /* of the line found last, within its chunk */
    Piece pieces[];             /* one for each chunk */
};

Excerpt *excerpt_new(const Manifest *manifest, uint32_t number)
{
    const Document *document = &manifest->documents[number];
    Excerpt *excerpt = g_malloc0(sizeof(Excerpt) + document->chunk_count * sizeof(Piece));
    excerpt->project = manifest->project;
    excerpt->document = document;
    excerpt->chunks = manifest->chunks + document->first_chunk;
    facts_open(&excerpt->facts, NULL, 0);
    return excerpt;
}

void excerpt_free(Excerpt *excerpt)
{
    if (!excerpt)
        return;
    for (uint32_t i = 0; i < excerpt->document->chunk_count; i++)
        g_free(excerpt->pieces[i].text);
    g_free(excerpt->stored[DETAIL_FUNCTIONS]);
    g_free(excerpt->stored[DETAIL_FACTS]);
    g_free(excerpt);
}

static uint32_t chunk_of_line(const Excerpt *excerpt, uint32_t line)
{
    uint32_t low = 0, high = excerpt->document->chunk_count;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        if (excerpt->chunks[middle].first_line <= line)
            low = middle;
        else
            high = middle;
    }
    return low;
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

/* A part is the number of a chunk, or a Detail negated. */
static const Statement fetch_parts = {
    "fetch_parts",
    "SELECT CASE WHEN w.part >= 0 "
    "  THEN (SELECT data FROM refdex.chunks WHERE project = w.project AND text = w.key AND number = w.part) "
    "  ELSE (SELECT CASE WHEN w.part = -1 THEN functions ELSE facts END FROM refdex.documents "
    "        WHERE project = w.project AND key = w.key) END "
    "FROM unnest($1::integer[], $2::uuid[], $3::integer[]) WITH ORDINALITY AS w (project, key, part, place) "
    "ORDER BY w.place"};

typedef struct {
    Excerpt *excerpt;
    int32_t part;
} Request;

static Rows *send_requests(Database *database, const GArray *requests, GError **error)
{
    g_autoptr(GByteArray) projects = array_new(ELEMENT_INT32);
    g_autoptr(GByteArray) keys = array_new(ELEMENT_UUID);
    g_autoptr(GByteArray) parts = array_new(ELEMENT_INT32);
    for (guint i = 0; i < requests->len; i++) {
        Request request = g_array_index(requests, Request, i);
        const Document *document = request.excerpt->document;
        array_add(projects, value_int32(request.excerpt->project));
        array_add(keys, value_digest(request.part >= 0 ? document->text : document->key));
        array_add(parts, value_int32(request.part));
    }
    return database_query(database, &fetch_parts, VALUES(value_array(projects), value_array(keys), value_array(parts)),
                          error);
}

static bool receive(Request request, const char *data, size_t size)
{
    Excerpt *excerpt = request.excerpt;
    if (request.part >= 0) {
        Piece *piece = &excerpt->pieces[request.part];
        size_t full_size = chunk_size(excerpt->document, excerpt->chunks, request.part);
        piece->text = g_realloc(piece->text, full_size);
        return chunk_decompress(data, size, piece->text, full_size);
    }
    Detail detail = -request.part;
    excerpt->fetched = detail;
    g_free(excerpt->stored[detail]);
    GBytes *facts = facts_unpack(data, size, NULL);
    excerpt->stored[detail] = facts ? g_bytes_unref_to_data(facts, &size) : NULL;
    return facts && facts_open(&excerpt->facts, excerpt->stored[detail], size);
}

bool excerpts_fetch(Database *database, Excerpt *const *excerpts, size_t count, GError **error)
{
    g_autoptr(GArray) requests = g_array_new(false, false, sizeof(Request));
    for (size_t i = 0; i < count; i++) {
        Excerpt *excerpt = excerpts[i];
        if (excerpt->wanted > excerpt->fetched)
            g_array_append_vals(requests, &(Request){excerpt, -(int32_t)excerpt->wanted}, 1);
        for (uint32_t chunk = 0; chunk < excerpt->document->chunk_count; chunk++)
            if (excerpt->pieces[chunk].is_wanted && !excerpt->pieces[chunk].text)
                g_array_append_vals(requests, &(Request){excerpt, chunk}, 1);
    }
    if (requests->len == 0)
        return true;

    g_autoptr(Rows) rows = send_requests(database, requests, error);
    if (!rows)
        return false;
    for (guint i = 0; i < requests->len; i++) {
        if (rows_is_null(rows, i, 0))
            return raise_gone(error);
        if (!receive(g_array_index(requests, Request, i), rows_string(rows, i, 0), rows_size(rows, i, 0)))
            return raise_damaged(error);
    }
    return true;
}

const char *excerpt_line(Excerpt *excerpt, uint32_t line, size_t *size)
{
    *size = 0;
    if (line < 1 || line > excerpt->document->lines)
        return NULL;
    uint32_t chunk = chunk_of_line(excerpt, line);
    const char *text = excerpt->pieces[chunk].text;
    if (!text)
        return NULL;

    size_t text_size = chunk_size(excerpt->document, excerpt->chunks, chunk);
    if (excerpt->line < excerpt->chunks[chunk].first_line || excerpt->line > line) {
        excerpt->line = excerpt->chunks[chunk].first_line;
        excerpt->line_offset = chunk == 0 ? byte_order_mark_size(text, text_size) : 0;
    }
    for (;; excerpt->line++) {
        const char *start = text + excerpt->line_offset;
        const char *end = memchr(start, excerpt->document->line_end, text_size - excerpt->line_offset);
        if (excerpt->line == line) {
            *size = end ? (size_t)(end - start) - (end > start && end[-1] == '\r') : text_size - excerpt->line_offset;
            return start;
        }
        if (!end)
            return NULL;
        excerpt->line_offset = end + 1 - text;
    }
}

const Facts *excerpt_facts(const Excerpt *excerpt)
{
    return &excerpt->facts;
}

GBytes *document_read_text(Database *database, const Manifest *manifest, uint32_t document, GError **error)
{
    g_autoptr(Excerpt) excerpt = excerpt_new(manifest, document);
    for (uint32_t i = 0; i < excerpt->document->chunk_count; i++)
        excerpt->pieces[i].is_wanted = true;
    if (!excerpts_fetch(database, &excerpt, 1, error))
        return NULL;

    GByteArray *text = g_byte_array_sized_new(MIN(excerpt->document->size, TEXT_MAX_BYTES) + 1);
    for (uint32_t i = 0; i < excerpt->document->chunk_count; i++)
        append_bytes(text, excerpt->pieces[i].text, chunk_size(excerpt->document, excerpt->chunks, i));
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
