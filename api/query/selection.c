#include "api/query/selection.h"

#include "api/query/rank.h"
#include "api/read/shelf.h"

/* What is wanted of one part of a term. */
typedef struct {
    const Term *term;
    const TermPart *part;
    const Want *wants;
    bool is_uniform; /* there is one Want for all */
    uint8_t ranks[]; /* of each shape */
} Scan;

typedef struct {
    const Scan *scan; /* NULL for a single mark, and for a list */
    const Mark *const *list;
    union {
        uint32_t count; /* of the list */
        HitCursor hits;
        Mark mark;
    };
} Marks;

/* Some of one file's marks. They lie apart from it, since most are never read again. */
typedef struct {
    File file;
    uint32_t lines;   /* that are shown */
    uint32_t omitted; /* lines that only `precise` hides */
    uint32_t rank;
    const Marks *marks;
} Piece;

/* In place of a rank. */
#define RANK_OMITTED 254
#define RANK_UNWANTED 255

static Selection *new_selection(const Query *query, bool is_narrowed, bool is_precise)
{
    Selection *selection = arena_allocate(query->arena, sizeof *selection);
    *selection = (Selection){
        .query = query,
        .is_narrowed = is_narrowed,
        .is_precise = is_precise,
        .pieces = arena_new_array(query->arena, sizeof(Piece)),
        .edges = arena_new_array(query->arena, sizeof(Edge)),
        .subjects = arena_new_pointers(query->arena),
        .sequel = query->request,
        .found = arena_new_array(query->arena, sizeof(Found)),
    };
    return selection;
}

Selection *selection_new(const Query *query)
{
    return new_selection(query, true, !request_has(query->request, TAKES(PRECISE)) || query->request->precise);
}

Selection *selection_new_unfiltered(const Query *query, bool is_precise)
{
    return new_selection(query, false, is_precise);
}

void selection_default_to_spelling(Selection *selection)
{
    if (!request_has(selection->query->request, TAKES(PRECISE)))
        selection->is_precise = false;
}

bool selection_admits_kind(const Selection *selection, Kind kind)
{
    uint32_t kinds = selection->query->request->kinds;
    return !selection->is_narrowed || !kinds || kind_is(kind, kinds);
}

static inline bool admits_file(const Selection *selection, File file)
{
    const Query *query = selection->query;
    if (!selection->is_narrowed)
        return true;
    if (query->only.snapshot && !file_equal(&query->only, &file))
        return false;
    return query_admits_file(query, file);
}

static inline uint8_t rank_of(const Selection *selection, Kind kind, uint32_t roles)
{
    uint32_t wanted = selection->is_narrowed ? selection->query->request->roles : 0;
    if (!selection_admits_kind(selection, kind) || (wanted && !(roles & wanted)))
        return RANK_UNWANTED;
    if (selection->is_precise && roles & ROLE_SPELLED)
        return RANK_OMITTED;
    return (kind_is(kind, KINDS_LOCAL) ? RANK_LOCAL : 0) | (roles & ROLE_REFERENCE ? RANK_REFERENCE : 0) |
           (roles & ROLE_DECLARATION ? RANK_DECLARATION : 0) | (roles & ROLE_SPELLED ? RANK_SPELLED : 0) |
           (roles & ROLE_MACRO_BODY ? RANK_MACRO_BODY : 0);
}

/* Counts marks that come in order of line. */
typedef struct {
    uint32_t lines, all_lines, rank;
    uint32_t last_shown, last;
} Count;

static inline void count_mark(Count *count, uint8_t rank, uint32_t line)
{
    if (rank == RANK_UNWANTED)
        return;
    count->all_lines += line != count->last;
    count->last = line;
    if (rank == RANK_OMITTED)
        return;
    count->lines += line != count->last_shown;
    count->last_shown = line;
    count->rank = MIN(count->rank, rank);
}

