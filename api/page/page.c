#include "api/page/page.h"

#include "api/page/links.h"
#include "api/page/paging.h"
#include "api/page/present.h"
#include "api/query/suggestions.h"
#include "api/read/summary.h"
#include "api/render/renderer.h"

typedef struct {
    const Query *query;
    const Selection *selection;
    const Renderer *renderer;
    Reply *reply;
    Sink sink;

    const Found *found;
    uint32_t count;
    /* The first files share a shelf with the first symbols, so that an ordinary page takes one round trip. */
    Shelf *first_shelf;
    uint32_t first_count;

    GArray *marks; /* of the file at hand */
    SymbolSet *symbols;
    GArray *edges;
    GHashTable *edge_set;

    const Snapshot *linked; /* that of the latest file */
    const Repository *repositories;
} Page;

static void read_shown_marks(Page *page, const Found *found)
{
    selection_read_marks(page->selection, found, page->marks);
    const Mark *marks = (const Mark *)page->marks->data;
    guint count = 0;
    for (uint32_t lines = 0; count < page->marks->len; count++) {
        lines += count == 0 || marks[count].at.line != marks[count - 1].at.line;
        if (lines > page->query->request->lines)
            break;
    }
    g_array_set_size(page->marks, count);
}

static void want_files(Page *page, Shelf *shelf, uint32_t first, uint32_t end)
{
    for (const Found *found = page->found + first; found < page->found + end; found++) {
        read_shown_marks(page, found);
        present_want(page->query->request, shelf_excerpt(shelf, found->file), page->marks);
    }
}

static guint edge_hash(const void *edge)
{
    return symbol_hash(((const Edge *)edge)->from) * 31 + symbol_hash(((const Edge *)edge)->to);
}

static gboolean edge_equal(const void *left, const void *right)
{
    const Edge *a = left, *b = right;
    return symbol_equal(a->from, b->from) && symbol_equal(a->to, b->to);
}

static void add_edge(Page *page, Edge edge)
{
    if (g_hash_table_contains(page->edge_set, &edge))
        return;
    edge.from = symbol_set_add_copy(page->symbols, *edge.from);
    edge.to = symbol_set_add_copy(page->symbols, *edge.to);
    g_hash_table_add(page->edge_set, arena_copy(page->query->arena, (const char *)&edge, sizeof edge));
    g_array_append_val(page->edges, edge);
}

/* Those of every mark, even one that `lines` cuts. The functions are needed only for EDGES_FROM_FUNCTION. */
static bool collect_edges_of(size_t index, const Facts *functions, void *data, GError **error G_GNUC_UNUSED)
{
    Page *page = data;
    EdgeShape shape = page->selection->edge_shape;
    selection_read_marks(page->selection, &page->found[index], page->marks);
    for (const Mark *mark = (Mark *)page->marks->data; mark < (Mark *)page->marks->data + page->marks->len; mark++) {
        Symbol near = shape != EDGES_FROM_FUNCTION && mark->symbol ? *mark->symbol : (Symbol){0};
        const Extent *function = shape == EDGES_FROM_FUNCTION ? mark_function(mark, functions) : NULL;
        if (function)
            near = symbol_from_facts(functions, function->symbol, page->found[index].file.snapshot->project);
        for (const GSList *end = mark->ends; end && near.id; end = end->next) {
            uint32_t roles = edge_roles(mark, end->data);
            add_edge(page,
                     shape == EDGES_TO_SYMBOL ? (Edge){end->data, &near, roles} : (Edge){&near, end->data, roles});
        }
    }
    return true;
}

static bool collect_edges(Page *page, GError **error)
{
    const Selection *selection = page->selection;
    const Request *request = page->query->request;
    for (guint i = 0; i < selection->edges->len && request->offset == 0 && !request->only; i++)
        add_edge(page, g_array_index(selection->edges, Edge, i));
    if (selection->edge_shape == EDGES_FROM_FUNCTION && page->count > page->first_count)
        return files_visit_facts(page->query, &page->found->file, page->count, sizeof(Found), NEED_FUNCTIONS,
                                 collect_edges_of, page, error);
    if (selection->edge_shape == EDGES_FROM_FUNCTION && !shelf_fetch(page->first_shelf, error))
        return false;
    for (uint32_t i = 0; i < page->count; i++) {
        bool is_shelved = i < page->first_count;
        collect_edges_of(i, is_shelved ? excerpt_facts(shelf_excerpt(page->first_shelf, page->found[i].file)) : NULL,
                         page, error);
    }
    return true;
}

static int compare_locality(const void *left, const void *right)
{
    return kind_is((*(Symbol *const *)left)->kind, KINDS_LOCAL) - kind_is((*(Symbol *const *)right)->kind, KINDS_LOCAL);
}

