#include "api/read/shelf.h"

#include "common/spelling.h"

#define SHELF_FILES 128
#define SHELF_BYTES (32 << 20)

struct Shelf {
    const Query *query;
    Arena *arena;
    GHashTable *by_file;
    GPtrArray *excerpts;
};

Shelf *shelf_new(const Query *query, Arena *arena)
{
    Shelf *shelf = arena_allocate(arena, sizeof *shelf);
    *shelf = (Shelf){query, arena, arena_new_table(arena, file_hash, file_equal), arena_new_pointers(arena)};
    return shelf;
}

Excerpt *shelf_excerpt(Shelf *shelf, File file)
{
    Excerpt *excerpt = g_hash_table_lookup(shelf->by_file, &file);
    if (!excerpt) {
        excerpt = excerpt_new(shelf->arena, file.snapshot->manifest, file.document);
        g_ptr_array_add(shelf->excerpts, excerpt);
        g_hash_table_insert(shelf->by_file, arena_copy(shelf->arena, (const char *)&file, sizeof file), excerpt);
    }
    return excerpt;
}

bool shelf_fetch(Shelf *shelf, GError **error)
{
    return excerpts_fetch(shelf->query->database, shelf->query->cache, shelf->arena,
                          (Excerpt *const *)shelf->excerpts->pdata, shelf->excerpts->len, error);
}

Span shelf_line(Shelf *shelf, File file, uint32_t line)
{
    Span text;
    text.bytes = excerpt_line(shelf_excerpt(shelf, file), line, &text.size);
    return text.bytes ? text : span_of("");
}

uint32_t shelf_column(Shelf *shelf, File file, Position at)
{
    Span line = shelf_line(shelf, file, at.line);
    return at.column ? unicode_count((Span){line.bytes, MIN(line.size, at.column - 1)}) + 1 : 1;
}

static File file_at(const File *files, size_t index, size_t stride)
{
    return *(const File *)((const char *)files + index * stride);
}

size_t shelf_capacity(const File *files, size_t count, size_t stride)
{
    size_t taken = 0;
    for (uint64_t bytes = 0; taken < MIN(count, SHELF_FILES) && bytes < SHELF_BYTES; taken++)
        bytes += file_document(file_at(files, taken, stride))->size;
    return taken;
}

bool files_visit_facts(const Query *query, const File *files, size_t count, size_t stride, Need need,
                       FactsVisitor *visit, void *data, GError **error)
{
    for (size_t first = 0, end; first < count; first = end) {
        ArenaMark mark = arena_mark(query->scratch);
        Shelf *shelf = shelf_new(query, query->scratch);
        end = first + shelf_capacity((const File *)((const char *)files + first * stride), count - first, stride);
        for (size_t i = first; i < end; i++)
            (need == NEED_FACTS ? excerpt_want_facts
                                : excerpt_want_functions)(shelf_excerpt(shelf, file_at(files, i, stride)));
        if (!shelf_fetch(shelf, error))
            return false;
        for (size_t i = first; i < end; i++)
            if (!visit(i, excerpt_facts(shelf_excerpt(shelf, file_at(files, i, stride))), data, error))
                return false;
        arena_rewind(query->scratch, mark);
    }
    return true;
}

const Facts *file_read_facts(const Query *query, Arena *arena, File file, GError **error)
{
    Shelf *shelf = shelf_new(query, arena);
    excerpt_want_facts(shelf_excerpt(shelf, file));
    return shelf_fetch(shelf, error) ? excerpt_facts(shelf_excerpt(shelf, file)) : NULL;
}

const Source *source_read(const Query *query, Arena *arena, File file, GError **error)
{
    static const char *const reasons[] = {
        [CONTENT_BINARY] = "is binary",
        [CONTENT_TOO_LARGE] = "is too large",
        [CONTENT_UNREADABLE] = "could not be read",
    };
    Content content = file_document(file)->content;
    if (content != CONTENT_TEXT) {
        g_set_error(error, REFDEX_ERROR, ERROR_NOT_FOUND, "'%s' is listed without its text, because it %s",
                    file_path(file), reasons[content]);
        return NULL;
    }
    GBytes *bytes = document_read_text(query->database, query->cache, file.snapshot->manifest, file.document, error);
    if (!arena_own(arena, bytes, (GDestroyNotify)g_bytes_unref))
        return NULL;
    Source *source = arena_array(arena, Source, 1);
    source->bytes.bytes = g_bytes_get_size(bytes) ? g_bytes_get_data(bytes, &source->bytes.size) : "";
    lines_init(&source->lines, source->bytes.bytes, source->bytes.size);
    arena_own(arena, &source->lines, (GDestroyNotify)lines_release);
    return source;
}

Span source_line(const Source *source, uint32_t line)
{
    const uint32_t *start = &source->lines.starts[line - 1];
    Span text = {source->bytes.bytes + start[0], start[1] - start[0]};
    if (line < source->lines.count || !source->lines.is_last_open) {
        text.size--;
        text.size -= text.size && text.bytes[text.size - 1] == '\r';
    }
    return text;
}

uint32_t source_offset(const Source *source, Position at)
{
    if (at.line == 0 || at.line > source->lines.count)
        return source->bytes.size;
    return MIN(source->lines.starts[at.line - 1] + at.column - 1, source->bytes.size);
}

GArray *source_spellings(const Source *source, Arena *arena, File file, const Facts *facts)
{
    GArray *hits = arena_new_array(arena, sizeof(SpelledHit));
    spelling_find(source->bytes.bytes, source->bytes.size, &source->lines, facts, file_document(file)->language, hits);
    return hits;
}