static bool has_form(const Shape *shape, NameWants form)
{
    if (form == WANTS_TYPE)
        return shape->kind ? kind_is(shape->kind, KINDS_TYPE) : !(shape->roles & ROLE_CALL);
    if (form == WANTS_CALLABLE)
        return shape->roles & ROLE_CALL || kind_is(shape->kind, KINDS_FUNCTION | KIND_BIT(KIND_MACRO));
    return true;
}

static inline const Want *want_of(const Scan *scan, uint32_t entry)
{
    return &scan->wants[scan->is_uniform ? 0 : MIN(entry, scan->term->entry_count)];
}

/* A segment may be out of date about a symbol's kind, so its entry decides. */
static inline Kind kind_of(const Scan *scan, const Shape *shape, uint32_t entry)
{
    return entry == NO_ENTRY ? shape->kind : scan->term->entries[entry].symbol.kind;
}

/* False if no shape is wanted. */
static bool rank_shapes(const Selection *selection, Scan *scan)
{
    bool is_any_wanted = false;
    for (uint32_t i = 0; i < scan->part->postings->shape_count; i++) {
        const Shape *shape = &scan->part->postings->shapes[i];
        uint32_t entry = part_entry(scan->part, shape);
        const Want *want = want_of(scan, entry);
        bool is_wanted = shape->roles & want->roles && has_form(shape, want->form);
        scan->ranks[i] = is_wanted ? rank_of(selection, kind_of(scan, shape, entry), shape->roles) : RANK_UNWANTED;
        is_any_wanted |= scan->ranks[i] != RANK_UNWANTED;
    }
    return is_any_wanted;
}

static inline Count count_document(const PostingsCursor *cursor, const uint8_t *ranks)
{
    Count count = {.rank = RANK_OMITTED};
    if (cursor->shape == SHAPE_MIXED) {
        for (HitCursor hits = cursor->hits; hits_next(&hits);)
            count_mark(&count, ranks[hits.hit.shape], hits.hit.at.line);
    } else {
        count_mark(&count, ranks[cursor->shape], 1);
        count.lines *= cursor->lines;
        count.all_lines *= cursor->lines;
    }
    return count;
}

static void add_scans(Selection *selection, const Snapshot *snapshot, const Term *term, const Want *wants,
                      bool is_uniform)
{
    Arena *arena = selection->query->arena;
    GArray *pieces = selection->pieces;
    for (const TermPart *part = term->parts; part < term->parts + term->part_count; part++) {
        Scan *scan = arena_allocate(arena, sizeof *scan + part->postings->shape_count);
        scan->term = term;
        scan->part = part;
        scan->wants = wants;
        scan->is_uniform = is_uniform;
        if (!rank_shapes(selection, scan))
            continue;
        guint used = pieces->len;
        g_array_set_size(pieces, used + part->postings->document_count);
        for (PostingsCursor cursor = postings_cursor(part->postings); postings_next_document(&cursor);) {
            File file = {snapshot, cursor.document};
            if (!admits_file(selection, file))
                continue;
            Count count = count_document(&cursor, scan->ranks);
            if (count.all_lines == 0)
                continue;
            Marks *marks = arena_allocate(arena, sizeof *marks);
            *marks = (Marks){scan, .hits = cursor.hits};
            g_array_index(pieces, Piece, used++) =
                (Piece){file, count.lines, count.all_lines - count.lines, count.rank, marks};
        }
        g_array_set_size(pieces, used);
    }
}

void selection_add_hits(Selection *selection, const Snapshot *snapshot, const Term *term, const Want *wants)
{
    add_scans(selection, snapshot, term, wants, false);
}

void selection_add_term(Selection *selection, const Snapshot *snapshot, const Term *term, Want want)
{
    Want *kept = arena_allocate(selection->query->arena, sizeof *kept);
    *kept = want;
    add_scans(selection, snapshot, term, kept, true);
}

