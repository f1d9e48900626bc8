#include "api/query/selection.h"

#include "api/read/shelf.h"

/* Some of one file's marks: a single one, or the hits of one term. */
typedef struct {
    File file;
    uint32_t lines;   /* that are shown */
    uint32_t omitted; /* lines that only `precise` hides */
    uint32_t rank;
    const Mark *marks; /* the single one; or a model for each shape, with no roles if it is not wanted */
    HitCursor hits;    /* its postings are NULL for a single mark */
} Piece;

/* The parts of a rank, most significant first. Between the last two lies how the file was parsed. */
#define RANK_LOCAL (1 << 6)
#define RANK_REFERENCE (1 << 5)
#define RANK_DECLARATION (1 << 4)
#define RANK_SPELLED (1 << 3)
#define RANK_MACRO_BODY 1

static Selection *new_selection(const Query *query, bool is_narrowed, bool is_precise)
{
    Selection *selection = arena_allocate(query->arena, sizeof *selection);
    *selection = (Selection){
        .query = query,
        .is_narrowed = is_narrowed,
        .is_precise = is_precise,
        .pieces = arena_own(query->arena, g_array_new(false, false, sizeof(Piece)), (GDestroyNotify)g_array_unref),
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

static bool admits_mark(const Selection *selection, const Mark *mark)
{
    uint32_t roles = selection->query->request->roles;
    return selection_admits_kind(selection, mark->kind) && (!selection->is_narrowed || !roles || mark->roles & roles);
}

static bool admits_file(const Selection *selection, File file)
{
    const Query *query = selection->query;
    if (!selection->is_narrowed)
        return true;
    if (query->only.snapshot && !file_equal(&query->only, &file))
        return false;
    return (!query->paths && !query->excludes) || query_admits_path(query, file_path(file));
}

static bool is_omitted(const Selection *selection, const Mark *mark)
{
    return selection->is_precise && mark->roles & ROLE_SPELLED;
}

static uint32_t rank_of(const Mark *mark)
{
    return (kind_is(mark->kind, KINDS_LOCAL) ? RANK_LOCAL : 0) | (mark->roles & ROLE_REFERENCE ? RANK_REFERENCE : 0) |
           (mark->roles & ROLE_DECLARATION ? RANK_DECLARATION : 0) | (mark->roles & ROLE_SPELLED ? RANK_SPELLED : 0) |
           (mark->roles & ROLE_MACRO_BODY ? RANK_MACRO_BODY : 0);
}

/* Counts marks that come in order of line. */
typedef struct {
    uint32_t lines, all_lines, rank;
    uint32_t last_shown, last;
} Count;

static inline void count_mark(const Selection *selection, Count *count, const Mark *mark, uint32_t line)
{
    count->all_lines += line != count->last;
    count->last = line;
    if (is_omitted(selection, mark))
        return;
    count->lines += line != count->last_shown;
    count->last_shown = line;
    count->rank = MIN(count->rank, rank_of(mark));
}

static bool has_form(const Mark *mark, NameWants form)
{
    if (form == WANTS_TYPE)
        return mark->kind ? kind_is(mark->kind, KINDS_TYPE) : !(mark->roles & ROLE_CALL);
    if (form == WANTS_CALLABLE)
        return mark->roles & ROLE_CALL || kind_is(mark->kind, KINDS_FUNCTION | KIND_BIT(KIND_MACRO));
    return true;
}

/* NULL if no shape is wanted. */
static const Mark *make_models(const Selection *selection, const Term *term, const TermPart *part, const Want *wants)
{
    Mark *models = NULL;
    for (uint32_t i = 0; i < part->postings->shape_count; i++) {
        const Shape *shape = &part->postings->shapes[i];
        uint32_t entry = part_entry(part, shape);
        if (entry == NO_ENTRY && shape->symbol != NO_SYMBOL)
            continue;
        const Want *want = &wants[MIN(entry, term->entry_count)];
        Mark model = {.length = shape->length, .kind = shape->kind, .roles = shape->roles, .ends = want->ends};
        if (entry != NO_ENTRY) {
            model.symbol = &term->entries[entry].symbol;
            model.kind = model.symbol->kind;
        }
        if (!(shape->roles & want->roles) || !has_form(&model, want->form) || !admits_mark(selection, &model))
            continue;
        if (!models)
            models = arena_array(selection->query->arena, Mark, part->postings->shape_count);
        models[i] = model;
    }
    return models;
}

static Count count_document(const Selection *selection, const PostingsCursor *cursor, const Mark *models)
{
    Count count = {.rank = UINT32_MAX};
    if (cursor->shape == SHAPE_MIXED) {
        for (HitCursor hits = cursor->hits; hits_next(&hits);)
            if (models[hits.hit.shape].roles)
                count_mark(selection, &count, &models[hits.hit.shape], hits.hit.at.line);
    } else if (models[cursor->shape].roles) {
        count_mark(selection, &count, &models[cursor->shape], 1);
        count.lines *= cursor->lines;
        count.all_lines = cursor->lines;
    }
    return count;
}

void selection_add_hits(Selection *selection, const Snapshot *snapshot, const Term *term, const Want *wants)
{
    GArray *pieces = selection->pieces;
    for (const TermPart *part = term->parts; part < term->parts + term->part_count; part++) {
        const Mark *models = make_models(selection, term, part, wants);
        if (!models)
            continue;
        guint used = pieces->len;
        g_array_set_size(pieces, used + part->postings->document_count);
        for (PostingsCursor cursor = postings_cursor(part->postings); postings_next_document(&cursor);) {
            File file = {snapshot, cursor.document};
            Count count = count_document(selection, &cursor, models);
            if (count.all_lines && admits_file(selection, file))
                g_array_index(pieces, Piece, used++) =
                    (Piece){file, count.lines, count.all_lines - count.lines, count.rank, models, cursor.hits};
        }
        g_array_set_size(pieces, used);
    }
}

static void add_single(Selection *selection, File file, Mark mark)
{
    Mark *kept = arena_allocate(selection->query->arena, sizeof *kept);
    *kept = mark;
    bool is_shown = !is_omitted(selection, &mark);
    Piece piece = {file, is_shown, !is_shown, is_shown ? rank_of(&mark) : UINT32_MAX, .marks = kept};
    g_array_append_val(selection->pieces, piece);
}

void selection_add_mark(Selection *selection, File file, Mark mark)
{
    if (admits_mark(selection, &mark) && admits_file(selection, file))
        add_single(selection, file, mark);
}

void selection_add_site(Selection *selection, const Snapshot *snapshot, Site site, const Symbol *symbol,
                        const GSList *ends)
{
    selection_add_mark(selection, (File){snapshot, site.document},
                       (Mark){site.at, site.function, site.length, symbol->kind, site.roles, symbol, ends});
}

static int compare_marks(const void *left, const void *right)
{
    const Mark *a = left, *b = right;
    int order = position_compare(a->at, b->at);
    uint64_t id = a->symbol ? a->symbol->id : 0, other = b->symbol ? b->symbol->id : 0;
    return order ? order : (id > other) - (id < other);
}

static void read_all_marks(const Selection *selection, const Found *found, GArray *marks)
{
    g_array_set_size(marks, 0);
    for (uint32_t i = 0; i < found->piece_count; i++) {
        const Piece *piece = &g_array_index(selection->pieces, Piece, found->first_piece + i);
        if (!piece->hits.postings) {
            g_array_append_vals(marks, piece->marks, 1);
            continue;
        }
        for (HitCursor hits = piece->hits; hits_next(&hits);) {
            Mark mark = piece->marks[hits.hit.shape];
            mark.at = hits.hit.at;
            mark.function = hits.hit.function;
            if (mark.roles)
                g_array_append_val(marks, mark);
        }
    }
    g_array_sort(marks, compare_marks);
}

void selection_read_marks(const Selection *selection, const Found *found, GArray *marks)
{
    read_all_marks(selection, found, marks);
    guint kept = 0;
    for (guint i = 0; i < marks->len; i++)
        if (!is_omitted(selection, &g_array_index(marks, Mark, i)))
            g_array_index(marks, Mark, kept++) = g_array_index(marks, Mark, i);
    g_array_set_size(marks, kept);
}

/* Makes a Found, not yet counted, for each file that has pieces. */
static void group_by_file(Selection *selection)
{
    const Piece *pieces = (const Piece *)selection->pieces->data;
    guint count = selection->pieces->len, sorted = 1, files = 0;
    while (sorted < count && file_compare(&pieces[sorted - 1], &pieces[sorted]) <= 0)
        sorted++;
    if (sorted < count)
        g_array_sort(selection->pieces, file_compare);

    Found *found = (Found *)g_array_set_size(selection->found, count)->data;
    for (guint i = 0; i < count; i++) {
        if (i == 0 || file_compare(&pieces[i - 1], &pieces[i]) != 0)
            found[files++] = (Found){pieces[i].file, .first_piece = i};
        found[files - 1].piece_count++;
    }
    g_array_set_size(selection->found, files);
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
    read_all_marks(&inside->before, found, inside->marks);
    for (guint i = 0; i < inside->marks->len; i++) {
        Mark mark = g_array_index(inside->marks, Mark, i);
        const Extent *function = mark_function(&mark, functions);
        const SymbolRecord *record = function ? &functions->symbols[function->symbol] : NULL;
        if (record && (name_matches(&inside->function, facts_string(functions, record->qualified_name)) ||
                       name_matches(&inside->function, facts_string(functions, record->name))))
            add_single(inside->selection, found->file, mark);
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
    for (uint32_t i = 0; row[i]; i++) {
        Want *wants = arena_array(query->arena, Want, row[i]->entry_count + 1);
        for (uint32_t k = 0; k <= row[i]->entry_count; k++)
            wants[k] = (Want){.roles = ROLE_DEFINITION, .form = WANTS_CALLABLE};
        selection_add_hits(definitions, &query->snapshots[i], row[i], wants);
    }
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
            count = (Count){.rank = UINT32_MAX};
            read_all_marks(selection, &found, marks);
            for (const Mark *mark = (Mark *)marks->data; mark < (Mark *)marks->data + marks->len; mark++)
                count_mark(selection, &count, mark, mark->at.line);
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

/* The sort is stable, so ties stay in order of path. */
static int compare_relevance(const void *left, const void *right)
{
    const Found *a = left, *b = right;
    if (a->rank != b->rank)
        return a->rank < b->rank ? -1 : 1;
    return a->rank & RANK_REFERENCE ? (a->lines < b->lines) - (a->lines > b->lines) : 0;
}

static int compare_ranks(const void *left, const void *right)
{
    uint32_t a = ((const Found *)left)->rank, b = ((const Found *)right)->rank;
    return (a > b) - (a < b);
}

/* A file comes where its best subject does. */
static void sort_by_subjects(Selection *selection)
{
    g_autoptr(GHashTable) places = g_hash_table_new(symbol_hash, symbol_equal);
    for (guint i = 0; i < selection->subjects->len; i++)
        g_hash_table_insert(places, selection->subjects->pdata[i], GUINT_TO_POINTER(i));
    g_autoptr(GArray) marks = g_array_new(false, false, sizeof(Mark));
    for (guint i = 0; i < selection->found->len; i++) {
        Found *found = &g_array_index(selection->found, Found, i);
        found->rank = UINT32_MAX;
        selection_read_marks(selection, found, marks);
        for (guint k = 0; k < marks->len; k++) {
            uint32_t place = GPOINTER_TO_UINT(g_hash_table_lookup(places, g_array_index(marks, Mark, k).symbol));
            found->rank = MIN(found->rank, place);
        }
    }
    g_array_sort(selection->found, compare_ranks);
}

static void sort_by_relevance(Selection *selection)
{
    for (guint i = 0; i < selection->found->len; i++) {
        Found *found = &g_array_index(selection->found, Found, i);
        found->rank |= file_document(found->file)->parsed << 1;
    }
    g_array_sort(selection->found, compare_relevance);
}

bool selection_finish(Selection *selection, GError **error)
{
    const Request *request = selection->query->request;
    group_by_file(selection);
    if (selection->is_narrowed && request->in && !keep_inside_functions(selection, request->in, error))
        return false;
    count_files(selection);
    if (selection->is_narrowed && request->sort == SORT_RELEVANCE)
        (selection->is_ranked ? sort_by_subjects : sort_by_relevance)(selection);
    return true;
}
