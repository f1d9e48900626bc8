/*
 * The answer is written a piece at a time, and a piece that does not fit is taken back. Room for the last line, which
 * says what is missing and where it is, is set aside first.
 */
#include "api/render/markdown.h"

#include "api/page/links.h"
#include "api/render/rows.h"
#include "api/reply.h"

/* In characters. */
#define MOST_NAME 120
#define MOST_CHAT_LINE 160
#define MOST_PLAIN_LINE 500
#define MOST_LEAD 60 /* of a cut line, before its match */
#define FIRST_LINE_ROOM 40
#define LAST_LINE_ROOM 90
#define FILE_END_ROOM 36

typedef struct {
    MarkdownOptions *options;
    Markup markup;
    const char *link; /* to the whole answer, as markup; may be empty */
    size_t room;

    uint32_t symbols, files, lines; /* shown */
    bool is_cut;                    /* something that no total counts is missing */

    GHashTable *names; /* by id, if edges are shown */
    size_t edge_room;
    bool has_edges_open;

    /* Of the file at hand. */
    uint32_t rows, hits, rows_since_hit;
} Message;

static const char *plural(uint32_t count)
{
    return count == 1 ? "" : "s";
}

/* Keeps what was written since `start` if that leaves `spare` room, and else takes it back. */
static bool keep(Sink *sink, size_t start, size_t spare)
{
    Message *message = sink->state;
    size_t length = markup_length(sink->out->str + start, sink->out->len - start);
    if (length + spare > message->room) {
        g_string_truncate(sink->out, start);
        return false;
    }
    message->room -= length;
    return true;
}

static void write_totals(Sink *sink)
{
    const Message *message = sink->state;
    const AnswerTotal *total = &sink->head->total;
    const char *bold = message->markup == MARKUP_MARKDOWN ? "**" : message->markup == MARKUP_SLACK ? "*" : "";
    GString *out = g_string_append(sink->out, bold);
    if (total->counts_symbols && total->symbols)
        g_string_append_printf(out, "%u symbol%s", total->symbols, plural(total->symbols));
    else if (total->lines)
        g_string_append_printf(out, "%u line%s in %u file%s", total->lines, plural(total->lines), total->files,
                               plural(total->files));
    else if (total->files)
        g_string_append_printf(out, "%u file%s", total->files, plural(total->files));
    else
        g_string_append(out, "No match");
    g_string_append(out, bold);
    if (sink->head->stopped)
        g_string_append(out, " before the search stopped");
    if (total->omitted)
        g_string_append_printf(out, ", and %u line%s by spelling alone%s", total->omitted, plural(total->omitted),
                               message->markup == MARKUP_NONE ? " (precise=false)" : "");
    g_string_append_c(out, '\n');
}

static void write_suggestions(Sink *sink)
{
    const Message *message = sink->state;
    const GPtrArray *names = sink->head->suggestions;
    for (guint i = 0, shown = 0; names && i < names->len; i++) {
        size_t start = sink->out->len;
        if (shown)
            g_string_truncate(sink->out, --start);
        g_string_append(sink->out, shown ? ", " : "Near names: ");
        markup_append_name(sink->out, message->markup, names->pdata[i], MOST_NAME);
        shown += keep(sink, start, 1);
        if (shown)
            g_string_append_c(sink->out, '\n');
    }
}

/* A message is read far from the service, so its links name the host. */
static const char *absolute(const Request *request, Arena *arena, const char *link)
{
    return *link == '/' ? arena_printf(arena, "%s%s", request->base_url, link) : link;
}

/* A query too long to link to gives way to the front page. No URL can repeat what was posted. */
static const char *link_to_all(const Request *request, Markup markup)
{
    if (markup == MARKUP_NONE || request->content.bytes)
        return "";
    const char *urls[] = {request_view_link(request), "/"};
    for (size_t i = 0; i < G_N_ELEMENTS(urls); i++) {
        GString *link = arena_new_string(request->arena, 0);
        markup_append_link(link, markup, i == 0 ? "See all" : "Ask on the web",
                           absolute(request, request->arena, urls[i]));
        if (link->len + FIRST_LINE_ROOM + LAST_LINE_ROOM <= request->max_chars)
            return link->str;
    }
    return "";
}

static void begin(Sink *sink)
{
    const Request *request = sink->request;
    Message *message = arena_array(request->arena, Message, 1);
    message->options = sink->state ? sink->state : arena_array(request->arena, MarkdownOptions, 1);
    message->options->is_empty = !sink->head->total.files && !sink->head->total.symbols;
    message->markup = message->options->markup;
    message->link = link_to_all(request, message->markup);
    message->room = request->max_chars - LAST_LINE_ROOM - strlen(message->link);
    message->edge_room = message->room / 2;
    /* One step's edges say no more than its lines. */
    if (sink->head->has_edges && (request->depth > 1 || request->from))
        message->names = arena_new_table(request->arena, g_int64_hash, g_int64_equal);
    sink->state = message;

    size_t start = sink->out->len;
    write_totals(sink);
    keep(sink, start, 0);
    write_suggestions(sink);
}

