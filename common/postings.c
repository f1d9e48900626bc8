/*
 * The entry of a name. Ids are 8 bytes, little-endian; strings end in NUL; all else is varints.
 *
 *     counts of symbols, shapes, relations and documents
 *     each symbol     id, parent, kind, flags, qualified name, signature
 *     each shape      symbol + 1, count, roles, length XOR the name's, kind
 *     each relation   kind, is_incoming, symbol, document, the other's id and name
 *     size of the hits
 *     the hits of each document in turn:
 *         line - the line before, column
 *         shape                                      only if the document's shapes are mixed
 *         zigzag(function - the function before)     only if the hit is not by spelling
 *     each document   number - the number before, shape + 1 (0 if mixed), size of its hits,
 *                     2 * count + whether lines has another value, and then that value
 *
 * The documents stand apart from their hits so that counting touches as few bytes as it can.
 */
#include "common/postings.h"

#include "common/encoding.h"
#include "common/terms.h"

static void encode_tables(const Postings *tables, size_t name_length, GByteArray *entry)
{
    for (const PostedSymbol *symbol = tables->symbols; symbol != tables->symbols + tables->symbol_count; symbol++) {
        append_bytes(entry, &symbol->id, sizeof symbol->id);
        append_bytes(entry, &symbol->parent, sizeof symbol->parent);
        APPEND_VARINTS(entry, symbol->kind, symbol->flags);
        append_string(entry, symbol->qualified_name);
        append_string(entry, symbol->signature);
    }
    for (const Shape *shape = tables->shapes; shape != tables->shapes + tables->shape_count; shape++)
        APPEND_VARINTS(entry, shape->symbol + 1, shape->count, shape->roles, shape->length ^ name_length, shape->kind);
    for (uint32_t i = 0; i < tables->relation_count; i++) {
        const PostedRelation *relation = &tables->relations[i];
        APPEND_VARINTS(entry, relation->kind, relation->is_incoming, relation->symbol, relation->document);
        append_bytes(entry, &relation->other, sizeof relation->other);
        append_string(entry, relation->other_name);
    }
}

/* Returns the number of lines. */
static uint32_t encode_hits(const Shape *shapes, const PostedHit *hits, size_t count, bool is_mixed, GByteArray *bytes)
{
    uint32_t lines = 0, line = 0, function = 0;
    for (size_t i = 0; i < count; i++) {
        const Hit *hit = &hits[i].hit;
        uint32_t numbers[4] = {hit->at.line - line, hit->at.column}, used = 2;
        if (is_mixed)
            numbers[used++] = hit->shape;
        if (!(shapes[hit->shape].roles & ROLE_SPELLED)) {
            numbers[used++] = zigzag(hit->function - function);
            function = hit->function;
        }
        append_varints(bytes, numbers, used);
        lines += hit->at.line != line;
        line = hit->at.line;
    }
    return lines;
}

void postings_encode(const Postings *tables, const char *name, const PostedHit *hits, size_t count, GByteArray *entry,
                     GByteArray *const workspace[2])
{
    GByteArray *documents = g_byte_array_set_size(workspace[0], 0), *hit_bytes = g_byte_array_set_size(workspace[1], 0);
    uint32_t document_count = 0, previous = 0;
    for (size_t first = 0, end; first < count; first = end, document_count++) {
        uint32_t document = hits[first].document, shape = hits[first].hit.shape;
        for (end = first + 1; end < count && hits[end].document == document; end++)
            if (hits[end].hit.shape != shape)
                shape = SHAPE_MIXED;
        uint32_t start = hit_bytes->len, here = end - first;
        uint32_t lines = encode_hits(tables->shapes, hits + first, here, shape == SHAPE_MIXED, hit_bytes);
        uint32_t numbers[] = {document - previous, shape + 1, hit_bytes->len - start, 2 * here + (lines != here),
                              lines};
        append_varints(documents, numbers, 4 + (lines != here));
        previous = document;
    }
    APPEND_VARINTS(entry, tables->symbol_count, tables->shape_count, tables->relation_count, document_count);
    encode_tables(tables, strlen(name), entry);
    APPEND_VARINTS(entry, hit_bytes->len);
    append_bytes(entry, hit_bytes->data, hit_bytes->len);
    append_bytes(entry, documents->data, documents->len);
}