void selection_add_mark(Selection *selection, File file, Mark mark)
{
    uint8_t rank = rank_of(selection, mark.kind, mark.roles);
    if (rank == RANK_UNWANTED || !admits_file(selection, file))
        return;
    Marks *marks = arena_allocate(selection->query->arena, sizeof *marks);
    *marks = (Marks){.mark = mark};
    g_array_append_val(selection->pieces, ((Piece){file, rank != RANK_OMITTED, rank == RANK_OMITTED, rank, marks}));
}

void selection_add_site(Selection *selection, const Snapshot *snapshot, Site site, const Symbol *symbol,
                        const GSList *ends)
{
    selection_add_mark(selection, (File){snapshot, site.document},
                       (Mark){site.at, site.function, site.length, symbol->kind, site.roles, symbol, .ends = ends});
}

void selection_append_file(Selection *selection, File file, const Mark *const *marks, uint32_t count, uint32_t lines)
{
    g_array_append_val(selection->found, ((Found){file, lines, .first_piece = selection->pieces->len, count > 0}));
    selection->lines += lines;
    selection->is_ordered = true;
    if (count == 0)
        return;
    Marks *list = arena_allocate(selection->query->arena, sizeof *list);
    *list = (Marks){.list = marks, .count = count};
    g_array_append_val(selection->pieces, ((Piece){file, lines, .marks = list}));
}

/* Most of what a term gives is in order already. */
static inline void sort_unless_sorted(GArray *array, GCompareFunc compare)
{
    size_t size = g_array_get_element_size(array);
    for (size_t i = 1; i < array->len; i++)
        if (compare(array->data + (i - 1) * size, array->data + i * size) > 0) {
            g_array_sort(array, compare);
            return;
        }
}

static int compare_marks(const void *left, const void *right)
{
    const Mark *a = left, *b = right;
    int order = position_compare(a->at, b->at);
    uint64_t id = a->symbol ? a->symbol->id : 0, other = b->symbol ? b->symbol->id : 0;
    return order ? order : (id > other) - (id < other);
}

static void decode_marks(const Marks *encoded, uint8_t worst, GArray *marks)
{
    const Scan *scan = encoded->scan;
    for (HitCursor hits = encoded->hits; hits_next(&hits);) {
        if (scan->ranks[hits.hit.shape] > worst)
            continue;
        const Shape *shape = &scan->part->postings->shapes[hits.hit.shape];
        uint32_t entry = part_entry(scan->part, shape);
        Mark mark = {hits.hit.at,
                     hits.hit.function,
                     shape->length,
                     kind_of(scan, shape, entry),
                     shape->roles,
                     entry == NO_ENTRY ? NULL : &scan->term->entries[entry].symbol,
                     .ends = want_of(scan, entry)->ends};
        g_array_append_val(marks, mark);
    }
}

/* Those of that rank or a better one. */
static void read_marks(const Selection *selection, const Found *found, uint8_t worst, GArray *marks)
{
    g_array_set_size(marks, 0);
    for (uint32_t i = 0; i < found->piece_count; i++) {
        const Piece *piece = &g_array_index(selection->pieces, Piece, found->first_piece + i);
        if (piece->marks->scan)
            decode_marks(piece->marks, worst, marks);
        else if (piece->marks->list)
            for (uint32_t k = 0; k < piece->marks->count; k++)
                g_array_append_vals(marks, piece->marks->list[k], 1);
        else if (piece->rank <= worst)
            g_array_append_vals(marks, &piece->marks->mark, 1);
    }
    sort_unless_sorted(marks, compare_marks);
}

void selection_read_marks(const Selection *selection, const Found *found, GArray *marks)
{
    read_marks(selection, found, RANK_OMITTED - 1, marks);
}

/* Makes a Found, not yet counted, for each file that has pieces. */
static void group_by_file(Selection *selection)
{
    sort_unless_sorted(selection->pieces, file_compare);
    const Piece *pieces = (const Piece *)selection->pieces->data;
    guint count = selection->pieces->len, files = 0;
    Found *found = (Found *)g_array_set_size(selection->found, count)->data;
    for (guint i = 0; i < count; i++) {
        if (i == 0 || file_compare(&pieces[i - 1], &pieces[i]) != 0)
            found[files++] = (Found){pieces[i].file, .first_piece = i};
        found[files - 1].piece_count++;
    }
    g_array_set_size(selection->found, files);
}