/* With a link to the line, if there is one. An assistant must give the project and the path apart. */
static void append_place(Sink *sink, const char *project, const char *version, const char *path, uint32_t line)
{
    const Message *message = sink->state;
    bool spans_projects = sink->head->spans_projects;
    if (message->markup == MARKUP_NONE) {
        markup_append_name(sink->out, MARKUP_NONE, path, SIZE_MAX);
        if (line)
            g_string_append_printf(sink->out, ":%u", line);
        if (spans_projects)
            markup_append_name(sink->out, MARKUP_NONE, arena_printf(sink->arena, " (project %s)", project), SIZE_MAX);
        return;
    }
    markup_append_name(sink->out, message->markup,
                       spans_projects ? arena_printf(sink->arena, "%s/%s", project, path) : path, MOST_NAME);
    const char *url =
        absolute(sink->request, sink->arena, view_link(sink->request, sink->arena, project, version, path));
    markup_append_link(g_string_append_c(sink->out, ' '), message->markup,
                       line ? arena_printf(sink->arena, "line %u", line) : "open",
                       line ? arena_printf(sink->arena, "%s#%u", url, line) : url);
}

/* Symbols are listed where they are the answer, or where it has no line to show them by. */
static void write_symbol(Sink *sink, const AnswerSymbol *symbol)
{
    Message *message = sink->state;
    Arena *arena = sink->request->arena;
    if (message->names)
        g_hash_table_insert(message->names, arena_copy(arena, (const char *)&symbol->id, sizeof symbol->id),
                            arena_printf(arena, "%s", symbol->qualified_name));
    if (sink->is_full || (!sink->head->total.counts_symbols && sink->head->total.files))
        return;
    size_t start = sink->out->len;
    markup_append_name(g_string_append(sink->out, "- "), message->markup, symbol->qualified_name, MOST_NAME);
    g_string_append_printf(sink->out, " %s, ", kind_name(symbol->kind) ? kind_name(symbol->kind) : "name");
    if (symbol->path)
        append_place(sink, symbol->project, sink->request->version, symbol->path, symbol->line);
    else
        g_string_append(sink->out, "declared outside the project");
    if (symbol->signature && *symbol->signature)
        markup_append_name(g_string_append(sink->out, ": "), message->markup, symbol->signature, MOST_CHAT_LINE);
    g_string_append_c(sink->out, '\n');
    sink->is_full = !keep(sink, start, 0);
    message->symbols += !sink->is_full;
    message->is_cut |= sink->is_full;
}

static void write_edge(Sink *sink, const AnswerEdge *edge)
{
    Message *message = sink->state;
    const char *from = message->names ? g_hash_table_lookup(message->names, &edge->from) : NULL;
    const char *to = from ? g_hash_table_lookup(message->names, &edge->to) : NULL;
    if (!to)
        return;
    size_t start = sink->out->len;
    if (!message->has_edges_open)
        g_string_append(sink->out, markup_fence(message->markup));
    markup_append_code(sink->out, message->markup, span_of(arena_printf(sink->arena, "%s → %s", from, to)));
    g_string_append(sink->out, edge->roles & ROLE_VIRTUAL    ? " (virtual)\n"
                               : edge->roles & ROLE_INDIRECT ? " (by pointer)\n"
                                                             : "\n");
    if (keep(sink, start, message->edge_room)) {
        message->has_edges_open = true;
    } else {
        message->names = NULL;
        message->is_cut = true;
    }
}

static void close_edges(Sink *sink)
{
    Message *message = sink->state;
    size_t start = sink->out->len;
    if (message->has_edges_open)
        g_string_append(sink->out, markup_fence(message->markup));
    message->has_edges_open = false;
    keep(sink, start, 0);
}

/* The line, or the part of it around its first match. */
static void append_row_text(GString *line, Row row, bool keeps_indentation, size_t most)
{
    Span text = row.text;
    size_t first = row.hit && row.hit->text_column ? row.hit->text_column : 1;
    size_t before = row.hit && row.hit->matches[0].column > first ? row.hit->matches[0].column - first : 0;
    for (; !keeps_indentation && before && text.size && g_ascii_isspace(*text.bytes); before--)
        text = (Span){text.bytes + 1, text.size - 1};
    size_t skipped = before > MOST_LEAD && unicode_skip(text, most) < text.size ? before - MOST_LEAD : 0;
    size_t offset = unicode_skip(text, skipped);
    text = (Span){text.bytes + offset, text.size - offset};
    size_t size = unicode_skip(text, most);
    g_string_append(line, skipped || first > 1 ? "…" : "");
    g_string_append_len(line, text.bytes, (gssize)size);
    g_string_append(line, size < text.size ? "…" : "");
}

