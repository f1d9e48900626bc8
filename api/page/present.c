#include "api/page/present.h"

#include "api/read/extents.h"
#include "api/render/renderer.h"

/* How much of a long line comes before its first match. */
#define LEAD_CHARACTERS 100

static const Mark *mark_at(const GArray *marks, guint index)
{
    return &g_array_index(marks, Mark, index);
}

void present_want(const Request *request, Excerpt *excerpt, const GArray *marks)
{
    if (request->body)
        excerpt_want_facts(excerpt);
    else if (!renderer_for(request)->hides_functions)
        excerpt_want_functions(excerpt);
    for (guint i = 0; i < marks->len; i++) {
        uint32_t line = mark_at(marks, i)->at.line;
        if (request->context || !mark_at(marks, i)->line)
            excerpt_want_lines(excerpt, line > request->context ? line - request->context : 1, line + request->context);
    }
}

/* The lines of the marks' definitions. What has no extent, such as a local, is its own line. */
static LineRange find_body(const Facts *facts, const Mark *marks, guint count)
{
    LineRange range = {marks[0].at.line, marks[0].at.line};
    for (const Mark *mark = marks; mark < marks + count; mark++) {
        const Extent *extent = extent_of_name(facts, mark->at, mark->symbol ? mark->symbol->id : 0);
        if (extent) {
            range.first = MIN(range.first, extent->start.line);
            range.last = MAX(range.last, extent_last_line(extent));
        }
    }
    return range;
}

void present_want_bodies(Excerpt *excerpt, const GArray *marks)
{
    for (guint i = 0; i < marks->len; i++) {
        LineRange range = find_body(excerpt_facts(excerpt), mark_at(marks, i), 1);
        excerpt_want_lines(excerpt, range.first, range.last);
    }
}

AnswerMatch ruler_measure(Ruler *ruler, uint32_t byte_column, uint32_t byte_length)
{
    uint32_t offset = MIN(byte_column - 1, ruler->text.size);
    if (offset < ruler->offset)
        ruler->offset = ruler->column = 0;
    ruler->column += unicode_count((Span){ruler->text.bytes + ruler->offset, offset - ruler->offset});
    ruler->offset = offset;
    Span match = {ruler->text.bytes + offset, MIN(byte_length, ruler->text.size - offset)};
    return (AnswerMatch){ruler->column + 1, .length = unicode_count(match)};
}

static bool is_same_match(const Mark *a, const Mark *b)
{
    return position_compare(a->at, b->at) == 0 && (a->symbol ? a->symbol->id : 0) == (b->symbol ? b->symbol->id : 0);
}

AnswerMatch present_match(Ruler *ruler, const GArray *marks, guint *index)
{
    const Mark *mark = mark_at(marks, *index);
    AnswerMatch match = ruler_measure(ruler, mark->at.column, mark->length);
    match.symbol = mark->symbol ? mark->symbol->id : 0;
    match.kind = mark->kind;
    for (; *index < marks->len && is_same_match(mark, mark_at(marks, *index)); ++*index)
        match.roles |= mark_at(marks, *index)->roles;
    match.defines = match.roles & ROLE_DEFINITION;
    if (match.roles & ROLES_TEXT)
        match.roles &= ROLES_TEXT | ROLE_SPELLED;
    uint32_t primary = match.roles & ROLES_PRIMARY;
    match.roles = (match.roles & ~ROLES_PRIMARY) | (primary & -primary);
    return match;
}

typedef struct {
    const Request *request;
    Arena *arena;
    Excerpt *excerpt;

    /* Of the current line. */
    uint32_t number;
    Ruler ruler;
    Span valid;
    size_t characters; /* counted only if the line may be too long */
    const char *cut;   /* where its latest excerpt starts */
    size_t cut_characters;

    const Extent *extent; /* of the current function */
    const AnswerFunction *function;
} Presenter;

/* Its bytes are NULL if the file has no such line. */
static Span read_line(Excerpt *excerpt, uint32_t number)
{
    Span line = {0};
    line.bytes = excerpt_line(excerpt, number, &line.size);
    return line;
}

static void move_to_line(Presenter *presenter, const Mark *mark)
{
    if (presenter->number == mark->at.line)
        return;
    Span text = mark->line ? *mark->line : read_line(presenter->excerpt, mark->at.line);
    presenter->number = mark->at.line;
    presenter->ruler = (Ruler){.text = text.bytes ? text : span_of("")};
    presenter->valid = unicode_repair(presenter->arena, presenter->ruler.text);
    presenter->characters = presenter->valid.size > MAX_LINE_CHARACTERS ? unicode_count(presenter->valid) : 0;
    presenter->cut = presenter->valid.bytes;
    presenter->cut_characters = 0;
}