bool mark_is_inside(const Mark *mark, const Facts *functions, const Name *name)
{
    const Extent *function = mark_function(mark, functions);
    const SymbolRecord *record = function ? &functions->symbols[function->symbol] : NULL;
    return record && (name_matches(name, facts_string(functions, record->qualified_name)) ||
                      name_matches(name, facts_string(functions, record->name)));
}

typedef struct {
    Selection *selection;
    Selection before;
    Name function;
    GArray *marks;
} Confinement;

static bool keep_marks_inside(size_t index, const Facts *functions, void *data, GError **error G_GNUC_UNUSED)
{
    Confinement *inside = data;
    const Found *found = &g_array_index(inside->before.found, Found, index);
    read_marks(&inside->before, found, RANK_OMITTED, inside->marks);
    for (guint i = 0; i < inside->marks->len; i++) {
        Mark mark = g_array_index(inside->marks, Mark, i);
        if (mark_is_inside(&mark, functions, &inside->function))
            selection_add_mark(inside->selection, found->file, mark);
    }
    return true;
}

/* Only files that define something of that name are fetched. */
static bool keep_inside_functions(Selection *selection, const char *text, GError **error)
{
    const Query *query = selection->query;
    Confinement inside = {selection, *selection, name_parse(query->arena, text),
                          arena_new_array(query->arena, sizeof(Mark))};
    const Term *const *row = terms_lookup(terms_new(query, query->arena), inside.function.plain, error);
    if (!row)
        return false;
    Selection *definitions = selection_new_unfiltered(query, false);
    for (uint32_t i = 0; row[i]; i++)
        selection_add_term(definitions, &query->snapshots[i], row[i], (Want){ROLE_DEFINITION, .form = WANTS_CALLABLE});
    group_by_file(definitions);

    GArray *found = selection->found;
    guint kept = 0;
    for (guint i = 0; i < found->len; i++)
        if (g_array_binary_search(definitions->found, &g_array_index(found, Found, i), file_compare, NULL))
            g_array_index(found, Found, kept++) = g_array_index(found, Found, i);
    selection->pieces = arena_new_array(query->arena, sizeof(Piece));
    if (!files_visit_facts(query, (const File *)found->data, kept, sizeof(Found), NEED_FUNCTIONS, keep_marks_inside,
                           &inside, error))
        return false;
    group_by_file(selection);
    return true;
}

static void count_files(Selection *selection)
{
    g_autoptr(GArray) marks = g_array_new(false, false, sizeof(Mark));
    guint kept = 0;
    for (guint i = 0; i < selection->found->len; i++) {
        Found found = g_array_index(selection->found, Found, i);
        const Piece *piece = &g_array_index(selection->pieces, Piece, found.first_piece);
        Count count = {piece->lines, piece->lines + piece->omitted, .rank = piece->rank};
        if (found.piece_count > 1) {
            count = (Count){.rank = RANK_OMITTED};
            read_marks(selection, &found, RANK_OMITTED, marks);
            for (const Mark *mark = (Mark *)marks->data; mark < (Mark *)marks->data + marks->len; mark++)
                count_mark(&count, rank_of(selection, mark->kind, mark->roles), mark->at.line);
        }
        found.lines = count.lines;
        found.rank = count.rank;
        selection->lines += count.lines;
        selection->omitted += count.all_lines - count.lines;
        if (count.lines)
            g_array_index(selection->found, Found, kept++) = found;
    }
    g_array_set_size(selection->found, kept);
}

bool selection_finish(Selection *selection, GError **error)
{
    const Request *request = selection->query->request;
    if (selection->is_ordered)
        return true;
    group_by_file(selection);
    if (selection->is_narrowed && request->in && !keep_inside_functions(selection, request->in, error))
        return false;
    count_files(selection);
    return true;
}