static bool collect_symbols(Page *page, GError **error)
{
    const Selection *selection = page->selection;
    const Request *request = page->query->request;
    for (guint i = 0; i < selection->subjects->len && !request->only; i++)
        symbol_set_add(page->symbols, selection->subjects->pdata[i]);
    for (uint32_t i = 0; i < page->count; i++) {
        read_shown_marks(page, &page->found[i]);
        for (guint k = 0; k < page->marks->len; k++) {
            const Symbol *symbol = g_array_index(page->marks, Mark, k).symbol;
            if (symbol)
                symbol_set_add(page->symbols, symbol);
        }
    }
    if (request->sort == SORT_RELEVANCE && !selection->is_ranked)
        g_ptr_array_sort(page->symbols->list, compare_locality);
    return selection->edge_shape == EDGES_NONE || collect_edges(page, error);
}

static const SymbolChange *change_of(const Selection *selection, uint64_t id)
{
    return selection->changes ? g_hash_table_lookup(selection->changes, &id) : NULL;
}

/* The one that knows the symbol. */
static const Query *query_of(const Selection *selection, const Symbol *symbol)
{
    const SymbolChange *change = change_of(selection, symbol->id);
    return change && change->change == CHANGE_REMOVED ? selection->old_query : selection->query;
}

static int compare_removed_last(const void *left, const void *right, void *data)
{
    const Selection *selection = data;
    return (query_of(selection, *(Symbol *const *)left) != selection->query) -
           (query_of(selection, *(Symbol *const *)right) != selection->query);
}

static bool write_symbols(Page *page, GError **error)
{
    const Selection *selection = page->selection;
    GPtrArray *symbols = page->symbols->list;
    if (selection->changes)
        g_ptr_array_sort_with_data(symbols, compare_removed_last, (void *)selection);
    for (guint first = 0, count; first < symbols->len && !page->sink.is_full; first += count) {
        const Query *query = query_of(selection, symbols->pdata[first]);
        for (count = MIN(symbols->len - first, SYMBOLS_PER_TRIP);
             query_of(selection, symbols->pdata[first + count - 1]) != query;)
            count--;
        ArenaMark mark = arena_mark(query->scratch);
        const Summary *summaries = summaries_load(query, terms_new(query, query->scratch), query->scratch,
                                                  (const Symbol *const *)symbols->pdata + first, count, error);
        if (!summaries)
            return false;
        Shelf *shelf = first == 0 ? page->first_shelf : shelf_new(query, query->scratch);
        AnswerSymbol *described = summaries_describe(summaries, count, shelf, query->scratch, error);
        if (!described)
            return false;
        for (AnswerSymbol *symbol = described; symbol < described + count && !page->sink.is_full; symbol++) {
            const SymbolChange *change = change_of(selection, symbol->id);
            if (change) {
                symbol->change = change_name(change->change);
                symbol->signature = change->signature;
                symbol->old_signature = change->old_signature;
            }
            page->renderer->symbol(&page->sink, symbol);
        }
        arena_rewind(query->scratch, mark);
        if (!reply_flush(page->reply, error))
            return false;
    }
    return true;
}

static bool write_edges(Page *page, GError **error)
{
    for (guint i = 0; i < page->edges->len && !page->sink.is_full; i++) {
        ArenaMark mark = arena_mark(page->query->scratch);
        Edge edge = g_array_index(page->edges, Edge, i);
        page->renderer->edge(&page->sink, &(AnswerEdge){edge.from->id, edge.to->id, edge.roles});
        arena_rewind(page->query->scratch, mark);
        if (!reply_flush(page->reply, error))
            return false;
    }
    return true;
}

static bool write_file(Page *page, Shelf *shelf, const Found *found, GError **error)
{
    const Query *query = page->query;
    if (page->renderer->has_links && page->linked != found->file.snapshot) {
        page->linked = found->file.snapshot;
        if (!(page->repositories = repositories_of(query, page->linked, error)))
            return false;
    }
    ArenaMark mark = arena_mark(query->scratch);
    const Document *document = file_document(found->file);
    AnswerFile file = {
        .project = found->file.snapshot->name,
        .version = found->file.snapshot->version,
        .path = file_path(found->file),
        .parsed = document->parsed,
        .errors = document->errors,
        .total_lines = found->lines,
        .more = found->lines > query->request->lines ? page_more_link(page->selection, found->file) : NULL,
    };
    if (page->renderer->has_links)
        file.links = file_links(query, page->repositories, found->file);
    read_shown_marks(page, found);
    present_lines(query->request, query->scratch, shelf_excerpt(shelf, found->file), page->marks, &file);
    for (const AnswerLine *line = file.lines; page->selection->changes && line < file.lines + file.line_count; line++)
        for (AnswerMatch *match = line->matches; match < line->matches + line->match_count; match++)
            match->change = change_name(change_of(page->selection, match->symbol)->change);
    page->renderer->file(&page->sink, &file);
    arena_rewind(query->scratch, mark);
    return true;
}

static bool write_shelf(Page *page, Shelf *shelf, uint32_t first, uint32_t end, GError **error)
{
    if (!shelf_fetch(shelf, error))
        return false;
    if (page->query->request->body) {
        for (uint32_t i = first; i < end; i++) {
            read_shown_marks(page, &page->found[i]);
            present_want_bodies(shelf_excerpt(shelf, page->found[i].file), page->marks);
        }
        if (!shelf_fetch(shelf, error))
            return false;
    }
    for (uint32_t i = first; i < end && !page->sink.is_full; i++) {
        if (!write_file(page, shelf, &page->found[i], error) || !reply_flush(page->reply, error))
            return false;
    }
    return true;
}