static bool decode_tables(Postings *postings, size_t name_length, Reader *reader)
{
    bool is_sound = true;
    postings->symbols = g_new(PostedSymbol, postings->symbol_count);
    for (uint32_t i = 0; i < postings->symbol_count; i++) {
        PostedSymbol *symbol = &postings->symbols[i];
        symbol->id = read_id(reader);
        symbol->parent = read_id(reader);
        symbol->kind = read_varint(reader);
        symbol->flags = read_varint(reader);
        symbol->qualified_name = read_string(reader);
        symbol->signature = read_string(reader);
        is_sound &= symbol->kind <= KIND_FILE;
    }
    postings->shapes = g_new(Shape, postings->shape_count);
    for (uint32_t i = 0; i < postings->shape_count; i++) {
        Shape *shape = &postings->shapes[i];
        shape->symbol = read_varint(reader) - 1;
        shape->count = read_varint(reader);
        shape->roles = read_varint(reader);
        shape->length = read_varint(reader) ^ name_length;
        shape->kind = read_varint(reader);
        is_sound &=
            (shape->symbol == NO_SYMBOL ? shape->roles & ROLE_SPELLED : shape->symbol < postings->symbol_count) &&
            shape->kind <= KIND_FILE;
    }
    postings->relations = g_new(PostedRelation, postings->relation_count);
    for (uint32_t i = 0; i < postings->relation_count; i++) {
        PostedRelation *relation = &postings->relations[i];
        relation->kind = read_varint(reader);
        relation->is_incoming = read_varint(reader);
        relation->symbol = read_varint(reader);
        relation->document = read_varint(reader);
        relation->other = read_id(reader);
        relation->other_name = read_string(reader);
        is_sound &= relation->kind <= RELATION_HOLDS && relation->symbol < postings->symbol_count &&
                    relation->document < postings->segment->document_count;
    }
    return is_sound;
}

Postings *postings_decode(const Segment *segment, const char *name, GBytes *entry)
{
    g_autoptr(Postings) postings = g_new0(Postings, 1);
    postings->segment = segment;
    postings->storage = g_bytes_ref(entry);
    Reader reader = reader_of(g_bytes_get_data(entry, NULL), g_bytes_get_size(entry));
    postings->symbol_count = read_varint(&reader);
    postings->shape_count = read_varint(&reader);
    postings->relation_count = read_varint(&reader);
    postings->document_count = read_varint(&reader);
    if (MAX(MAX(postings->symbol_count, postings->shape_count), postings->relation_count) > reader_left(&reader) ||
        !decode_tables(postings, strlen(name), &reader))
        return NULL;
    uint32_t hit_bytes = read_varint(&reader);
    postings->hits = read_bytes(&reader, hit_bytes);
    postings->documents = reader.next;
    postings->end = reader.end;
    return reader.is_overrun ? NULL : g_steal_pointer(&postings);
}

void postings_free(Postings *postings)
{
    if (!postings)
        return;
    g_free(postings->symbols);
    g_free(postings->shapes);
    g_free(postings->relations);
    g_bytes_unref(postings->storage);
    g_free(postings);
}

PostingsCursor postings_cursor(const Postings *postings)
{
    return (PostingsCursor){.hits = {.postings = postings, .end = postings->hits}, .next = postings->documents};
}

bool postings_next_document(PostingsCursor *cursor)
{
    const Postings *postings = cursor->hits.postings;
    Reader reader = {cursor->next, postings->end, false};
    while (reader_left(&reader) > 0) {
        cursor->number += read_varint(&reader);
        cursor->shape = read_varint(&reader) - 1;
        uint32_t size = read_varint(&reader), count = read_varint(&reader);
        cursor->count = count / 2;
        cursor->lines = count % 2 ? read_varint(&reader) : cursor->count;
        const uint8_t *hits = cursor->hits.end;
        if (reader.is_overrun || cursor->number >= postings->segment->document_count ||
            cursor->shape + 1 > postings->shape_count || size > (size_t)(postings->documents - hits))
            return false;
        cursor->hits = (HitCursor){.hit.shape = cursor->shape,
                                   .postings = postings,
                                   .next = hits,
                                   .end = hits + size,
                                   .is_mixed = cursor->shape == SHAPE_MIXED};
        cursor->next = reader.next;
        cursor->document = postings->segment->documents[cursor->number];
        if (cursor->document != NO_DOCUMENT)
            return true;
    }
    return false;
}