static void set_text(Presenter *presenter, AnswerLine *line)
{
    line->text = presenter->valid;
    if (presenter->characters <= MAX_LINE_CHARACTERS)
        return;
    uint32_t column = line->matches[0].column;
    size_t start = column > LEAD_CHARACTERS ? column - 1 - LEAD_CHARACTERS : 0;
    start = MIN(start, presenter->characters - MAX_LINE_CHARACTERS);
    presenter->cut = g_utf8_offset_to_pointer(presenter->cut, (long)(start - presenter->cut_characters));
    presenter->cut_characters = start;
    line->text = (Span){presenter->cut, g_utf8_offset_to_pointer(presenter->cut, MAX_LINE_CHARACTERS) - presenter->cut};
    line->text_column = start + 1;
}

/* A long line of context keeps its start, and ends in an ellipsis. */
static Span shorten(Arena *arena, Span text)
{
    if (unicode_skip(text, MAX_LINE_CHARACTERS) == text.size)
        return unicode_repair(arena, text);
    Span start = unicode_repair(arena, (Span){text.bytes, unicode_skip(text, MAX_LINE_CHARACTERS - 1)});
    Span ellipsis = span_of("…");
    char *bytes = arena_allocate(arena, start.size + ellipsis.size);
    memcpy(mempcpy(bytes, start.bytes, start.size), ellipsis.bytes, ellipsis.size);
    return (Span){bytes, start.size + ellipsis.size};
}

static uint32_t read_context(Presenter *presenter, uint32_t first, uint32_t most, Span **lines)
{
    *lines = arena_allocate(presenter->arena, most * sizeof **lines);
    uint32_t count = 0;
    for (Span text; count < most && (text = read_line(presenter->excerpt, first + count)).bytes; count++)
        (*lines)[count] = shorten(presenter->arena, text);
    return count;
}

static void set_context(Presenter *presenter, AnswerLine *line)
{
    uint32_t context = presenter->request->context, above = MIN(context, line->number - 1);
    line->before_count = read_context(presenter, line->number - above, above, &line->before);
    line->after_count = read_context(presenter, line->number + 1, context, &line->after);
}

static void set_body(Presenter *presenter, AnswerLine *line, const Mark *marks, guint count)
{
    LineRange range = find_body(excerpt_facts(presenter->excerpt), marks, count);
    g_autoptr(GString) body = g_string_new(NULL);
    for (uint32_t number = range.first; number <= range.last; number++) {
        Span text = read_line(presenter->excerpt, number);
        if (!text.bytes)
            break;
        g_string_append_len(number > range.first ? g_string_append_c(body, '\n') : body, text.bytes, (gssize)text.size);
    }
    line->body =
        unicode_repair(presenter->arena, (Span){arena_copy(presenter->arena, body->str, body->len), body->len});
    line->body_first = range.first;
    line->body_last = range.last;
}

static void move_to_function(Presenter *presenter, const Facts *facts, const Extent *extent)
{
    if (presenter->extent == extent)
        return;
    presenter->extent = extent;
    presenter->function = NULL;
    if (!extent)
        return;
    const SymbolRecord *record = &facts->symbols[extent->symbol];
    AnswerFunction *function = arena_allocate(presenter->arena, sizeof *function);
    *function = (AnswerFunction){record->id, facts_string(facts, record->name),
                                 facts_string(facts, record->qualified_name ? record->qualified_name : record->name),
                                 extent->name.line};
    presenter->function = function;
}

void present_lines(const Request *request, Arena *arena, Excerpt *excerpt, const GArray *marks, AnswerFile *file)
{
    Presenter presenter = {request, arena, .excerpt = excerpt};
    const Facts *facts = excerpt_facts(excerpt);
    AnswerMatch *matches = arena_allocate(arena, marks->len * sizeof *matches);
    file->lines = arena_allocate(arena, marks->len * sizeof *file->lines);
    for (guint index = 0; index < marks->len;) {
        const Mark *first = mark_at(marks, index);
        move_to_line(&presenter, first);
        move_to_function(&presenter, facts, mark_function(first, facts));

        AnswerLine *line = &file->lines[file->line_count++];
        *line = (AnswerLine){first->at.line, presenter.function, .matches = matches};
        do
            matches[line->match_count++] = present_match(&presenter.ruler, marks, &index);
        while (index < marks->len && mark_at(marks, index)->at.line == line->number &&
               mark_function(mark_at(marks, index), facts) == presenter.extent);
        matches += line->match_count;

        set_text(&presenter, line);
        if (request->context)
            set_context(&presenter, line);
        if (request->body)
            set_body(&presenter, line, first, mark_at(marks, index) - first);
    }
}