static bool write_files(Page *page, GError **error)
{
    if (!write_shelf(page, page->first_shelf, 0, page->first_count, error))
        return false;
    for (uint32_t first = page->first_count, end; first < page->count && !page->sink.is_full; first = end) {
        ArenaMark mark = arena_mark(page->query->scratch);
        Shelf *shelf = shelf_new(page->query, page->query->scratch);
        end = first + shelf_capacity(&page->found[first].file, page->count - first, sizeof(Found));
        want_files(page, shelf, first, end);
        if (!write_shelf(page, shelf, first, end, error))
            return false;
        arena_rewind(page->query->scratch, mark);
    }
    return true;
}

/* Refuses a page that is too large, and notes one that is cut. */
static bool check_size(Page *page, Window window, GError **error)
{
    const Request *request = page->query->request;
    uint32_t shown = 0;
    for (const Found *found = page->found; found < page->found + page->count; found++) {
        uint32_t lines = MIN(found->lines, request->lines);
        if ((uint64_t)lines * 2 * request->context > MAX_CONTEXT_LINES)
            return raise_error(error, ERROR_INVALID, "'%s' would have over %d lines of context; lower context or lines",
                               file_path(found->file), MAX_CONTEXT_LINES);
        shown += page->renderer->file ? lines : found->lines;
    }
    if (page->renderer->has_links)
        return true;
    if (page->selection->stopped)
        page->reply->truncated = arena_own(page->query->arena, g_strescape(page->selection->stopped, "\""), g_free);
    else if (page->selection->is_ranked && window.end - window.first < window.total)
        page->reply->truncated =
            arena_printf(page->query->arena, "%u of %u symbols", window.end - window.first, window.total);
    else if (shown < page->selection->lines)
        page->reply->truncated = arena_printf(page->query->arena, "%u of %u lines", shown, page->selection->lines);
    else if (page->count < page->selection->found->len)
        page->reply->truncated =
            arena_printf(page->query->arena, "%u of %u files", page->count, page->selection->found->len);
    return true;
}

static AnswerHead make_head(const Selection *selection, Window window)
{
    const Query *query = selection->query;
    AnswerHead head = {
        .total = {selection->found->len, selection->lines, selection->omitted, selection->total_symbols,
                  selection->is_ranked},
        .next = page_sequel_link(selection, window),
        .stopped = selection->stopped,
        .has_edges = selection->edge_shape != EDGES_NONE,
        .spans_projects = query->snapshot_count > 1,
    };
    if (selection->lists_subjects) {
        uint64_t *ids = arena_array(query->arena, uint64_t, selection->subjects->len);
        for (; head.touched_count < selection->subjects->len; head.touched_count++)
            ids[head.touched_count] = ((const Symbol *)selection->subjects->pdata[head.touched_count])->id;
        head.touched = ids;
    }
    return head;
}

bool page_write(const Selection *selection, Reply *reply, GError **error)
{
    const Query *query = selection->query;
    Window window =
        page_window(query->request, selection->is_ranked ? selection->total_symbols : selection->found->len);
    Window files = selection->is_ranked ? (Window){.end = selection->found->len} : window;
    AnswerHead head = make_head(selection, window);
    reply->is_unrepeatable = selection->stopped != NULL;
    if (selection->found->len == 0 && selection->total_symbols == 0 &&
        !(head.suggestions = suggestions_for_request(query, selection->sought, error)))
        return false;
    Page page = {
        .query = query,
        .selection = selection,
        .renderer = renderer_for(query->request),
        .reply = reply,
        .sink = {query->scratch, reply->body, &head, query->request, .state = query->request->renderer_state},
        .count = files.end - files.first,
        .first_shelf = shelf_new(query, query->arena),
        .marks = arena_new_array(query->arena, sizeof(Mark)),
        .symbols = symbol_set_new(query->arena),
        .edges = arena_new_array(query->arena, sizeof(Edge)),
        .edge_set = arena_new_table(query->arena, edge_hash, edge_equal),
    };
    const Renderer *renderer = page.renderer;
    if (page.count)
        page.found = &g_array_index(selection->found, Found, files.first);
    if (page.count && renderer->file)
        page.first_count = shelf_capacity(&page.found->file, page.count, sizeof(Found));
    want_files(&page, page.first_shelf, 0, page.first_count);
    if (!check_size(&page, window, error) || (renderer->symbol && !collect_symbols(&page, error)))
        return false;

    reply->content_type = renderer->content_type;
    if (renderer->begin)
        renderer->begin(&page.sink);
    if ((renderer->symbol && !write_symbols(&page, error)) || (renderer->edge && !write_edges(&page, error)) ||
        (renderer->file && !write_files(&page, error)))
        return false;
    if (renderer->end)
        renderer->end(&page.sink);
    if (page.sink.truncated)
        reply->truncated = page.sink.truncated;
    return true;
}