bool hits_next(HitCursor *cursor)
{
    Reader reader = {cursor->next, cursor->end, false};
    if (reader_left(&reader) == 0)
        return false;
    Hit *hit = &cursor->hit;
    hit->at.line += read_varint(&reader);
    hit->at.column = read_varint(&reader);
    if (cursor->is_mixed && (hit->shape = read_varint(&reader)) >= cursor->postings->shape_count)
        return false;
    if (cursor->postings->shapes[hit->shape].roles & ROLE_SPELLED)
        hit->function = FUNCTION_BY_POSITION;
    else
        hit->function = cursor->function += unzigzag(read_varint(&reader));
    cursor->next = reader.next;
    return !reader.is_overrun;
}

GPtrArray *postings_load_many(Database *database, const Manifest *manifest, const char *const *names, size_t count,
                              GError **error)
{
    g_autoptr(GPtrArray) terms = g_ptr_array_new_full(count, (GDestroyNotify)g_byte_array_unref);
    for (size_t i = 0; i < count; i++)
        g_ptr_array_add(terms, term_set_name(g_byte_array_new(), names[i]));
    g_autoptr(GPtrArray) entries = terms_load(database, manifest, terms, error);
    if (!entries)
        return NULL;

    g_autoptr(GPtrArray) all = g_ptr_array_new_full(count, (GDestroyNotify)g_ptr_array_unref);
    for (size_t i = 0; i < count; i++) {
        GPtrArray *found = g_ptr_array_new_with_free_func((GDestroyNotify)postings_free);
        g_ptr_array_add(all, found);
        for (uint32_t j = 0; j < manifest->segment_count; j++) {
            GBytes *entry = entries->pdata[i * manifest->segment_count + j];
            if (!entry)
                continue;
            Postings *postings = postings_decode(&manifest->segments[j], names[i], entry);
            if (!postings) {
                raise_damaged(error);
                return NULL;
            }
            g_ptr_array_add(found, postings);
        }
    }
    return g_steal_pointer(&all);
}

GPtrArray *postings_load(Database *database, const Manifest *manifest, const char *name, GError **error)
{
    g_autoptr(GPtrArray) all = postings_load_many(database, manifest, &name, 1, error);
    return all ? g_ptr_array_steal_index(all, 0) : NULL;
}

GPtrArray *postings_names_of(Database *database, const Manifest *manifest, const uint64_t *ids, size_t count,
                             GError **error)
{
    g_autoptr(GPtrArray) terms = g_ptr_array_new_full(count, (GDestroyNotify)g_byte_array_unref);
    for (size_t i = 0; i < count; i++)
        g_ptr_array_add(terms, term_set_id(g_byte_array_new(), ids[i]));
    g_autoptr(GPtrArray) entries = terms_load(database, manifest, terms, error);
    if (!entries)
        return NULL;

    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_set_size(names, count);
    for (guint i = 0; i < entries->len; i++) {
        GBytes *entry = entries->pdata[i];
        void **name = &names->pdata[i / manifest->segment_count];
        size_t size;
        if (entry && !*name) {
            const char *text = g_bytes_get_data(entry, &size);
            *name = g_strndup(size > 0 ? text : "", size);
        }
    }
    return names;
}

bool postings_name_of(Database *database, const Manifest *manifest, uint64_t id, char **name, GError **error)
{
    g_autoptr(GPtrArray) names = postings_names_of(database, manifest, &id, 1, error);
    *name = names ? g_ptr_array_steal_index(names, 0) : NULL;
    return names != NULL;
}