static void write_row(Sink *sink, const AnswerFile *file, Row row)
{
    Message *message = sink->state;
    uint32_t most_rows = message->options->body_lines;
    message->rows_since_hit = row.hit ? 0 : message->rows_since_hit + 1;
    bool is_past_body = most_rows && message->hits && message->rows_since_hit > most_rows;
    message->is_cut |= is_past_body;
    if (sink->is_full || (is_past_body && message->rows_since_hit > most_rows + 1))
        return;

    bool has_surroundings = file->lines[0].before || file->lines[0].body.bytes;
    g_autoptr(GString) line = g_string_new(NULL);
    if (is_past_body) {
        g_string_append(line, "…");
    } else {
        g_string_append_printf(line, row.hit ? "%u: " : "%u  ", row.number);
        append_row_text(line, row, has_surroundings, message->markup == MARKUP_NONE ? MOST_PLAIN_LINE : MOST_CHAT_LINE);
    }
    /* A body speaks for itself, unless it is a guess. */
    if (row.hit && (row.hit->body_last == row.hit->body_first || row.hit->matches[0].roles & ROLE_SPELLED))
        append_notes(line, row.hit);

    size_t start = sink->out->len;
    if (message->rows == 0) {
        append_place(sink, file->project, file->version, file->path,
                     message->markup == MARKUP_NONE ? 0 : file->lines[0].number);
        g_string_append(g_string_append_c(sink->out, '\n'), markup_fence(message->markup));
    } else if (has_surroundings && row.follows_gap) {
        g_string_append_c(sink->out, '\n');
    }
    markup_append_code(sink->out, message->markup, (Span){line->str, line->len});
    g_string_append_c(sink->out, '\n');
    sink->is_full = !keep(sink, start, FILE_END_ROOM);
    message->is_cut |= sink->is_full;
    message->rows += !sink->is_full;
    message->hits += !sink->is_full && row.hit;
}

static void write_file(Sink *sink, const AnswerFile *file)
{
    Message *message = sink->state;
    close_edges(sink);
    if (sink->is_full || sink->head->total.counts_symbols)
        return;
    size_t start = sink->out->len;
    if (file->line_count == 0) {
        g_string_append(sink->out, "- ");
        append_place(sink, file->project, file->version, file->path, 0);
        g_string_append_c(sink->out, '\n');
        sink->is_full = !keep(sink, start, 0);
        message->files += !sink->is_full;
        return;
    }

    message->rows = message->hits = message->rows_since_hit = 0;
    rows_visit(sink, file, write_row);
    if (message->rows == 0)
        return;
    start = sink->out->len;
    uint32_t more = file->total_lines - message->hits;
    if (more)
        g_string_append_printf(sink->out, "… %u more line%s\n", more, plural(more));
    g_string_append(sink->out, markup_fence(message->markup));
    keep(sink, start, 0);
    message->files++;
    message->lines += message->hits;
}

/* "12 of 41 lines", or NULL if all that the totals count is shown. */
static const char *describe_part(const Sink *sink)
{
    const Message *message = sink->state;
    const AnswerTotal *total = &sink->head->total;
    const char *noun = total->counts_symbols ? "symbol" : total->lines ? "line" : "file";
    uint32_t all = total->counts_symbols ? total->symbols : total->lines ? total->lines : total->files;
    uint32_t shown = total->counts_symbols ? message->symbols : total->lines ? message->lines : message->files;
    return shown < all ? arena_printf(sink->request->arena, "%u of %u %s%s", shown, all, noun, plural(all)) : NULL;
}

/* An assistant follows no link, so it is told what to ask. */
static void append_advice(Sink *sink)
{
    const Message *message = sink->state;
    const AnswerTotal *total = &sink->head->total;
    uint32_t shown = total->counts_symbols ? message->symbols : message->files;
    uint32_t next = sink->request->offset + shown;
    if (shown && next < (total->counts_symbols ? total->symbols : total->files))
        g_string_append_printf(sink->out, " Narrow it, or go on with offset=%u.", next);
    else if (message->is_cut || sink->head->stopped)
        g_string_append(sink->out, " Narrow it, or read the file.");
    else if (shown && !sink->request->offset)
        g_string_append(sink->out, " Raise lines for the rest.");
}

static void end(Sink *sink)
{
    const Message *message = sink->state;
    close_edges(sink);
    const char *part = describe_part(sink);
    if (part || message->is_cut || sink->head->stopped) {
        sink->truncated = part ? part : "a part of the answer";
        g_string_append_printf(sink->out, "\nShowing %s.%s", sink->truncated, *message->link ? " " : "");
    } else if (message->options->is_empty || !*message->link) {
        return;
    } else {
        g_string_append_c(sink->out, '\n');
    }
    if (message->markup == MARKUP_NONE)
        append_advice(sink);
    g_string_append_c(g_string_append(sink->out, message->link), '\n');
}

const Renderer markdown_renderer = {
    .content_type = "text/markdown; charset=utf-8",
    .begin = begin,
    .symbol = write_symbol,
    .edge = write_edge,
    .file = write_file,
    .end = end,
};

void markdown_choose(Request *request, MarkdownOptions *options, uint32_t max_chars)
{
    request->renderer = &markdown_renderer;
    request->renderer_state = options;
    request->max_chars = max_chars;
}
